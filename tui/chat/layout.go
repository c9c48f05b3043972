package chat

import (
	"regexp"
	"strings"

	"battlelab/store/transcript"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// family is how one kind of entry is drawn.
type family struct {
	render func(*layout)
	// compact entries are the agent's work. They follow each other, and its words, without a blank line.
	compact bool
}

var families = map[transcript.Kind]family{
	transcript.KindUser:       {render: userMessage},
	transcript.KindAgent:      {render: agentMessage},
	transcript.KindThought:    {render: thought, compact: true},
	transcript.KindTool:       {render: toolCall, compact: true},
	transcript.KindPlan:       {render: plan},
	transcript.KindNotice:     {render: notice},
	transcript.KindCompaction: {render: compaction},
	transcript.KindTurnEnd:    {render: turnEnd},
	kindOutput:                {render: commandOutput},
}

// layout is an entry as sections. It does not depend on the width.
type layout struct {
	entry *transcript.Entry
	open  bool
	paths paths
	// children is what a call has started. They have the last blocks, one each.
	children childList

	// A renderer sets these.
	sections []section
	foldable bool
	// quiet entries are passed over by the selection.
	quiet bool
	// lead is a styled mark for the margin of the first line.
	lead string

	// These keep work that is still good after the entry changes.
	body    rich
	changes changes
}

// opened lays out all of an entry. It shares nothing with the view, so any goroutine may call it.
func opened(entry *transcript.Entry, paths paths) *layout {
	l := &layout{paths: paths}
	l.update(entry, true, nil)
	return l
}

func (l *layout) update(entry *transcript.Entry, open bool, children childList) {
	// A changed list is a new one, so its address tells.
	same := len(children) == len(l.children) && (len(children) == 0 || &children[0] == &l.children[0])
	if l.entry == entry && l.open == open && same {
		return
	}
	if l.entry != nil && (l.entry.Rewrites != entry.Rewrites || len(entry.Text) < len(l.entry.Text)) {
		l.body = rich{}
	}
	*l = layout{entry: entry, open: open, paths: l.paths, children: children, body: l.body, changes: l.changes}
	if family, ok := families[entry.Kind]; ok {
		family.render(l)
	} else {
		notice(l)
	}
}

func (l *layout) addHeadline(h headline) {
	if len(h.words) > chunkSize {
		h.words = strings.ToValidUTF8(h.words[:chunkSize], "") + theme.Ellipsis
	}
	l.sections = append(l.sections, single{h, h.words})
}

func (l *layout) addText(s string, look look) {
	if s != "" {
		l.sections = append(l.sections, plain{look, s})
	}
}

// addMarkdown adds the entry's own text.
func (l *layout) addMarkdown() {
	l.body.text, l.body.open, l.body.scanned = l.entry.Text, l.entry.Open, false
	l.sections = append(l.sections, &l.body)
}

func (l *layout) foldMark() string {
	if l.open {
		return theme.Dim.Render(theme.Unfolded)
	}
	return theme.Dim.Render(theme.Folded)
}

// firstBlock is the index at which a section's blocks start.
func (l *layout) firstBlock(section int) int {
	total := 0
	for _, s := range l.sections[:section] {
		total += s.Len()
	}
	return total
}

func (l *layout) blocks() int { return l.firstBlock(len(l.sections)) }

func (l *layout) block(i int) block {
	for _, s := range l.sections {
		if i < s.Len() {
			return s.block(i)
		}
		i -= s.Len()
	}
	return nil
}

// indent sets what belongs to a headline under its words.
var indent = text.Spaces(2)

// paths shortens the paths below a directory. The zero value changes nothing.
type paths struct{ below *regexp.Regexp }

func pathsBelow(dir string) paths {
	if dir = strings.TrimSuffix(dir, "/"); dir == "" {
		return paths{}
	}
	return paths{regexp.MustCompile("(^|[\\s'\"`(])" + regexp.QuoteMeta(dir) + `/(\S)`)}
}

func (p paths) shorten(s string) string {
	if p.below == nil || !strings.Contains(s, "/") || len(s) > chunkSize {
		return s
	}
	return p.below.ReplaceAllString(s, "$1$2")
}
