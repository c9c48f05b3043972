package settings_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/harness"
	"battlelab/store"
	"battlelab/store/config"
)

// offered is a harness's options. Only its big model has efforts.
func offered(model string) string {
	option := func(category, current string, values ...string) string {
		for i, value := range values {
			values[i] = `{"value":"` + value + `","name":"` + strings.ToUpper(value) + `"}`
		}
		return `{"type":"select","id":"` + category + `","name":"x","category":"` + category + `","currentValue":"` + current + `","options":[` + strings.Join(values, ",") + `]}`
	}
	options := option("model", model, "small", "big") + "," + option("mode", "default", "default", "yolo")
	if model == "big" {
		options += "," + option("thought_level", "low", "low", "high")
	}
	return `"configOptions":[` + options + `]`
}

// onLoadouts is on that tab, with one harness, "mock".
func onLoadouts(t *testing.T, file string) scene {
	s, program := open(t, file), mock.New(t)
	program.Serve(func(a *mock.Agent) {
		a.Open(offered("small"))
		a.Reply(a.Expect("session/set_config_option"), "{"+offered("big")+"}")
	})
	s.home.Sessions.Catalog = harness.Catalog{{ID: "mock", Name: "Mock", ACP: program.Command()}}
	s.Press(nextTab, nextTab)
	return s
}

func (s scene) pick(typed string) {
	s.t.Helper()
	s.Press("enter")
	s.Type(typed)
	s.Press("enter")
}

func (s scene) loadoutIs(name string, want config.Loadout) {
	s.t.Helper()
	if settings, err := config.Load(s.home.Sessions.Paths.Settings); err != nil || !reflect.DeepEqual(settings.Loadout[name], want) {
		s.t.Fatalf("the loadouts are %+v (%v), want %+v, on\n%s", settings.Loadout, err, want, s.Screen())
	}
}

func (s scene) kitFile(name string) string { return filepath.Join(s.home.Sessions.Paths.Kits, name) }

func (s scene) writeKitFile(name, text string) {
	s.t.Helper()
	if err := store.WriteFile(s.kitFile(name), []byte(text)); err != nil {
		s.t.Fatal(err)
	}
}

func (s scene) kitFileIs(name, want string) {
	s.t.Helper()
	if got, _ := os.ReadFile(s.kitFile(name)); string(got) != want {
		s.t.Fatalf("%s is %q, want %q, on\n%s", name, got, want, s.Screen())
	}
}

func TestALoadoutIsMadeFromWhatTheHarnessOffers(t *testing.T) {
	s := onLoadouts(t, "")
	s.writeKitFile("style/a.md", "Be brief.")
	s.Sees("No loadouts yet")
	s.Press("n")
	s.Type("careful")
	s.Press("tab", "tab", "tab", "tab", "enter")
	s.Lacks("HIGH")
	s.Press("esc", "shift+tab")
	s.pick("BIG")
	s.Press("tab")
	s.pick("HIGH")
	s.Press("tab")
	s.pick("YOLO")
	s.Sees("acts without asking")
	s.Press("tab", "space", "tab", "enter")
	s.Type("API_TOKEN")
	s.Press("tab", "tab")
	s.Type("x7Kq2Zt9Xw4Lm8Rb3Nc6Vd1F")
	s.Press("ctrl+s")
	s.Sees("looks like a credential", "Library > Variables")
	s.Press("shift+tab", "right", "tab")
	s.pick("ai_key")
	s.Press("ctrl+s", "esc")
	s.Sees("not saved")
	s.Press("enter", "ctrl+s")
	want := config.Loadout{Harness: "mock", Model: "big", Effort: "high", Mode: "yolo", Kits: []string{"style"}, Env: config.Env{"API_TOKEN": {Secret: "ai_key"}}}
	s.loadoutIs("careful", want)

	s.Press("c", "ctrl+u")
	s.Type("careful")
	s.Press("ctrl+s")
	s.Sees("name is taken")
	s.Type("2")
	s.Press("ctrl+s")
	s.loadoutIs("careful2", want)
	s.Press("d", "down", "enter")
	s.loadoutIs("careful2", config.Loadout{})
	s.loadoutIs("careful", want)
}

