package inquiry

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"battlelab/acp/assist"
	"battlelab/acp/assist/digest"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

const (
	// mostExchanges is how many of a session's messages are offered, each with the one that it answers or that answers it.
	mostExchanges  = 3
	longestExcerpt = 600
	moment         = "Mon 2006-01-02 15:04"
)

// offer is what the model is shown of a session.
type offer struct {
	ID       string    `json:"id"`
	Title    string    `json:"title,omitempty"`
	Project  string    `json:"project,omitempty"`
	Harness  string    `json:"harness"`
	Excerpts []excerpt `json:"excerpts"`

	status session.Status
	score  float64
	// best is the Seq that a link leads to unless the model names another.
	best int
}

type excerpt struct {
	Seq  int             `json:"seq"`
	By   transcript.Kind `json:"by"`
	When string          `json:"when"`
	Text string          `json:"text"`

	hit registry.Hit
}

// spoken reports whether the user or the agent said an entry. A handoff's brief is not: it may quote a session that is excluded.
func spoken(e transcript.Entry) bool {
	byUser := e.Kind == transcript.KindUser && (e.Author == "" || e.Author == transcript.ByUser || e.Author == transcript.ByTemplate)
	return (byUser || e.Kind == transcript.KindAgent) && e.Text != ""
}

// unsafe reports, and counts, a text that looks like it holds a credential. It takes the text whole: a cut may spoil the shape.
func (s *search) unsafe(text string) bool {
	holds := redact.HoldsCredential(text)
	if holds {
		s.leftOut++
	}
	return holds
}

// offer picks a session's best messages: those with the weightiest terms, and among equals the latest.
func (s *search) offer(status session.Status, entries []transcript.Entry, filter registry.Filter) offer {
	o := offer{ID: status.ID, Harness: status.Harness.Name, status: status, best: registry.InTitle}
	if project := filepath.Base(s.sessions.Redactor.Text(status.Project)); !redact.HoldsCredential(project) {
		o.Project = project
	}
	told := digest.Told(entries)
	// A title is often the start of the first message, cut where a credential no longer shows as one.
	first := slices.IndexFunc(entries, func(e transcript.Entry) bool { return e.Kind == transcript.KindUser })
	if (status.Named || first < 0 || !redact.HoldsCredential(entries[first].Text)) && !s.unsafe(status.Title) {
		o.Title = told.Mask(status.Title)
	}
	said := slices.DeleteFunc(slices.Clone(entries), func(e transcript.Entry) bool { return !spoken(e) || !filter.Covers(e.At) })
	weights, order := make([]float64, len(said)), make([]int, len(said))
	for i, e := range said {
		weights[i], order[i] = s.weigh(e.Text), i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(weights[b], weights[a]), b-a) })

	seen := map[int]bool{}
	take := func(i int) bool {
		if i < 0 || seen[i] {
			return false
		}
		if seen[i] = true; s.unsafe(said[i].Text) {
			return false
		}
		o.Excerpts = append(o.Excerpts, s.excerpt(said[i], told))
		return true
	}
	// Where only the title or the project matches, the latest messages stand for the session.
	named, taken := len(s.terms) == 0 || s.weigh(o.Title, o.Project) > 0, 0
	for _, i := range order {
		if taken == mostExchanges || weights[i] == 0 && (!named || o.score > 0) {
			break
		}
		if take(i) {
			if taken++; taken == 1 {
				o.best, o.score = said[i].Seq, weights[i]
			}
			take(counterpart(said, i))
		}
	}
	slices.SortFunc(o.Excerpts, func(a, b excerpt) int { return a.Seq - b.Seq })
	o.score += s.weigh(o.texts()...) + s.weigh(o.Title)/2
	return o
}

// counterpart is the agent's last word in reply to a message of the user's, or the message that the agent was answering, or -1.
func counterpart(said []transcript.Entry, i int) int {
	if said[i].Kind == transcript.KindAgent {
		for i >= 0 && said[i].Kind == transcript.KindAgent {
			i--
		}
		return i
	}
	for i+1 < len(said) && said[i+1].Kind == transcript.KindAgent {
		i++
	}
	return i
}

// excerpt cuts out the surroundings of the rarest term in a message, at spaces where there are any.
func (s *search) excerpt(e transcript.Entry, told redact.Told) excerpt {
	text := assist.OneLine(told.Mask(s.sessions.Redactor.Text(e.Text)))
	characters, lower := []rune(text), strings.ToLower(text)
	at, length := 0, 0
	for _, t := range s.terms {
		if i := index(lower, t.text); i >= 0 {
			// Lower case has as many characters, but not always as many bytes.
			at, length = utf8.RuneCountInString(lower[:i]), utf8.RuneCountInString(t.text)
			break
		}
	}
	from := max(min(at-longestExcerpt/3, len(characters)-longestExcerpt), 0)
	to := max(min(from+longestExcerpt, len(characters)), at+length)
	snippet := registry.Snippet{Before: string(characters[from:at]), Match: string(characters[at : at+length]), After: string(characters[at+length : to])}
	if from > 0 {
		snippet.Before = "…" + snippet.Before[strings.IndexByte(snippet.Before, ' ')+1:]
	}
	if to < len(characters) {
		if space := strings.LastIndexByte(snippet.After, ' '); space >= 0 {
			snippet.After = snippet.After[:space]
		}
		snippet.After += "…"
	}
	return excerpt{e.Seq, e.Kind, e.At.Local().Format(moment), snippet.String(), registry.Hit{Seq: e.Seq, Kind: e.Kind, At: e.At, Snippet: snippet}}
}

func (o offer) texts() []string {
	texts := []string{o.Title, o.Project}
	for _, e := range o.Excerpts {
		texts = append(texts, e.Text)
	}
	return texts
}

func (o offer) quotes(word string) bool {
	return slices.ContainsFunc(o.texts(), func(text string) bool { return strings.Contains(text, word) })
}

// hit is the excerpt that the model named, or else the best.
func (o offer) hit(seq *int) session.Hit {
	hit := registry.Hit{Seq: registry.InTitle, At: o.status.Active, Snippet: registry.Snippet{After: o.status.Name()}}
	for _, e := range o.Excerpts {
		if seq != nil && e.Seq == *seq || e.Seq == o.best && hit.Seq == registry.InTitle {
			hit = e.hit
		}
	}
	hit.Session = o.status.Session
	return session.Hit{Hit: hit, Status: o.status}
}
