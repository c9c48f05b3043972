package settings_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/assist"
	"battlelab/store"
	"battlelab/store/config"
	"battlelab/tui/pane/panetest"
	"battlelab/tui/settings"
)

const (
	key     = "made-up-7Kq2Zt9Xw"
	nextTab = "ctrl+pgdown"
)

var greeting = assist.Declare(assist.Prompt{ID: "greeting", Label: "A greeting", Default: "Greet warmly.", Shape: `{"words": "..."}`})

type scene struct {
	*panetest.Driver
	home *endpoint.Home
	t    *testing.T
}

// open starts on the AI tab, with a stored secret. In the file, URL stands for the scripted server's.
func open(t *testing.T, file string) scene {
	s := scene{panetest.New(t), endpoint.NewHome(t, "", "MY_KEY="+key), t}
	s.home.Configure(strings.ReplaceAll(file, "URL", s.home.URL))
	s.home.StoreSecret("ai_key", key)
	if err := s.home.Sessions.RereadSecrets(); err != nil {
		t.Fatal(err)
	}
	page := settings.New(s, s.home.Assistant)
	s.Pane, s.Height = page, 22
	s.Run(page.Enter())
	return s
}

func (s scene) fileIs(want string) {
	s.t.Helper()
	if got, _ := os.ReadFile(s.home.Sessions.Paths.Settings); string(got) != strings.ReplaceAll(want, "URL", s.home.URL) {
		s.t.Fatalf("the settings are %q, want %q; notice %q", got, want, s.Notice)
	}
}

func TestAnEndpointIsTestedBeforeItIsSaved(t *testing.T) {
	s := open(t, "# mine\n")
	s.Sees("(•) None")
	s.Press(strings.Fields(strings.Repeat("right ", 9) + "tab")...)
	s.Type(s.home.URL)
	s.Press("tab")
	s.Type("big")
	s.Press("tab", "tab", "right", "right", "tab", "space", "ctrl+t")
	s.Sees("Not saved", "answered")
	if calls := s.home.Calls(); len(calls) != 1 || calls[0].Model != "big" || !strings.Contains(calls[0].Raw, "Bearer "+key) {
		t.Fatalf("the endpoint got %+v", calls)
	}
	s.fileIs("# mine\n")

	s.Press("tab")
	s.Type("30")
	s.Lacks("answered")
	s.Press("ctrl+s")
	s.Lacks("Not saved")
	s.fileIs("# mine\n\n[ai]\nbase_url = \"URL\"\nmodel = \"big\"\napi_key_secret = \"ai_key\"\ntimeout = 30\n")

	s.home.Handle(func(w http.ResponseWriter, _ *http.Request, _ endpoint.Call) { w.WriteHeader(http.StatusUnauthorized) })
	s.Press("ctrl+t")
	s.Sees("refused the key")
	s.Press("esc", "tab")
	s.Press(strings.Fields(strings.Repeat("left ", 9) + "ctrl+s")...)
	s.fileIs("# mine\n")
}

func TestBadInputIsRefusedAtItsField(t *testing.T) {
	const file = "[ai]\nbase_url = 'URL'\napi_key_env = 'MY_KEY'\n"
	for _, c := range []struct {
		field       int
		typed, want string
	}{
		{1, "example.test", "Base URL must be an http"},
		{1, "https://me:pw@example.test", "no user or password"},
		{1, "https://example.test/?k=" + key, "seems to hold a credential"},
		{2, key, "Model seems to hold a credential"},
		{5, "sk-pasted", "Variable must be the name"},
		{6, "soon", "Timeout must be a whole number"},
	} {
		s := open(t, file)
		s.Press(strings.Fields(strings.Repeat("tab ", c.field) + "ctrl+u")...)
		s.Type(c.typed)
		s.Press("tab", "ctrl+s")
		s.Sees(c.want)
		s.fileIs(file)
		s.Press("ctrl+u")
		s.Type(map[int]string{1: s.home.URL, 5: "MY_KEY"}[c.field])
		s.Lacks(c.want, "Not saved")
	}
}

func TestPlainHTTPIsAskedAbout(t *testing.T) {
	const file = "[ai]\nbase_url = 'http://example.test'\n"
	s := open(t, file)
	s.Press("tab", "tab", "tab", "tab", "right", "tab")
	s.Type("MY_KEY")
	s.Sees("unencrypted")
	s.Press("ctrl+s")
	s.Sees("example.test", "Use plain http")
	s.Press("enter")
	s.fileIs(file)
	s.Press("ctrl+s", "down", "enter")
	s.fileIs(file + "api_key_env = \"MY_KEY\"\n")
}

func TestUnsavedChangesAreGuarded(t *testing.T) {
	s := open(t, "[ai]\nharness = 'gone'\n")
	s.Sees("(•) gone  not available")
	s.Press("tab")
	s.Type("typed")
	s.Press(nextTab, "enter")
	s.Sees("typed")
	s.Press(nextTab, "down", "enter")
	s.Sees("A greeting")
	s.Press(nextTab)
	s.Lacks("typed")
}

func TestABrokenFileIsShownAndKept(t *testing.T) {
	s := open(t, "[ai\n")
	s.Sees("Mend the file")
	s.home.Configure("[ai]\nharness = 'gone'\n")
	s.Press("enter", "tab")
	s.Type("typed")
	s.home.Configure("[ai\n")
	s.Press("ctrl+s")
	s.fileIs("[ai\n")
	s.Sees("typed", "Not saved")
	s.home.Configure("")
	s.Press("ctrl+s")
	if saved, err := config.Load(s.home.Sessions.Paths.Settings); err != nil || saved.AI != (config.AI{Harness: "gone", Model: "typed"}) {
		t.Errorf("got %+v, %v", saved.AI, err)
	}
}

func TestAPromptIsEditedAndReset(t *testing.T) {
	s := open(t, "")
	sends := func(want string) {
		t.Helper()
		if question, err := assist.Preview(s.home.Assistant, greeting, ""); err != nil || question.Instructions != want+"\n\n"+greeting.Ending() {
			t.Fatalf("got %q, %v; want %q", question.Instructions, err, want)
		}
	}
	s.Press(nextTab)
	for _, prompt := range assist.Prompts() {
		s.Sees(prompt.Label)
	}
	s.Sees("Greet warmly.", "Always added", greeting.Shape)
	s.Press("enter")
	s.Type(" " + key)
	s.Sees(greeting.Shape)
	s.Press("esc")
	s.Sees("not saved")
	s.Press("enter", "ctrl+s")
	s.Sees("A greeting  edited", "Greet warmly. [secret]")
	s.Press("r", "enter")
	sends("Greet warmly. [secret]")
	s.Press("r", "down", "enter")
	s.Lacks("edited")
	sends("Greet warmly.")

	if err := store.WriteFile(filepath.Join(s.home.Sessions.Paths.Prompts, "greeting.md"), []byte("\xff\x00")); err != nil {
		t.Fatal(err)
	}
	s.Press("ctrl+pgup", nextTab, "enter")
	s.Sees("unreadable")
	s.Press("r", "down", "enter")
	sends("Greet warmly.")
}

func TestEverySizeFits(t *testing.T) {
	s := open(t, "[ai]\nbase_url = 'URL'\napi_key_secret = 'ai_key'\n")
	for _, pressed := range []string{"tab", nextTab, "enter"} {
		s.Width, s.Height = 80, 22
		s.Press(pressed)
		for s.Height = 3; s.Height < 30; s.Height++ {
			for _, s.Width = range []int{24, 50, 160} {
				s.Screen()
			}
		}
	}
}
