package harness

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"battlelab/store/lazy"
)

// wordJoiner has no width, and is the one such character that neither Gemini nor Qwen trims away.
const wordJoiner = "\u2060"

// unslashed is for a harness that trims a message before it looks for a command, and takes a pasted ! as text.
func unslashed(text string) string {
	if strings.HasPrefix(strings.TrimSpace(text), "/") {
		return wordJoiner + text
	}
	return text
}

// keepRunning disarms a message that is only a word on which the harness would quit.
func keepRunning(_ *opening, p Paste) (Paste, error) {
	if p.quits() {
		p.Text = wordJoiner + p.Text
	}
	return p, nil
}

// geminiAdjust copies images to Gemini's own folder, the one place outside the project where it reads without asking.
func geminiAdjust(o *opening, p Paste) (Paste, error) {
	p.Text = escapeLooseMentions(p.Text, o.launch.Dir)
	var copies []string
	for _, image := range p.Images {
		copied, err := geminiImage(geminiFolder(o), image)
		if err != nil {
			return p, fmt.Errorf("nothing was sent: cannot hand %s to Gemini CLI: %w", image, err)
		}
		copies = append(copies, copied)
	}
	p.Images = copies
	return keepRunning(o, p)
}

// geminiPastes gives each path a paste of its own, of which Gemini makes an @ mention even if it is set to escape a pasted @.
func geminiPastes(text string, images []string) []string {
	if text != "" && len(images) > 0 {
		text += " "
	}
	return append([]string{text}, images...)
}

// geminiAnyPath ends a copy's name. Gemini attaches a mentioned image only if its absolute path, taken as a pattern,
// matches its relative path, which no plain name does. The matcher there reads this as "or any path",
// while the search for the file takes the | literally and so finds the copy alone.
const geminiAnyPath = "|(*[[:punct:]])+*"

func geminiImage(folder, image string) (string, error) {
	data, err := os.ReadFile(image)
	if err != nil {
		return "", err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return "", err
	}
	defer root.Close()
	name := fmt.Sprintf("images/clipboard-%.8x%s%s", sha256.Sum256(data), geminiAnyPath, filepath.Ext(image))
	if err := root.MkdirAll("images", 0o700); err != nil {
		return "", err
	}
	return filepath.Join(folder, name), root.WriteFile(name, data, 0o600)
}

var geminiMention = lazy.Regexp(`\\?@[^\\\s,;!?()\[\]{}"'\x60]+`)

// escapeLooseMentions stops Gemini from replacing an @word, even in an address, with a file whose name merely
// contains it. The model sees the backslash, so a word that names a file in full, or matches none, is left alone.
func escapeLooseMentions(text, dir string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	paths, complete := projectPaths(dir)
	return geminiMention().ReplaceAllStringFunc(text, func(mention string) string {
		word := strings.TrimSuffix(mention[1:], ".")
		if mention[0] == '\\' || word == "" || filepath.IsAbs(word) {
			return mention
		}
		if _, err := os.Lstat(filepath.Join(dir, word)); err == nil || complete && !strings.Contains(paths, strings.ToLower(word)) {
			return mention
		}
		return `\` + mention
	})
}

// projectPaths lists a directory's files in lower case, a line each, unless there are too many.
func projectPaths(dir string) (paths string, complete bool) {
	var list strings.Builder
	left := 50_000
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error { // what we cannot read, it cannot either
		switch left--; {
		case left < 0:
			return fs.SkipAll
		case err != nil:
		case !entry.IsDir():
			list.WriteString(strings.ToLower(path) + "\n")
		case entry.Name() == ".git" || entry.Name() == "node_modules":
			return fs.SkipDir
		}
		return nil
	})
	return list.String(), left >= 0
}
