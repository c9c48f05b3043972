// Package export writes a conversation as Markdown, for people, or as JSON, for programs.
// It masks nothing itself: a session's status and entries come masked.
package export

import (
	"encoding/json"
	"io"
	"time"

	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// Format is [Markdown] or [JSON].
type Format func(io.Writer, session.Status, []transcript.Entry) error

type document struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Harness string    `json:"harness"`
	Dir     string    `json:"dir"`
	Project string    `json:"project"`
	Created time.Time `json:"created"`
	Active  time.Time `json:"active"`
	Entries []Entry   `json:"entries"`
}

// Entry adds what a transcript keeps apart from an entry's JSON.
type Entry struct {
	Seq int `json:"seq"`
	transcript.Entry
	Text string `json:"text"`
}

// Entries gives a conversation in the form that [JSON] writes.
func Entries(entries []transcript.Entry) []Entry {
	all := make([]Entry, len(entries))
	for i, e := range entries {
		all[i] = Entry{e.Seq, e, e.Text}
	}
	return all
}

// JSON writes one object: the session, and its entries in order.
func JSON(w io.Writer, status session.Status, entries []transcript.Entry) error {
	all := document{
		ID: status.ID, Title: status.Name(), Harness: status.Session.Harness, Dir: status.Dir, Project: status.Project,
		Created: status.Created, Active: status.Active, Entries: Entries(entries),
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(all)
}
