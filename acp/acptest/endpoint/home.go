package endpoint

import (
	"testing"

	"battlelab/acp/assist"
	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store"
	"battlelab/store/config"
	"battlelab/store/library"
	"battlelab/vault"
)

// Home is an assistant in an empty home, set up with a server of its own.
type Home struct {
	*Server
	*assist.Assistant
	t testing.TB
}

// NewHome takes settings to put before the [ai] table, and an environment beside HOME.
func NewHome(t testing.TB, settings string, env ...string) *Home {
	t.Helper()
	h := &Home{Server: Start(t), t: t}
	paths, err := store.Under(t.TempDir())
	h.must(err)
	h.must(store.WriteFile(paths.Settings, []byte(settings+"\n"+h.Settings())))
	loaded, err := config.Load(paths.Settings)
	h.must(err)
	catalog, err := harness.NewCatalog(loaded)
	h.must(err)
	h.Assistant = assist.New(session.NewManager(session.Config{
		Paths: paths, Settings: loaded, Catalog: catalog, Redactor: redact.New(), Env: append([]string{"HOME=" + paths.Home}, env...),
	}))
	t.Cleanup(func() { h.must(h.Sessions.Close()) })
	return h
}

// Configure replaces the settings file.
func (h *Home) Configure(settings string) {
	h.t.Helper()
	h.must(store.WriteFile(h.Sessions.Paths.Settings, []byte(settings)))
}

// StoreSecret saves one as another process would.
func (h *Home) StoreSecret(name, value string) {
	h.t.Helper()
	_, err := library.Open(h.Sessions.Paths).SaveVariable(library.VariableEdit{Name: name, Kind: library.KindSecret, Secret: new(vault.NewSecret(value))})
	h.must(err)
}

func (h *Home) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}
