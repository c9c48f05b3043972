package library

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"battlelab/store/transcript"
)

const (
	maxUpload     = 25 << 20
	maxUploadName = 80
	maxImageName  = 200

	// fileStamp is how a time appears in the name of a file.
	fileStamp = "20060102-150405"
)

var (
	imageExtensions = []string{".png", ".jpg", ".jpeg", ".gif", ".webp"}
	uploadName      = whole(`\d{8}-\d{6}(-\d+)?-[\w.-]{1,80}`)

	errNotImage = errors.New("it is not a PNG, JPEG, GIF or WebP picture; convert it to one")
)

// IsImageName reports whether a file's name ends as that of a picture which can be uploaded.
func IsImageName(name string) bool {
	return slices.Contains(imageExtensions, strings.ToLower(filepath.Ext(name)))
}

// isUpload compares paths as text, as the web app does.
func isUpload(path, uploads string) bool {
	name, inside := strings.CutPrefix(path, uploads+"/")
	return inside && uploadName().MatchString(name) && IsImageName(name)
}

// UploadFile copies a picture into the uploads folder.
func (l *Library) UploadFile(path string) (transcript.Image, error) {
	if !IsImageName(path) {
		return transcript.Image{}, l.cannotAttach(path, errNotImage)
	}
	data, err := readRegular(path, maxUpload)
	if err != nil {
		return transcript.Image{}, l.cannotAttach(path, fmt.Errorf("%w; choose another file", err))
	}
	return l.Upload(path, data)
}

// Upload stores a picture of up to 25 MiB in the uploads folder, under a new name made from the one given.
// A picture with another format's extension is stored under its true one, since models refuse a mismatch.
func (l *Library) Upload(name string, data []byte) (transcript.Image, error) {
	extensions := extensionsFor(data)
	if len(extensions) == 0 || !IsImageName(name) {
		return transcript.Image{}, l.cannotAttach(name, errNotImage)
	}
	if len(data) > maxUpload {
		return transcript.Image{}, l.cannotAttach(name, fmt.Errorf("%w; scale it down", tooLarge(maxUpload)))
	}
	base := filepath.Base(name)
	extension := filepath.Ext(base)
	stem := strings.TrimSuffix(base, extension)
	if !slices.Contains(extensions, strings.ToLower(extension)) {
		extension = extensions[0]
	}
	path, err := l.writeUpload(sanitise(stem, maxUploadName-len(extension), isSafe)+extension, data)
	if err != nil {
		return transcript.Image{}, l.cannotAttach(name, fmt.Errorf("%w; check the uploads folder", err))
	}
	return transcript.Image{Name: strings.TrimSpace(sanitise(base, maxImageName, unicode.IsGraphic)), Path: path}, nil
}

// bringIn makes each of a template's images an upload that exists. It returns the copies that it made, even on failure.
func (l *Library) bringIn(images []transcript.Image) (copies []string, err error) {
	err = checkList(PartImage, images, MaxImages, func(image *transcript.Image) error {
		if isUpload(image.Path, l.paths.Uploads) {
			return l.checkUpload(image.Path)
		}
		upload, err := l.UploadFile(l.paths.Expand(image.Path, ""))
		if err == nil {
			*image = transcript.Image{Name: cmp.Or(image.Name, upload.Name), Path: upload.Path}
			copies = append(copies, upload.Path)
		}
		return err
	})
	return copies, err
}

func (l *Library) checkUpload(path string) error {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("%s is missing, or is not a regular file; remove the image or add it again", l.paths.Abbreviate(path))
	}
	for dir := l.paths.Uploads; len(dir) > len(l.paths.Home); dir = filepath.Dir(dir) {
		if isLink(dir) {
			return fmt.Errorf("%s is a symbolic link, which the web app does not follow; make it a folder", l.paths.Abbreviate(dir))
		}
	}
	return nil
}

func (l *Library) cannotAttach(name string, cause error) error {
	return fmt.Errorf("cannot attach %q: %w", l.paths.Abbreviate(name), cause)
}

// extensionsFor lists the extensions that suit a picture's content, the usual one first.
func extensionsFor(data []byte) []string {
	has := func(offset int, magic string) bool {
		return len(data) >= offset+len(magic) && string(data[offset:offset+len(magic)]) == magic
	}
	switch {
	case has(0, "\x89PNG\r\n\x1a\n"):
		return []string{".png"}
	case has(0, "\xff\xd8\xff"):
		return []string{".jpg", ".jpeg"}
	case has(0, "GIF87a"), has(0, "GIF89a"):
		return []string{".gif"}
	case has(0, "RIFF") && has(8, "WEBP"):
		return []string{".webp"}
	}
	return nil
}

func isSafe(c rune) bool {
	return c <= unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("._-", c))
}

// sanitise cuts a name to limit characters, and puts _ for each that is not to be kept.
func sanitise(name string, limit int, keep func(rune) bool) string {
	characters := []rune(name)
	characters = characters[:min(len(characters), limit)]
	for i, c := range characters {
		if !keep(c) {
			characters[i] = '_'
		}
	}
	return string(characters)
}

func (l *Library) writeUpload(name string, data []byte) (string, error) {
	if err := os.MkdirAll(l.paths.Uploads, 0o700); err != nil {
		return "", err
	}
	stamp := l.now().Format(fileStamp)
	path := filepath.Join(l.paths.Uploads, stamp+"-"+name)
	for n := 1; ; n++ {
		err := writeNew(path, data)
		if !errors.Is(err, fs.ErrExist) {
			return path, err
		}
		path = filepath.Join(l.paths.Uploads, fmt.Sprintf("%s-%d-%s", stamp, n, name))
	}
}

func writeNew(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}

// ImageType is the media type of a picture's content, or "" if it is none that we take.
func ImageType(data []byte) string {
	extensions := extensionsFor(data)
	if len(extensions) == 0 {
		return ""
	}
	return "image/" + extensions[len(extensions)-1][1:]
}
