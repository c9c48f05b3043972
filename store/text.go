package store

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadText reads a file of at most limit bytes that a person wrote. However their editor saved it
// (with a byte order mark, as UTF-16 with one, with CRLF), the result is UTF-8 with LF.
func ReadText(path string, limit int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return DecodeText(file, path, limit)
}

// DecodeText is [ReadText] for a stream, which errors call by name.
func DecodeText(in io.Reader, name string, limit int64) (string, error) {
	data, err := io.ReadAll(io.LimitReader(in, limit+1))
	if err != nil {
		return "", err
	}
	if int64(len(data)) > limit {
		return "", fmt.Errorf("%s is larger than the limit of %d bytes", name, limit)
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return "", fmt.Errorf("%s is not text in a known encoding; save it as UTF-8", name)
	}
	return strings.ReplaceAll(text, "\r\n", "\n"), nil
}
