package suggest

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"battlelab/acp/assist/typed"
	"battlelab/store/library"
)

// findVariables drafts a variable for each address or whole path that keeps being pasted into different messages.
func findVariables(messages []typed.Message) (drafts []library.Suggestion) {
	var values []string
	sent, distinct := map[string]int{}, map[string]int{}
	for _, m := range messages {
		tokens := slices.DeleteFunc(tokenForm().FindAllString(m.Text, -1), func(t string) bool { return len(t) < 12 || !strings.ContainsAny(t, "/@") })
		slices.Sort(tokens)
		for _, token := range slices.Compact(tokens) {
			sent[token] += m.Count
			if distinct[token]++; distinct[token] == 2 {
				values = append(values, token)
			}
		}
	}
	slices.SortStableFunc(values, func(a, b string) int { return cmp.Compare(sent[b], sent[a]) })
	taken := map[string]bool{}
	for _, value := range values {
		if name := variableName(value); name != "" && sent[value] >= 3 {
			drafts = append(drafts, library.Suggestion{
				Kind: library.SuggestedVariable, Name: unique(name, "_", taken), Value: value, Count: sent[value],
				Reason: fmt.Sprintf("Pasted into %d messages", sent[value]),
			})
		}
	}
	return drafts
}

// variableName is "" for a value that would not make a variable.
func variableName(value string) string {
	var stem string
	kind := shapeOf(value)
	switch address, err := url.Parse(value); {
	case kind == "url" && err == nil:
		stem, _, _ = strings.Cut(strings.TrimPrefix(address.Hostname(), "www."), ".")
	case kind == "email":
		stem, _, _ = strings.Cut(value, "@")
	case kind != "" && (strings.HasPrefix(value, "/") || strings.HasPrefix(value, "~/")):
		stem = strings.TrimSuffix(path.Base(value), path.Ext(value))
	default:
		return ""
	}
	stem = strings.Join(strings.FieldsFunc(strings.ToLower(stem), func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') }), "_")
	if name := stem[:min(len(stem), 22)] + "_" + kind; library.CheckName(name) == nil {
		return name
	}
	return kind
}
