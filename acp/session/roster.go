package session

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"battlelab/store/registry"
)

// Listing is news of the stored sessions, whichever process changed them.
type Listing struct {
	// Changed has the sessions that are new or changed, as detached. One that this process has
	// opened may be among them, and its subscribers get the truer status.
	Changed  []Status
	Removed  []string
	Projects []registry.Project
}

// Roster follows the list of stored sessions.
type Roster struct {
	manager *Manager
	changed <-chan struct{}
	started bool
	// retry is set after a failure, whose mending nobody may announce.
	retry   <-chan time.Time
	stamp   int64
	listed  map[string]bool
	held    map[string]*registry.Holder
	outside map[string]string
}

// Roster starts following the list. It does no I/O.
func (m *Manager) Roster() *Roster { return &Roster{manager: m, listed: map[string]bool{}} }

// Next gives every stored session at first, and from then on waits for a change. It also keeps the
// sessions that are open here up to date. Call it from one goroutine, always with the same ctx.
func (r *Roster) Next(ctx context.Context) (Listing, error) {
	m := r.manager
	if !r.started {
		r.started = true
		// Without a watcher, as when the system has none to spare, the list is still right when it is first read.
		r.changed, _ = m.registry.Watch(ctx)
		m.Reap()
	} else {
		select {
		case <-r.changed:
		case <-r.retry:
		case <-ctx.Done():
			return Listing{}, context.Cause(ctx)
		}
	}
	r.retry = time.After(mendEvery)
	projects, err := m.registry.Projects()
	if err != nil {
		return Listing{}, err
	}
	records, removed, err := r.read()
	if err != nil {
		return Listing{}, err
	}
	r.retry = nil
	listing := Listing{Changed: m.listed(records, r.held), Removed: removed, Projects: projects}
	for i := range listing.Changed {
		listing.Changed[i].Outside = r.outside[listing.Changed[i].ID] != ""
	}
	for _, record := range records {
		if s := m.opened(record.ID); s != nil {
			_ = s.reload() // if it has just been deleted, the next listing says so
			s.edit(func() { s.outside = r.outside[record.ID] != "" })
		}
	}
	for _, id := range removed {
		m.forget(id)
	}
	return listing, nil
}

func (r *Roster) read() (records []registry.Session, removed []string, err error) {
	reg := r.manager.registry
	held, outside := r.manager.holders(), r.manager.OpenOutside()
	records, stamp, count, err := reg.Since(r.stamp)
	if err != nil {
		return nil, nil, err
	}
	for _, record := range records {
		r.listed[record.ID] = true
	}
	if len(r.listed) > count {
		if records, err = reg.Sessions(); err != nil {
			return nil, nil, err
		}
		before := r.listed
		r.listed = map[string]bool{}
		for _, record := range records {
			r.listed[record.ID] = true
			delete(before, record.ID)
		}
		removed = slices.Collect(maps.Keys(before))
	}
	for _, id := range append(cameOrWent(r.held, held), cameOrWent(r.outside, outside)...) {
		if record, err := reg.Find(id); err == nil { // one that is only starting is not stored yet
			records = append(records, record)
		}
	}
	r.stamp, r.held, r.outside = stamp, held, outside
	return records, removed, nil
}

func cameOrWent[V any](before, after map[string]V) (ids []string) {
	for _, id := range slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after)) {
		_, was := before[id]
		if _, is := after[id]; is != was {
			ids = append(ids, id)
		}
	}
	return ids
}

func (m *Manager) listed(records []registry.Session, held map[string]*registry.Holder) []Status {
	statuses := make([]Status, len(records))
	for i, record := range records {
		record.Title = m.maskTitle(record.Title)
		statuses[i] = m.describe(record)
		statuses[i].Elsewhere, statuses[i].Stored = held[record.ID], true
	}
	return statuses
}

// Stored lists the sessions in the registry as detached, the last active first.
func (m *Manager) Stored() ([]Status, error) {
	if m.nothingStored() {
		return nil, nil
	}
	records, err := m.registry.Sessions()
	return m.listed(records, m.holders()), err
}

// Find describes a session by its id or a unique prefix of it, without reading its transcript.
func (m *Manager) Find(id string) (Status, error) {
	if s := m.opened(id); s != nil && s.Status().State.Live() {
		return s.Status(), nil
	}
	record, err := m.registry.Find(id)
	if err != nil {
		return Status{}, err
	}
	return m.listed([]registry.Session{record}, m.holders())[0], nil
}

// Latest finds the last active session of a directory's project that is not archived, nor only in another's tree.
func (m *Manager) Latest(dir string) (Status, error) {
	stored, err := m.Stored()
	project := projectOf(dir)
	stored = slices.DeleteFunc(stored, func(status Status) bool { return status.Project != project || status.Archived })
	for _, status := range stored {
		if !slices.ContainsFunc(stored, func(parent Status) bool { return parent.ID == status.Parent }) {
			return status, nil
		}
	}
	return Status{}, cmp.Or(err, fmt.Errorf("%s has no session to continue; start one with --harness NAME", m.Paths.Abbreviate(project)))
}
