package suggest

import (
	"fmt"
	"slices"
	"strings"

	"battlelab/redact"
	"battlelab/store/library"
)

// between gives each member's text, with its spaces, between fixed tokens n-1 and n.
func (f *family) between(n int) (texts []string) {
	for _, m := range f.members {
		from, to := 0, len(m.Text)
		if n > 0 {
			from = m.spans[m.at[f.fixed[n-1]]][1]
		}
		if n < len(f.fixed) {
			to = m.spans[m.at[f.fixed[n]]][0]
		}
		texts = append(texts, m.Text[from:to])
	}
	return texts
}

// fixedToken is "" beyond either end.
func (f *family) fixedToken(n int) string {
	if n < 0 || n >= len(f.fixed) {
		return ""
	}
	return f.members[0].token(f.fixed[n])
}

// joinPhrases frees a small word that two stretches of free text only happen to share.
func (f *family) joinPhrases() {
	phrase := func(text string) bool { return len(strings.Fields(text)) > 1 }
	for n := range slices.Backward(f.fixed) {
		token, before, after := f.fixedToken(n), f.between(n), f.between(n+1)
		if isSmall(token) && slices.ContainsFunc(after, phrase) && (slices.ContainsFunc(before, phrase) || token == ":" && !slices.Contains(before, "")) {
			f.fixed = slices.Delete(f.fixed, n, n+1)
		}
	}
}

// hole is what the members have between two fixed tokens.
type hole struct {
	// values has each member's text, trimmed.
	values []string
	// usual is the commonest text, with its spaces, and usualCount how often it was sent.
	usual      string
	usualCount int
	// filled is a text that says something, if most members have one and they differ.
	filled string
}

// takeLead takes off the words that open every value, such as "on branch" where only some messages name one.
func (h *hole) takeLead() (lead []string) {
	for {
		word, rest, _ := strings.Cut(strings.TrimSpace(h.filled), " ")
		if rest == "" || slices.ContainsFunc(h.values, func(value string) bool { return value != "" && !strings.HasPrefix(value, word+" ") }) {
			return lead
		}
		for i, value := range h.values {
			h.values[i] = strings.TrimPrefix(value, word+" ")
		}
		lead, h.filled, h.usual = append(lead, word), strings.Replace(h.filled, word+" ", "", 1), strings.Replace(h.usual, word+" ", "", 1)
	}
}

func (f *family) hole(n int) (h hole) {
	counts, distinct, filled, example := map[string]int{}, map[string]bool{}, 0, ""
	for i, text := range f.between(n) {
		h.values = append(h.values, strings.TrimSpace(text))
		if counts[text] += f.members[i].Count; counts[text] > h.usualCount {
			h.usual, h.usualCount = text, counts[text]
		}
		if slices.ContainsFunc(strings.Fields(text), func(word string) bool { return !isSmall(word) }) {
			distinct[fold(text)], filled = true, filled+1
			if example == "" {
				example = text
			}
		}
	}
	if len(distinct) > 1 && filled*2 >= len(f.members) {
		h.filled = example
	}
	return h
}

// template keeps the seed's wording, with a field wherever the members differ in more than small words.
func (f *family) template() library.Suggestion {
	f.joinPhrases()
	draft := library.Suggestion{Kind: library.SuggestedTemplate, Count: f.sent()}
	var body strings.Builder
	taken, nameOf := map[string]bool{}, map[string]string{}
	var examples []string
	for n := range len(f.fixed) + 1 {
		h := f.hole(n)
		if h.filled == "" {
			body.WriteString(h.usual + f.fixedToken(n))
			continue
		}
		lead := h.takeLead()
		key := strings.Join(h.values, "\x00")
		if nameOf[key] == "" {
			before := append([]string{f.fixedToken(n - 2), f.fixedToken(n - 1)}, lead...)
			slices.Reverse(before)
			name := unique(fieldName(h.values, before, f.fixedToken(n)), "_", taken)
			field := library.SuggestedField{Name: name, Label: labelOf(name)}
			if usual := strings.TrimSpace(h.usual); h.usualCount*3 >= draft.Count*2 && len(usual) <= 200 && !redact.IsCredential(name, usual) {
				field.Default = usual
			}
			nameOf[key], draft.Fields, examples = name, append(draft.Fields, field), append(examples, strings.ToLower(field.Label))
		}
		body.WriteString(strings.Replace(h.filled, strings.TrimSpace(h.filled), strings.Join(append(lead, "{{"+nameOf[key]+"}}"), " "), 1) + f.fixedToken(n))
	}
	draft.Body = strings.TrimSpace(body.String())
	for strings.Contains(draft.Body, redact.Placeholder) {
		name := unique("secret", "_", taken)
		draft.Body = strings.Replace(draft.Body, redact.Placeholder, "{{"+name+"}}", 1)
		draft.Fields = append(draft.Fields, library.SuggestedField{Name: name, Label: labelOf(name)})
	}
	draft.Name, draft.Reason = title(draft.Body), fmt.Sprintf("Typed %d times", draft.Count)
	if len(examples) > 0 {
		draft.Reason += ", with a different " + strings.Join(examples, " and ")
	}
	return draft
}