func TestAStoredLoadoutIsNotChangedUnasked(t *testing.T) {
	const file = "[loadout.old]\nharness = \"mock\" # mine\nmodel = \"retired\"\nkits = [\"gone\"]\n"
	s := onLoadouts(t, file)
	s.Press("enter")
	s.Sees("retired", "not offered now", "gone  missing")
	s.Press("ctrl+s")
	s.fileIs(file)

	s.Press("enter", "tab", "tab")
	s.pick("SMALL")
	s.home.Configure(file + "mode = \"yolo\"\n")
	s.Press("ctrl+s")
	s.Sees("changed or deleted on disk")
	s.Press("enter")
	s.fileIs(file + "mode = \"yolo\"\n")
	s.Press("ctrl+s", "down", "down", "enter")
	s.fileIs(strings.Replace(file, "retired", "small", 1))

	s.home.Configure(file + "modle = 1\n")
	s.Press("r")
	s.Sees("5:", "modle", "Mend the file")
}

func TestAKitIsMadeWithAServer(t *testing.T) {
	s := onLoadouts(t, "")
	s.Press(nextTab, "n")
	s.Type("../up")
	s.Press("ctrl+s")
	s.Sees("cannot name a kit")
	s.Press("ctrl+u")
	s.Type("style")
	s.Press("tab")
	s.Type("Be brief.")
	s.Sees("[ ] Learn")
	s.Press("tab", "space", "tab", "tab", "enter")
	s.Type("docs")
	s.Press("tab", "tab")
	s.Type("my server")
	s.Press("enter")
	s.Type("--stdio")
	s.Press("ctrl+s", "ctrl+s")
	kit, err := config.LoadKit(s.home.Sessions.Paths, "style")
	if err != nil || kit.Instructions != "Be brief." || !kit.SelfLearning || strings.Join(kit.MCP["docs"].Command, "|") != "my server|--stdio" {
		t.Fatalf("the kit is %+v (%v), on\n%s", kit, err, s.Screen())
	}
	s.Press("c", "ctrl+s")
	s.kitFileIs("style-copy/instructions.md", "Be brief.\n")
}

func TestAKitOfSeveralFilesIsEditedAndDeleted(t *testing.T) {
	s := onLoadouts(t, "[loadout.careful]\nharness = \"mock\"\nkits = [\"style\", \"broken\"]\n")
	s.writeKitFile("style/a.md", "First.")
	s.writeKitFile("style/b.md", "Second: "+key)
	s.writeKitFile("broken/kit.toml", "\nlearn = true\n")
	s.Press(nextTab)
	s.Sees("2:", "learn", "Used by: careful")
	s.Lacks(key)
	s.Press("enter")
	s.Lacks(key)
	s.Type(" More.")
	s.writeKitFile("style/a.md", "Theirs.")
	s.Press("ctrl+s")
	s.kitFileIs("style/a.md", "Theirs.")
	s.Press("down", "enter", "enter")
	s.Type(" More.")
	s.Press("ctrl+s")
	s.kitFileIs("style/a.md", "Theirs. More.")
	s.kitFileIs("style/b.md", "Second: "+key)

	s.Press("d")
	s.Sees("Used by: careful")
	s.Press("down", "enter")
	s.kitFileIs("style/a.md", "")
	s.loadoutIs("careful", config.Loadout{Harness: "mock", Kits: []string{"broken"}})
}

func TestDelegationIsSwitchedOnAndOff(t *testing.T) {
	s := onLoadouts(t, "[loadout.lead]\nharness = \"mock\"\n")
	for _, on := range []bool{true, false} {
		s.Press("enter")
		s.Press("shift+tab", "space")
		s.Press("ctrl+s")
		s.loadoutIs("lead", config.Loadout{Harness: "mock", Delegation: on})
	}
}
