// Package clipboard copies and pastes through whichever of the system's clipboard programs works.
package clipboard

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"os/exec"
	"strings"
	"time"
	"unicode/utf16"

	tea "charm.land/bubbletea/v2"
)

// program is one way to reach the clipboard. Convert, if set, translates to or from the program's own format.
type program struct {
	args    []string
	convert func([]byte) []byte
}

var (
	writers = []program{
		{args: []string{"pbcopy"}},
		{args: []string{"wl-copy"}},
		{args: []string{"xclip", "-selection", "clipboard", "-in"}},
		{args: []string{"xsel", "--clipboard", "--input"}},
		{args: []string{"clip.exe"}, convert: toUTF16},
	}
	textReaders = []program{
		{args: []string{"pbpaste"}},
		{args: []string{"wl-paste", "--no-newline", "--type", "text"}},
		{args: []string{"xclip", "-selection", "clipboard", "-out"}},
		{args: []string{"xsel", "--clipboard", "--output"}},
		powershell(`[Text.Encoding]::UTF8.GetBytes([Windows.Forms.Clipboard]::GetText())`),
	}
	imageReaders = []program{
		{args: []string{"osascript", "-e", "the clipboard as «class PNGf»"}, convert: fromAppleScript},
		{args: []string{"wl-paste", "--type", "image/png"}},
		{args: []string{"xclip", "-selection", "clipboard", "-target", "image/png", "-out"}},
		powershell(`$png = New-Object IO.MemoryStream; $image = [Windows.Forms.Clipboard]::GetImage(); ` +
			`if ($image) { $image.Save($png, [Drawing.Imaging.ImageFormat]::Png) }; $png.ToArray()`),
	}
)

// Copy puts text on both the terminal's clipboard, which works over SSH, and the system's.
// It reports nothing: no terminal says whether it took the text, so a failure cannot be known.
func Copy(text string) tea.Cmd {
	return tea.Batch(tea.SetClipboard(text), func() tea.Msg {
		for _, writer := range writers {
			if writer.write([]byte(text)) == nil {
				break
			}
		}
		return nil
	})
}

// Content is what the clipboard holds: a PNG image, or else text.
type Content struct {
	PNG  []byte
	Text string
}

// Read returns the system clipboard's content. It blocks.
func Read() (Content, error) {
	for _, reader := range imageReaders {
		// Some owners of an X selection answer a request for any type with their text.
		if data, err := reader.read(); err == nil && bytes.HasPrefix(data, []byte("\x89PNG\r\n\x1a\n")) {
			return Content{PNG: data}, nil
		}
	}
	installed := false
	for _, reader := range textReaders {
		data, err := reader.read()
		if err == nil && len(data) > 0 {
			return Content{Text: string(data)}, nil
		}
		installed = installed || !errors.Is(err, exec.ErrNotFound)
	}
	if !installed {
		return Content{}, errors.New("no clipboard program was found; install wl-clipboard or xclip, or paste an image's path")
	}
	return Content{}, errors.New("the clipboard is empty or out of reach; use the terminal's own paste, or an image's path")
}

const patience = 5 * time.Second

func (p program) command(ctx context.Context) *exec.Cmd {
	command := exec.CommandContext(ctx, p.args[0], p.args[1:]...)
	command.WaitDelay = time.Second
	return command
}

// write takes no output, because xclip and wl-copy leave a child behind that would hold the pipe open.
func (p program) write(data []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	command := p.command(ctx)
	command.Stdin = bytes.NewReader(p.converted(data))
	return command.Run()
}

func (p program) read() ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	data, err := p.command(ctx).Output()
	return p.converted(data), err
}

func (p program) converted(data []byte) []byte {
	if p.convert == nil {
		return data
	}
	return p.convert(data)
}

// powershell reads the bytes that a script yields. They travel as Base64, which no console code page alters.
func powershell(script string) program {
	script = `Add-Type -AssemblyName System.Windows.Forms, System.Drawing; [Convert]::ToBase64String([byte[]]@(` + script + `))`
	return program{
		args: []string{"powershell.exe", "-NoProfile", "-NonInteractive", "-STA", "-Command", script},
		convert: func(printed []byte) []byte {
			return orNothing(base64.StdEncoding.AppendDecode(nil, bytes.TrimSpace(printed)))
		},
	}
}

func fromAppleScript(printed []byte) []byte {
	digits := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(string(printed)), "«data PNGf"), "»")
	return orNothing(hex.DecodeString(digits))
}

func orNothing(decoded []byte, err error) []byte {
	if err != nil {
		return nil
	}
	return decoded
}

// toUTF16 adds a byte order mark, without which clip.exe guesses at the encoding.
func toUTF16(text []byte) []byte {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + string(text))) {
		encoded = binary.LittleEndian.AppendUint16(encoded, unit)
	}
	return encoded
}
