package importer

import (
	"errors"
	"path/filepath"
	"strings"
)

// Dialect says whose placeholders a file holds. It is a command-line flag's value.
type Dialect string

// The dialects.
const (
	// Auto goes by a file's folder and front matter.
	Auto Dialect = "auto"
	// Plain has no placeholders: every $ stays.
	Plain Dialect = "plain"
	// Claude has $ARGUMENTS, $ARGUMENTS[N], $N, and the $name of each of the front matter's arguments.
	Claude Dialect = "claude"
	// Codex has $ARGUMENTS, $N and $UPPER_CASE.
	Codex Dialect = "codex"
)

func (d *Dialect) String() string { return string(*d) }

// Type names the flag's value in a command's help.
func (*Dialect) Type() string { return "dialect" }

// Set accepts a dialect's name.
func (d *Dialect) Set(name string) error {
	switch *d = Dialect(name); *d {
	case Auto, Plain, Claude, Codex:
		return nil
	}
	return errors.New("give auto, plain, claude or codex")
}

// resolve leaves Auto for a file that shows no sign of being written for either agent.
func (d Dialect) resolve(path string, matter looseMatter) Dialect {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	switch {
	case d != Auto:
		return d
	case strings.Contains(path, "/.claude/commands/"), strings.Contains(path, "/.claude/skills/"):
		return Claude
	case strings.Contains(path, "/.codex/prompts/"), hintedName().MatchString(matter.line("argument-hint")):
		return Codex
	case matter["argument-hint"] != "", matter["arguments"] != "", matter["allowed-tools"] != "":
		return Claude
	}
	return Auto
}
