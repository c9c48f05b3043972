package template

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/store/transcript"
	"battlelab/tui/clipboard"
	"battlelab/tui/imagepath"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/widget/editor"
)

var errNoRoom = fmt.Errorf("a template has at most %d images; remove one first", library.MaxImages)

// imageList is the input that holds a template's images. Its last row takes the path of another.
type imageList struct {
	roster[transcript.Image]
	sheet *sheet
	path  *editor.Editor
}

func newImageList(s *sheet, images []transcript.Image) *imageList {
	placeholder := "Type or drop a path, or paste with " + paste.Key()
	l := &imageList{sheet: s, path: editor.New(editor.Options{SingleLine: true, Placeholder: placeholder})}
	l.all = slices.Clone(images)
	return l
}

func (l *imageList) Bindings() []keys.Binding {
	if !l.OnLastRow() || l.path.Empty() {
		return l.bindings()
	}
	return append(l.bindings(), openRow.Do(func() tea.Cmd { return l.upload(nil) }).Hinted("add"))
}

func (l *imageList) Update(msg tea.Msg) tea.Cmd {
	if l.clicked(msg) {
		return nil
	}
	before := l.path.Version()
	if l.path.Update(msg); l.path.Version() != before {
		l.moveTo(len(l.all))
		l.sheet.entries[atImages].Error = ""
	}
	return nil
}

func (l *imageList) View(width, height int) pane.Frame {
	name := func(image transcript.Image) string { return l.sheet.line(image.Name) }
	return l.view(width, height, l.sheet.form.Focused() == atImages, name, l.path.View(width-markWidth, 1).Sized(1))
}

func (l *imageList) add(images ...transcript.Image) {
	l.all, l.sheet.entries[atImages].Error = append(l.all, images...), ""
	l.moveTo(len(l.all))
}

// upload adds the files that the last row names, all or none, and then calls then, which may be nil.
func (l *imageList) upload(then func() tea.Cmd) tea.Cmd {
	s, paths := l.sheet, imagepath.Dropped(l.path.Text())
	if len(paths) == 0 {
		paths = []string{l.path.Text()}
	}
	room := library.MaxImages - len(l.all)
	work := func() (images []transcript.Image, err error) {
		if len(paths) > room {
			return nil, errNoRoom
		}
		for _, path := range paths {
			image, err := s.options.Library.UploadFile(s.options.Paths.Expand(path, "."))
			if err != nil {
				return nil, err
			}
			images = append(images, image)
		}
		return images, nil
	}
	return s.host.Hold(pane.Async(work, func(images []transcript.Image, err error) tea.Cmd {
		if err != nil {
			s.entries[atImages].Error = s.line(err.Error())
			s.focus(atImages)
			l.moveTo(len(l.all))
			return nil
		}
		l.path.Reset("")
		if l.add(images...); then == nil {
			return nil
		}
		return then()
	}))
}

// pasteClipboard adds an image to the template wherever the focus is, and gives text to the focused input.
func (s *sheet) pasteClipboard() tea.Cmd {
	type pasted struct {
		image transcript.Image
		text  string
	}
	full := len(s.images.all) >= library.MaxImages
	read := func() (pasted, error) {
		content, err := clipboard.Read()
		if err != nil || content.PNG == nil {
			return pasted{text: content.Text}, err
		}
		if full {
			return pasted{}, errNoRoom
		}
		image, err := s.options.Library.Upload("clipboard.png", content.PNG)
		return pasted{image: image}, err
	}
	return s.host.Hold(pane.Async(read, func(got pasted, err error) tea.Cmd {
		switch {
		case err != nil:
			s.host.Fail(err)
		case got.image.Path == "":
			return s.Update(tea.PasteMsg{Content: got.text})
		default:
			s.images.add(got.image)
			s.host.Notify("Added the image to the template.")
		}
		return nil
	}))
}
