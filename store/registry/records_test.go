package registry

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"battlelab/store/transcript"
)

type note struct {
	Text  string
	Count int
}

func TestRecordsAreKeptChangedErasedAndDeleted(t *testing.T) {
	r := open(t, t.TempDir())
	notes := RecordsOf[note](r, "note")
	holds := func(want ...note) {
		t.Helper()
		got, err := notes.All()
		must(t, err)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
	}
	holds()
	if _, err := os.Stat(r.path()); err == nil {
		t.Fatal("a read made the registry")
	}
	must(t, r.Save(record("one"), nil))
	must(t, errors.Join(notes.Of("one").Put("b", note{Text: "its own"}), notes.Put("a", note{Text: `say "hunter2"`}), RecordsOf[note](r, "other").Put("a", note{})))
	_, err := notes.Change("b", func(n *note) error { n.Count++; return nil })
	must(t, err)
	refusal := errors.New("no")
	if _, err := notes.Change("b", func(n *note) error { n.Count++; return refusal }); !errors.Is(err, refusal) {
		t.Fatal(err)
	}
	mask := strings.NewReplacer(`"hunter2"`, "[secret]").Replace
	must(t, r.Erase(t.Context(), Masks{Text: mask, Title: mask}))
	holds(note{"its own", 1}, note{Text: "say [secret]"})

	hold, err := r.Hold(Holder{Session: "one"})
	must(t, err)
	must(t, errors.Join(r.Delete(hold), hold.Close()))
	holds(note{Text: "say [secret]"})
	must(t, notes.Delete("a"))
	holds()
}

func TestARegistryOfEachEarlierVersionOpensWhole(t *testing.T) {
	all := migrations
	defer func() { migrations = all }()
	for version := 1; version < len(all); version++ {
		dir := t.TempDir()
		migrations = all[:version]
		old := Open(dir)
		// Today's Save also writes a record, which this table takes away with the connection.
		must(t, old.exec("CREATE TEMP TABLE records (kind, id, session, body)"))
		must(t, errors.Join(old.Save(record("one"), []Change{{Entry: transcript.Entry{Kind: transcript.KindUser, Text: "hello"}}}), old.Close()))

		migrations = all
		r := open(t, dir)
		found, err := r.Find("one")
		must(t, errors.Join(err, RecordsOf[note](r, "note").Put("a", note{})))
		if diff := cmp.Diff(record("one"), found) + cmp.Diff([]string{"hello"}, texts(t, r, "one")); diff != "" {
			t.Errorf("from version %d: %s", version, diff)
		}
	}
}
