package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"battlelab/acp/harness"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

const (
	withheldTitle = "Title withheld: it may hold a secret"
	untitled      = "Untitled"
)

// Foreign is a conversation that a harness has, and that is no session of ours.
type Foreign struct {
	// Harness is the harness's id, and Conversation its own id for the conversation.
	Harness, Conversation string
	Dir                   string
	// Title is safe to show.
	Title   string
	Updated time.Time
}

// Foreign lists the conversations of a directory's project that were begun outside battlelab, the latest first.
// An installed harness whose files we cannot read is started and asked. If one fails, the others' are listed beside the error.
func (m *Manager) Foreign(ctx context.Context, dir string) ([]Foreign, error) {
	return m.foreign(ctx, dir, func(h harness.Harness) bool { return h.Reader(m.Env) != nil || h.Installed(m.Env) == nil })
}

// foreignOnDisk is [Manager.Foreign] without starting any process.
func (m *Manager) foreignOnDisk(ctx context.Context, dir string) ([]Foreign, error) {
	return m.foreign(ctx, dir, func(h harness.Harness) bool { return h.Reader(m.Env) != nil })
}

func (m *Manager) foreign(ctx context.Context, dir string, wanted func(harness.Harness) bool) ([]Foreign, error) {
	dir, err := Directory(dir)
	if err != nil {
		return nil, err
	}
	if m.RefreshSecrets() != nil {
		return nil, fmt.Errorf("the titles cannot be masked: %w", m.SecretsProblem())
	}
	lists, failures := make([][]Foreign, len(m.Catalog)), make([]error, len(m.Catalog))
	var all sync.WaitGroup
	for i, h := range m.Catalog {
		if wanted(h) {
			all.Go(func() {
				if err := m.confine(func() { lists[i], failures[i] = m.foreignOf(ctx, h, projectOf(dir)) }); err != nil {
					failures[i] = err
				}
			})
		}
	}
	all.Wait()
	found := slices.Concat(lists...)
	slices.SortStableFunc(found, func(a, b Foreign) int { return b.Updated.Compare(a.Updated) })
	return found, m.scrub(errors.Join(failures...))
}

// scopeOf is a project's directories: those of a repository and its worktrees, or else the one.
func scopeOf(project string) harness.Scope {
	_, err := os.Stat(filepath.Join(project, ".git"))
	scope := harness.Scope{Dirs: []string{project}, Below: err == nil}
	worktrees := filepath.Join(project, ".git", "worktrees")
	names, _ := os.ReadDir(worktrees) // most have none
	for _, name := range names {
		if link, err := os.ReadFile(filepath.Join(worktrees, name.Name(), "gitdir")); err == nil {
			scope.Dirs = append(scope.Dirs, filepath.Dir(strings.TrimSpace(string(link))))
		}
	}
	return scope
}

func (m *Manager) foreignOf(ctx context.Context, h harness.Harness, project string) (found []Foreign, err error) {
	summaries, err := m.list(ctx, h, scopeOf(project))
	if err != nil {
		return nil, fmt.Errorf("the conversations of %s cannot be listed: %w", h.Name, err)
	}
	var adopted map[string]string
	var masks []registry.Mask
	if len(summaries) > 0 && !m.nothingStored() {
		if adopted, err = m.registry.Adopted(h.ID); err == nil {
			masks, err = m.registry.Masks(h.ID)
		}
		if err != nil {
			return nil, err
		}
	}
	projects := map[string]string{}
	for _, summary := range summaries {
		if projects[summary.Dir] == "" {
			projects[summary.Dir] = projectOf(summary.Dir)
		}
		if adopted[summary.ID] == "" && projects[summary.Dir] == project {
			one := Foreign{Harness: h.ID, Conversation: summary.ID, Dir: summary.Dir, Updated: summary.Updated}
			one.Title = m.listedTitle(one, summary, masks)
			found = append(found, one)
		}
	}
	return found, nil
}

