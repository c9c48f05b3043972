package main

import (
	"fmt"
	"os"
	"testing"

	"battlelab/acp/acptest/endpoint"
)

func TestTheSettingsPageSetsUpAnEndpointAndKeepsComments(t *testing.T) {
	const own = "# My settings\nnotify  = 'off' # quiet, please\n\n[ai] # to do\n%s\n# The end\n"
	u, server := newUser(t), endpoint.Start(t)
	u.env = append(u.env, "MY_KEY="+pasted)
	u.write(u.paths.Settings, fmt.Sprintf(own, ""))
	w := u.openSized(80, 24)
	w.menu("5")
	w.WaitFor("(•) None")
	w.Press("down", "tab")
	w.Type(server.URL + "\tbig\tsmall\t")
	w.Press("right", "tab")
	w.Type("MY_KEY")
	w.Press("ctrl+t")
	w.WaitFor("Not saved", "answered")
	want(t, "calls", len(server.Calls()), 2)
	wantIn(t, "the requests", server.Received(), "Bearer "+pasted, `"big"`, `"small"`)

	w.menu("1")
	w.WaitFor("Unsaved changes")
	w.Press("enter", "ctrl+s")
	w.WaitFor("Saved. Questions go to 127.0.0.1")
	w.menu("]")
	w.WaitFor("Connection test", "Always added")
	w.quit()
	saved, err := os.ReadFile(u.paths.Settings)
	must(t, err)
	added := fmt.Sprintf("base_url = %q\nmodel = \"big\"\ncheap_model = \"small\"\napi_key_env = \"MY_KEY\"\n", server.URL)
	want(t, "the settings", string(saved), fmt.Sprintf(own, added))
}
