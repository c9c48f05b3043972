package delegate

import (
	"fmt"
	"strings"
	"unicode"
)

// Hint is what may follow /delegate and /spawn.
const Hint = "[--loadout NAME] [--dir DIR] TASK"

// Parse reads [Hint]. A value with spaces goes in quotes, and a lone -- ends the flags.
func Parse(args string) (task Task, err error) {
	for args = strings.TrimSpace(args); strings.HasPrefix(args, "--"); {
		end := strings.IndexFunc(args+" ", func(r rune) bool { return r == '=' || unicode.IsSpace(r) })
		flag := args[:end]
		args = strings.TrimSpace(strings.TrimPrefix(args[end:], "="))
		if flag == "--" {
			break
		}
		value := map[string]*string{"--loadout": &task.Loadout, "--dir": &task.Dir}[flag]
		if value == nil {
			return task, fmt.Errorf("%s is no flag here; write %s", flag, Hint)
		}
		if *value, args = cutValue(args); *value == "" {
			return task, fmt.Errorf("%s needs a value, in matching quotes if it has spaces", flag)
		}
	}
	task.Text = args
	return task, nil
}

func cutValue(text string) (value, rest string) {
	if strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'") {
		value, rest, closed := strings.Cut(text[1:], text[:1])
		if !closed {
			return "", ""
		}
		return value, strings.TrimSpace(rest)
	}
	if strings.HasPrefix(text, "--") {
		return "", ""
	}
	end := strings.IndexFunc(text+" ", unicode.IsSpace)
	return text[:end], strings.TrimSpace(text[end:])
}
