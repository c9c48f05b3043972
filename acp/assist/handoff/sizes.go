package handoff

import (
	"fmt"
	"strconv"
	"strings"
)

// sizes are the web app's, and so are the variables that change them.
type sizes struct{ turns, bytes, input int }

func sizesIn(env []string) (sizes, error) {
	s := sizes{turns: 6, bytes: 8192, input: 24_000}
	overrides := map[string]struct {
		size  *int
		least int
	}{
		"AGENT_SESSIONS_HANDOFF_TURNS":          {&s.turns, 1},
		"AGENT_SESSIONS_HANDOFF_CAP_BYTES":      {&s.bytes, 256},
		"AGENT_SESSIONS_HANDOFF_AI_INPUT_CHARS": {&s.input, 256},
	}
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		if override, ours := overrides[name]; ours && value != "" {
			n, err := strconv.Atoi(value)
			if err != nil || n < override.least {
				return s, fmt.Errorf("%s must be a whole number from %d up; change or unset it", name, override.least)
			}
			*override.size = n
		}
	}
	return s, nil
}
