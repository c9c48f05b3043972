package supervisor

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
)

// Hint is what may follow the kind's command.
func (k Kind) Hint() string {
	if k == Forever {
		return "[goal] [--turns N] [--time 8h] [--tokens N] [--cost N]"
	}
	return "[goal] [--until 'COMMAND'] [--turns N] [--time 2h] [--tokens N] [--cost N]"
}

// A phone turns two hyphens into a dash. Any other flag is part of the goal, as in "add a --verbose flag".
var flagPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|\s)(?:--|—|–)(until|timeout|turns|time|tokens|cost)(?:=|\s+|$)`)
})

// Parse reads what follows a kind's command. The goal is plain text, in which quotes mean nothing.
func Parse(kind Kind, args string) (Spec, error) {
	spec := Spec{Kind: kind}
	var goal []string
	seen := map[string]bool{}
	for {
		at := flagPattern().FindStringSubmatchIndex(args)
		if at == nil {
			spec.Goal = strings.TrimSpace(strings.Join(append(goal, strings.TrimSpace(args)), " "))
			return spec, spec.check()
		}
		if before := strings.TrimSpace(args[:at[0]]); before != "" {
			goal = append(goal, before)
		}
		name, rest := args[at[2]:at[3]], args[at[1]:]
		if seen[name] {
			return spec, fmt.Errorf("--%s is given twice", name)
		}
		seen[name] = true
		var err error
		if name == "until" {
			spec.Until, args, err = cutCommand(rest)
		} else {
			end := strings.IndexFunc(rest+" ", unicode.IsSpace)
			args, err = rest[end:], spec.set(name, rest[:end])
		}
		if err != nil {
			return spec, err
		}
	}
}

var straighten = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "„", `"`, "—", "--")

// cutCommand takes a command from the start of a text. One without quotes runs up to the next flag.
func cutCommand(text string) (command, rest string, err error) {
	opening := []rune(text + " ")[0]
	quote := straighten.Replace(string(opening))
	if quote == "'" || quote == `"` {
		if command, rest, err = cutQuoted(text[len(string(opening)):], quote); quote != string(opening) {
			command = straighten.Replace(command) // the keyboard that curled the quotes did the same inside them
		}
	} else if at := flagPattern().FindStringIndex(text); at != nil {
		command, rest = text[:at[0]], text[at[0]:]
	} else {
		command = text
	}
	if command = strings.TrimSpace(command); command == "" && err == nil {
		err = errors.New("--until needs a command, as in --until 'go test ./...'")
	}
	return command, rest, err
}

// cutQuoted ends at the first quote that ends a word and leaves those before it in pairs, so a command may hold its own quotes.
func cutQuoted(text, quote string) (inside, rest string, err error) {
	err = fmt.Errorf("the command after --until lacks its closing %s", quote)
	paired := true
	for i, r := range text {
		if straighten.Replace(string(r)) != quote {
			continue
		}
		if after := text[i+len(string(r)):]; after == "" || strings.TrimLeftFunc(after, unicode.IsSpace) != after {
			if inside, rest, err = text[:i], after, nil; paired {
				break
			}
		}
		paired = !paired
	}
	return inside, rest, err
}

func (s *Spec) set(flag, value string) error {
	var valid bool
	example := "90m"
	switch flag {
	case "turns":
		s.Limits.Turns, _ = strconv.Atoi(value)
		valid, example = s.Limits.Turns > 0, "30"
	case "time":
		s.Limits.Time, _ = time.ParseDuration(value)
		valid = s.Limits.Time > 0
	case "timeout":
		s.Timeout, _ = time.ParseDuration(value)
		valid = s.Timeout > 0
	case "tokens":
		s.Limits.Tokens = int(amount(strings.NewReplacer("k", "e3", "m", "e6").Replace(strings.ToLower(value))))
		valid, example = s.Limits.Tokens > 0, "500k"
	case "cost":
		s.Limits.Cost = amount(strings.TrimPrefix(value, "$"))
		valid, example = s.Limits.Cost > 0, "2.50"
	}
	if !valid {
		return fmt.Errorf("--%s needs a value above zero, as in --%[1]s %s, and has %q", flag, example, value)
	}
	return nil
}

// amount is 0 for what is not a usable number.
func amount(text string) float64 {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(n) || math.Abs(n) > 1e15 {
		return 0
	}
	return n
}

// Args is the spec in the form that [Parse] reads, for the user to edit.
func (s Spec) Args() string {
	words := []string{s.Goal}
	add := func(given bool, flag, value string) {
		if given {
			words = append(words, "--"+flag, value)
		}
	}
	quote := "'"
	if strings.Contains(straighten.Replace(s.Until), quote) {
		quote = `"`
	}
	add(s.Until != "", "until", quote+s.Until+quote)
	add(s.Timeout > 0, "timeout", span(s.Timeout))
	add(s.Limits.Turns > 0, "turns", strconv.Itoa(s.Limits.Turns))
	add(s.Limits.Time > 0, "time", span(s.Limits.Time))
	add(s.Limits.Tokens > 0, "tokens", count(s.Limits.Tokens))
	add(s.Limits.Cost > 0, "cost", strconv.FormatFloat(s.Limits.Cost, 'f', -1, 64))
	return strings.TrimSpace(strings.Join(words, " "))
}

func span(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}

func count(n int) string {
	switch {
	case n%1e6 == 0:
		return strconv.Itoa(n/1e6) + "M"
	case n%1e3 == 0:
		return strconv.Itoa(n/1e3) + "k"
	}
	return strconv.Itoa(n)
}
