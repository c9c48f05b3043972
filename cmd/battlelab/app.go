package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store"
	"battlelab/store/config"
	"battlelab/store/known"
	"battlelab/store/library"
)

// app is what every command starts from.
type app struct {
	env      []string
	paths    store.Paths
	library  *library.Library
	redactor *redact.Redactor
	secrets  *known.Secrets
	// socket is set once this process is a workbench.
	socket string
}

func newApp(env []string) (*app, error) {
	paths, err := store.Locate(os.Getenv)
	return appAt(paths, env), err
}

func appAt(paths store.Paths, env []string) *app {
	a := &app{env: env, paths: paths, library: library.Open(paths), redactor: redact.New()}
	a.secrets = known.New(a.library, a.redactor)
	return a
}

// sessions reads the settings and the secrets to mask, and returns a manager that the caller closes.
func (a *app) sessions() (*session.Manager, error) {
	settings, err := config.Load(a.paths.Settings)
	if err != nil {
		return nil, err
	}
	catalog, err := harness.NewCatalog(settings)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(settings.Loadout)) {
		if _, err := catalog.Find(settings.Loadout[name].Harness); err != nil {
			return nil, settings.Mistake("loadout."+name+".harness", err)
		}
	}
	sessions := session.NewManager(session.Config{
		Paths: a.paths, Settings: settings, Catalog: catalog, Redactor: a.redactor, Env: a.env, Version: buildVersion(),
		Window: a.socket != "", Socket: a.socket,
	})
	_ = sessions.RefreshSecrets() // what a failure means is up to the command
	return sessions, nil
}

// learnSecrets brings the redactor up to date, for a command that prints and runs no session.
func (a *app) learnSecrets() error {
	_, err := a.secrets.Refresh()
	return unmaskable(err)
}

func unmaskable(err error) error {
	if err != nil {
		return fmt.Errorf("the secrets to mask cannot be read: %w", err)
	}
	return nil
}

// launchFlags are the two ways to name what to launch.
type launchFlags struct {
	harness, loadout string
	// latest, in the workbench, takes the place of both.
	latest   bool
	terminal bool
}

func (f *launchFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.harness, "harness", "", "start a new session on this harness")
	cmd.Flags().StringVar(&f.loadout, "loadout", "", "start a new session on this loadout")
	cmd.Flags().BoolVar(&f.terminal, "terminal", false, "run the harness's own UI in a terminal, in place of ACP")
}

func (f *launchFlags) spec(sessions *session.Manager, dir string) (spec session.Spec, err error) {
	spec.Harness = f.harness
	if f.loadout != "" {
		spec, err = sessions.Loadout(f.loadout)
	}
	spec.Dir, spec.Terminal = dir, spec.Terminal || f.terminal
	return spec, err
}

func printJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
