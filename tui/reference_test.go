package tui

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"battlelab/tui/keys"
)

var update = flag.Bool("update", false, "write docs/keys.md afresh")

const referenceHead = "# Keys\n\n" +
	"Made from the actions' declarations by `go test ./tui -update`. `prefix x` is the menu key, then `x`.\n" +
	"A command is typed in the composer. [`[keys]`](settings.md#keys) changes an action's keys.\n"

func TestTheKeyReferenceIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString(referenceHead)
	scope := ""
	for _, action := range keys.All() {
		if action.Scope() != scope {
			scope = action.Scope()
			fmt.Fprintf(&page, "\n## %s\n\n| Action | Keys | Does |\n|---|---|---|\n", scope)
		}
		var ways []string
		for _, key := range action.Keys() {
			ways = append(ways, "`"+key+"`")
		}
		if action.Command != "" {
			ways = append(ways, "`/"+action.Command+"`")
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", action.ID, strings.Join(ways, ", "), action.Label)
	}
	const path = "../docs/keys.md"
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(path); err != nil || string(written) != page.String() {
		t.Errorf("docs/keys.md is out of date (%v); run go test ./tui -update", err)
	}
}

func TestNoTwoActionsShareAMenuKeyOrACommand(t *testing.T) {
	taken := map[string]string{}
	for _, action := range keys.All() {
		for _, name := range []string{keys.Prefix + action.MenuKey(), "/" + action.Command} {
			if other := taken[name]; other != "" && name != keys.Prefix && name != "/" {
				t.Errorf("%s and %s are both %q", other, action.ID, name)
			}
			taken[name] = action.ID
		}
	}
}