// listedTitle reads all of a conversation only if a secret was sent to it, or may have come to it by a fork.
func (m *Manager) listedTitle(from Foreign, summary harness.Summary, masks []registry.Mask) string {
	reader := m.reader(from.Harness)
	past := harness.Past{Moments: []harness.Moment{{Event: transcript.Chunk{Kind: transcript.KindUser, Text: summary.Opening}}}}
	switch {
	case len(masks) == 0:
	case reader == nil && !summary.Updated.IsZero() && summary.Updated.Before(masks[0].At.Add(-time.Minute)):
	case reader == nil:
		return withheldTitle // nothing short of a replay would tell whether it is a fork
	case summary.Parent != "" || slices.ContainsFunc(masks, func(mask registry.Mask) bool { return mask.Conversation == summary.ID }):
		past, _ = harness.Read(reader, summary.ID, summary.Dir) // what cannot be read uncovers nothing
		past.Parent = summary.Parent
	}
	v := veil{found: uncovered{}}
	if !uncover(v.found, masks, reader, from, past) {
		return withheldTitle
	}
	m.secrets.Remember(v.found.values())
	return cmp.Or(v.title(m, summary.Title), firstLine(m.Redactor.Text(past.Opening())), untitled)
}

func (m *Manager) list(ctx context.Context, h harness.Harness, scope harness.Scope) (all []harness.Summary, err error) {
	if reader := h.Reader(m.Env); reader != nil {
		return reader.List(ctx, scope)
	}
	dir, err := m.checkDir()
	if err != nil {
		return nil, err
	}
	err = m.consult(ctx, h, dir, nil, func(ctx context.Context, conn *harness.Conn) error {
		if !conn.Agent.Lists || !conn.Agent.Loads {
			return nil
		}
		listed, err := conn.List(ctx)
		for _, one := range listed {
			if dir, err := Directory(one.Dir); err == nil && scope.Holds(dir) {
				all = append(all, harness.Summary{ID: one.ID, Dir: dir, Title: one.Title, Updated: one.Updated})
			}
		}
		return err
	})
	if _, unused := errors.AsType[*harness.NotReady](err); unused {
		return nil, nil
	}
	return all, err
}

// consult runs a harness for one job, outside any session. hear, if there is one, gets the events of its conversation.
func (m *Manager) consult(ctx context.Context, h harness.Harness, dir string, hear func(transcript.Event), job func(context.Context, *harness.Conn) error) error {
	if !m.admit() {
		return errClosed
	}
	defer m.running.Done()
	ctx, done := m.patiently(ctx)
	defer done()
	defer context.AfterFunc(m.ctx, done)()
	launch := m.launch(dir)
	launch.Handle = func(child string, event transcript.Event) {
		if child == "" && hear != nil {
			hear(event)
		}
	}
	conn, err := h.Connect(ctx, launch)
	if err != nil {
		return err
	}
	defer conn.Stop()
	return job(ctx, conn)
}

func (m *Manager) inUse(record registry.Session) bool {
	reader := m.reader(record.Harness)
	return reader != nil && slices.Contains(reader.InUse(), record.Conversation)
}

// OpenOutside names, by session id, the harness in whose own program a session's conversation is open.
// Only Claude Code, Codex and Qwen Code leave a sign of that. It reads a few small files.
func (m *Manager) OpenOutside() map[string]string {
	outside := map[string]string{}
	if m.nothingStored() {
		return outside
	}
	for _, h := range m.Catalog {
		if reader := h.Reader(m.Env); reader != nil {
			for _, conversation := range reader.InUse() {
				if id, _ := m.registry.Owner(h.ID, conversation); id != "" { // the roster reports a failing registry
					outside[id] = h.Name
				}
			}
		}
	}
	for _, holder := range m.registry.Holders() {
		delete(outside, holder.Session)
	}
	return outside
}
