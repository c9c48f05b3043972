package highlight

import (
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
)

// A shortlist speeds up a lexer. Chroma tries every rule of a state at each token, which is nearly all
// that lexing costs. So after each match, the state's rules are cut to those that can start with the next character.
type shortlist struct {
	anyCase bool

	mu sync.Mutex
	// all has every rule of the lexer, made to shorten the list when it matches.
	all chroma.CompiledRules
	// giveUp ends each short list. It brings back all, so that chroma recovers from a fault as it would have.
	giveUp   *chroma.CompiledRule
	openings map[string]*opening
	lists    map[situation]chroma.CompiledRules
}

type situation struct {
	state string
	next  rune
}

// shortlisted wraps a lexer, whose rules are still read only on first use.
func shortlisted(lexer *chroma.RegexLexer) chroma.Lexer {
	return chroma.MustNewLexer(lexer.Config(), func() chroma.Rules {
		s := &shortlist{anyCase: lexer.Config().CaseInsensitive, openings: map[string]*opening{}, lists: map[situation]chroma.CompiledRules{}}
		rules := lexer.MustRules().Clone()
		// The compiled rules can be reached only from a match, so the first rule is one that matches nothing.
		rules["root"] = slices.Insert(rules["root"], 0, chroma.Rule{Mutator: s})
		return rules
	})
}

// Mutate implements [chroma.Mutator].
func (s *shortlist) Mutate(state *chroma.LexerState) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.all == nil {
		s.adopt(state.Rules)
	}
	state.Rules = s.all
	if len(state.Stack) > 0 && state.Pos < len(state.Text) && state.Text[state.Pos] < utf8.RuneSelf {
		at := situation{state.Stack[len(state.Stack)-1], state.Text[state.Pos]}
		if s.lists[at] == nil {
			s.lists[at] = s.shorten(at)
		}
		state.Rules = s.lists[at]
	}
	return nil
}

func (s *shortlist) adopt(compiled chroma.CompiledRules) {
	s.all = chroma.CompiledRules{}
	for name, rules := range compiled {
		s.all[name] = nil
		for _, rule := range rules {
			adopted := *rule
			switch rule.Mutator {
			case s:
				adopted.Mutator = chroma.MutatorFunc(func(state *chroma.LexerState) error {
					state.Rules = s.all
					return nil
				})
				s.giveUp = &adopted
				continue
			case nil:
				adopted.Mutator = s
			default:
				adopted.Mutator = chroma.Mutators(rule.Mutator, s)
			}
			s.all[name] = append(s.all[name], &adopted)
		}
	}
}

func (s *shortlist) shorten(at situation) chroma.CompiledRules {
	var kept []*chroma.CompiledRule
	for _, rule := range s.all[at.state] {
		if s.openings[rule.Pattern] == nil {
			s.openings[rule.Pattern] = new(openingOf(rule.Pattern, s.anyCase))
		}
		if s.openings[rule.Pattern][at.next] {
			kept = append(kept, rule)
		}
	}
	return chroma.CompiledRules{at.state: append(kept, s.giveUp)}
}
