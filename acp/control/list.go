package control

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"battlelab/acp/session"
	"battlelab/store"
)

// listPatience is how long a workbench may take to list its sessions. A suspended one never does.
const listPatience = 2 * time.Second

// Summary is a session as commands list it.
type Summary struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// State is a [session.State], or "archived", or "live" where its holder does not say more.
	State   string    `json:"state"`
	Harness string    `json:"harness"`
	Dir     string    `json:"dir"`
	Project string    `json:"project"`
	Loadout string    `json:"loadout,omitempty"`
	Model   string    `json:"model,omitempty"`
	Mode    string    `json:"mode,omitempty"`
	Created time.Time `json:"created"`
	Active  time.Time `json:"active"`
	// Queued counts the messages that wait in a workbench.
	Queued int `json:"queued,omitzero"`
	// Pid is the battlelab process in which it is live, and Socket how to reach that if it is a workbench.
	Pid    int    `json:"pid,omitzero"`
	Socket string `json:"-"`
	// Stored is false for a session that only its workbench knows so far.
	Stored bool `json:"-"`
}

// Summarise describes a session.
func Summarise(s session.Status) Summary {
	summary := Summary{
		ID: s.ID, Title: s.Name(), State: s.State.String(), Harness: s.Harness.ID, Dir: s.Dir, Project: s.Project,
		Loadout: s.Loadout, Model: s.Model, Mode: s.Mode, Created: s.Created, Active: s.Active, Queued: len(s.Queue), Stored: s.Stored,
	}
	switch {
	case s.Elsewhere != nil:
		summary.State, summary.Pid, summary.Socket = "live", s.Elsewhere.Pid, s.Elsewhere.Socket
	case s.Archived && !s.State.Live():
		summary.State = "archived"
	}
	return summary
}

// live asks every workbench for its live sessions, by id.
func live(ctx context.Context, paths store.Paths) map[string]Summary {
	ctx, done := context.WithTimeout(ctx, listPatience)
	defer done()
	found := map[string]Summary{}
	var mu sync.Mutex
	var asking sync.WaitGroup
	for socket, pid := range sockets(paths) {
		asking.Go(func() {
			result, _ := Client{Socket: socket}.call(ctx, request{Verb: verbList}) // the registry still says what it holds
			mu.Lock()
			defer mu.Unlock()
			for _, s := range result.Sessions {
				s.Pid, s.Socket = pid, socket
				found[s.ID] = s
			}
		})
	}
	asking.Wait()
	return found
}

// merge adds a stored session to the live ones, whose workbenches know better, but hear of a rename only a moment later.
func merge(into map[string]Summary, stored session.Status) {
	summary, isLive := into[stored.ID]
	if !isLive {
		summary = Summarise(stored)
	} else if stored.Named {
		summary.Title = stored.Title
	}
	summary.Stored = true
	into[stored.ID] = summary
}

// List gives every session with its true state, the last active first.
func List(ctx context.Context, sessions *session.Manager) ([]Summary, error) {
	all := live(ctx, sessions.Paths)
	stored, err := sessions.Stored()
	for _, status := range stored {
		merge(all, status)
	}
	return slices.SortedFunc(maps.Values(all), func(a, b Summary) int {
		return cmp.Or(b.Active.Compare(a.Active), cmp.Compare(a.ID, b.ID))
	}), err
}

// Find gives the session whose id is, or alone begins with, prefix.
func Find(ctx context.Context, sessions *session.Manager, prefix string) (Summary, error) {
	found := live(ctx, sessions.Paths)
	maps.DeleteFunc(found, func(id string, _ Summary) bool { return prefix == "" || !strings.HasPrefix(id, prefix) })
	stored, err := sessions.Find(prefix)
	switch {
	case err == nil:
		merge(found, stored)
	case len(found) == 0:
		return Summary{}, fmt.Errorf("%w; `battlelab session list` shows them", err)
	default: // either none is stored, or several are
		all, err := sessions.Stored()
		if err != nil {
			return Summary{}, err
		}
		for _, status := range all {
			if strings.HasPrefix(status.ID, prefix) {
				merge(found, status)
			}
		}
	}
	if len(found) > 1 {
		return Summary{}, fmt.Errorf("several sessions' ids begin with %q; give more of the id", prefix)
	}
	return slices.Collect(maps.Values(found))[0], nil
}
