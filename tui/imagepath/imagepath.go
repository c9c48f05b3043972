// Package imagepath finds the paths of images in what a person types or drops on the terminal.
package imagepath

import (
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	imageExtensions = []string{".png", ".jpg", ".jpeg", ".gif", ".webp"}
	// word is a path as a terminal drops it or a person types it: in quotes, or with its spaces escaped.
	word = regexp.MustCompile(`[@(]?(?:"[^"\n]+"|'(?:[^'\n]|'\\'')+'|` + "`[^`\n]+`" + `)|(?:\\.|\S)+`)
	// escape is a backslash and the character that it protects.
	escape = regexp.MustCompile(`\\(.)`)
)

func isImage(path string) bool {
	return slices.Contains(imageExtensions, strings.ToLower(filepath.Ext(path)))
}

func mayNameImage(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(imageExtensions, func(extension string) bool { return strings.Contains(text, extension) })
}

// Dropped returns the paths in a paste that holds nothing but paths of images.
func Dropped(pasted string) []string {
	const longestDrop = 16 << 10
	if pasted = strings.TrimSpace(pasted); len(pasted) > longestDrop || !mayNameImage(pasted) {
		return nil
	}
	var paths []string
	for _, written := range word.FindAllString(pasted, -1) {
		paths = append(paths, fromURL(unquote(written)))
	}
	switch {
	case !slices.ContainsFunc(paths, func(path string) bool { return !isImage(path) }):
		return paths
	case isImage(pasted) && !strings.ContainsAny(pasted, "\r\n"):
		// Some terminals drop a path with its spaces bare.
		return []string{fromURL(pasted)}
	}
	return nil
}

// Written returns the paths of images among the words of a message.
func Written(text string) []string {
	var paths []string
	for line := range strings.Lines(text) {
		if !mayNameImage(line) {
			continue
		}
		for _, written := range word.FindAllString(line, -1) {
			written = strings.TrimRight(strings.TrimLeft(written, "@("), ".,;:!?)")
			if path := fromURL(unquote(written)); isImage(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func unquote(written string) string {
	if last := len(written) - 1; last > 0 && written[0] == written[last] && strings.ContainsAny(written[:1], "\"'`") {
		return strings.ReplaceAll(written[1:last], `'\''`, "'")
	}
	return escape.ReplaceAllString(written, "$1")
}

// fromURL returns the path that a file URL stands for, "" for any other URL, and a plain path as it is.
func fromURL(path string) string {
	if !strings.Contains(path, "://") {
		return path
	}
	if parsed, err := url.Parse(path); err == nil && parsed.Scheme == "file" {
		return parsed.Path
	}
	return ""
}
