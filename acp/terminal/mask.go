package terminal

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"battlelab/redact"
)

// filler follows the placeholder for the rest of a secret's width, so that nothing else moves.
const filler = '*'

const sides = "│┃║▌▐"

// sidesToBlanks keeps each byte of a text in its place.
var sidesToBlanks = func() *strings.Replacer {
	var pairs []string
	for side := range strings.SplitSeq(sides, "") {
		pairs = append(pairs, side, strings.Repeat(" ", len(side)))
	}
	return strings.NewReplacer(pairs...)
}()

// An excerpt is rows[from:to], with the rows around them in which a secret may begin or end.
type excerpt struct {
	rows     []row
	from, to int
}

func (e excerpt) masked(redactor *redact.Redactor) []row {
	text, starts := join(e.rows)
	e.mask(masker{secrets: redactor.Find(text)}, starts)
	// A program that wraps a secret inside a box puts the box's sides in the middle of it.
	if strings.ContainsAny(text, sides) {
		text, starts = join(e.rows)
		e.mask(masker{secrets: redactor.Find(sidesToBlanks.Replace(text)), spared: sides + " "}, starts)
	}
	text, starts = join(e.rows)
	// The word in a placeholder may be a fragment of a secret too.
	text = strings.ReplaceAll(text, redact.Placeholder, strings.Repeat(string(filler), len(redact.Placeholder)))
	e.mask(masker{secrets: redactor.FindFragments(sidesToBlanks.Replace(text))}, starts)
	return e.rows[e.from:e.to]
}

func (e excerpt) mask(m masker, starts []int) {
	if m.seek(starts[e.from]); len(m.secrets) > 0 && m.secrets[0][0] < starts[e.from] {
		m.covered = len(redact.Placeholder) // which is above the excerpt
	}
	for i := e.from; i < e.to; i++ {
		if m.seek(starts[i]); len(m.secrets) > 0 && m.secrets[0][0] < starts[i+1] {
			e.rows[i].styled = m.mask(e.rows[i].styled, starts[i])
		}
	}
}

// join gives the plain text of rows, and where in it each starts and the last ends.
func join(rows []row) (text string, starts []int) {
	var all strings.Builder
	starts = make([]int, 1, len(rows)+1)
	for _, r := range rows {
		for rest := r.styled; rest != ""; {
			var run string
			run, _, rest = cutStyle(rest)
			all.WriteString(run)
		}
		if !r.wraps {
			all.WriteByte('\n')
		}
		starts = append(starts, all.Len())
	}
	return all.String(), starts
}

// cutStyle cuts a row around its first SGR sequence.
func cutStyle(styled string) (run, style, rest string) {
	start := strings.IndexByte(styled, ansi.ESC)
	if start < 0 {
		return styled, "", ""
	}
	end := start + strings.IndexByte(styled[start:], 'm') + 1
	return styled[:start], styled[start:end], styled[end:]
}

// A masker covers the places of secrets in a plain text, going through it from start to end.
type masker struct {
	secrets [][2]int
	covered int    // cells of the first
	spared  string // characters that stay as they are
}

func (m *masker) seek(at int) {
	for len(m.secrets) > 0 && m.secrets[0][1] <= at {
		m.secrets, m.covered = m.secrets[1:], 0
	}
}

// mask covers a row whose plain text starts at the given place.
func (m *masker) mask(styled string, at int) string {
	var out strings.Builder
	for styled != "" {
		var run, style string
		run, style, styled = cutStyle(styled)
		for run != "" {
			cluster, width := ansi.FirstGraphemeCluster(run, ansi.GraphemeWidth)
			m.seek(at)
			run, at = run[len(cluster):], at+len(cluster)
			if len(m.secrets) > 0 && m.secrets[0][0] < at && !strings.Contains(m.spared, cluster) {
				m.cover(&out, width)
			} else {
				out.WriteString(cluster)
			}
		}
		out.WriteString(style)
	}
	return out.String()
}

func (m *masker) cover(out *strings.Builder, cells int) {
	for range cells {
		if m.covered < len(redact.Placeholder) {
			out.WriteByte(redact.Placeholder[m.covered])
		} else {
			out.WriteByte(filler)
		}
		m.covered++
	}
}

// eraseSecrets blanks the rows that hold one. It is for a page about to be cut, since what is left may be too short to recognise.
func (p *page) eraseSecrets(redactor *redact.Redactor) {
	for y, r := range p.excerpt(0, p.Height()).masked(redactor) {
		if line := p.grid.Lines[y]; r != rowOf(line) {
			p.blank(line)
		}
	}
}
