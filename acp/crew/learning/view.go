package learning

import (
	"context"
	"errors"

	"battlelab/store/lessons"
)

// Standing is how self-learning stands in all projects. Its lessons are as stored: [Learner.Book] has them fit to show.
type Standing struct {
	Books []lessons.Book
	// Learns is set while some kit has the switch on.
	Learns bool
	// Due has the sessions that wait for [Learner.AfterArchive].
	Due []string
}

// Follow returns a function that gives the standing at once, and from then on after each change in any process.
func (l *Learner) Follow() func(context.Context) (Standing, error) {
	var changed <-chan struct{}
	started := false
	return func(ctx context.Context) (Standing, error) {
		if !started {
			started = true
			changed, _ = l.registry().Watch(ctx) // without a watcher, it is still right when it is first read
		} else {
			select {
			case <-changed:
			case <-ctx.Done():
				return Standing{}, context.Cause(ctx)
			}
		}
		return l.Standing()
	}
}

// Standing reads it afresh.
func (l *Learner) Standing() (Standing, error) {
	kits, _ := l.switchedOn() // a run tells of a kit that cannot be read
	books, err := lessons.All(l.registry())
	due, dueErr := lessons.Due(l.registry()).All()
	return Standing{books, kits != nil, due}, errors.Join(err, dueErr)
}

// Book reads a kit's history in a project, masked with the secrets that are known now.
func (l *Learner) Book(kit, project string) (lessons.Book, error) {
	sessions := l.assistant.Sessions
	if err := sessions.RefreshSecrets(); err != nil {
		return lessons.Book{}, err
	}
	book, err := lessons.Load(l.registry(), kit, project)
	for _, pass := range book.Passes {
		for i, edit := range pass.Edits {
			pass.Edits[i].Old, pass.Edits[i].New = sessions.Redactor.Text(edit.Old), sessions.Redactor.Text(edit.New)
		}
	}
	return book, err
}

// See records that the user has had all of a pass's diff on screen. Launches carry its changes from then on.
func (l *Learner) See(kit, project string, number int) error {
	_, err := lessons.Change(l.registry(), kit, project, func(book *lessons.Book) error { return book.See(number) })
	return err
}

// Revert takes back a pass and keeps the later ones, or fails with a [*lessons.Conflict].
func (l *Learner) Revert(kit, project string, number int) error {
	_, err := lessons.Change(l.registry(), kit, project, func(book *lessons.Book) error { return book.Revert(number) })
	return err
}
