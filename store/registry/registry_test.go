package registry

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"battlelab/store/transcript"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fails(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want an error with %q", err, words)
	}
}

func open(t *testing.T, dir string) *Registry {
	r := Open(dir)
	t.Cleanup(func() { must(t, r.Close()) })
	return r
}

func run(t *testing.T, r *Registry, statement string) {
	t.Helper()
	must(t, r.use(func(db *sql.DB) error {
		_, err := db.Exec(statement)
		return err
	}))
}

func record(id string) Session {
	return Session{ID: id, Workspace: Workspace{Dir: "/shop", Harness: "claude", Project: "/shop"}}
}

func TestASessionAndItsEntriesComeBackAsSaved(t *testing.T) {
	r := open(t, filepath.Join(t.TempDir(), "odd ?#%20 name"))
	s := record("abc")
	s.Title, s.Created, s.Active, s.Details = "Fix", time.UnixMilli(1), time.UnixMilli(2), Details{Mode: "plan", Prompted: true}
	entries := []transcript.Entry{
		{Seq: 0, Kind: transcript.KindAgent, At: time.Unix(5, 0), Text: "grows"},
		{Seq: 1, Kind: transcript.KindTool, Text: "replaced", Tool: &transcript.Tool{ID: "t", ExitCode: new(0), Diffs: []transcript.Diff{{Path: "a", New: "é"}}}},
		{Seq: 2, Kind: transcript.KindTurnEnd, End: &transcript.TurnEnd{Reason: transcript.StopDone, Took: time.Second}},
	}
	must(t, r.Save(s, []Change{{Entry: entries[0]}, {Entry: entries[1]}, {Entry: entries[2]}}))
	entries[0].Text, entries[1].Text = "grows longer", "new"
	must(t, r.Save(s, []Change{{Entry: entries[0], Stored: len("grows")}, {Entry: entries[1]}}))

	found, err := r.Find("a")
	must(t, err)
	got, err := r.Transcript("abc")
	must(t, err)
	if diff := cmp.Diff(s, found) + cmp.Diff(entries, got); diff != "" {
		t.Fatal(diff)
	}

	run(t, r, "DELETE FROM entries WHERE seq = 1")
	_, err = r.Transcript("abc")
	fails(t, err, "entries are missing")
}

func TestFindTakesOnlyAUniquePrefix(t *testing.T) {
	r := open(t, t.TempDir())
	must(t, errors.Join(r.Save(record("abc"), nil), r.Save(record("abd"), nil)))
	for prefix, words := range map[string]string{"ab": "several", "b": "no session", "": "no session", "a%": "no session"} {
		_, err := r.Find(prefix)
		fails(t, err, words)
	}
}

func TestARegistryFromANewerVersionIsRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	newer := Open(dir)
	run(t, newer, "PRAGMA user_version = 99")
	must(t, newer.Close())
	before, err := os.ReadFile(newer.path())
	must(t, err)

	fails(t, open(t, dir).Save(record("abc"), nil), "update battlelab")
	after, err := os.ReadFile(newer.path())
	must(t, err)
	if !bytes.Equal(before, after) {
		t.Fatal("the file was changed")
	}
}

func TestOnlyTheOwnerCanReadTheFiles(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	r := open(t, dir)
	must(t, r.Save(record("abc"), nil))
	hold, err := r.Hold(Holder{Session: "abc"})
	must(t, err)
	defer hold.Close()
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is %v", path, info.Mode())
		}
		return err
	}))
}

func TestWritersThatStartTogetherLoseNothing(t *testing.T) {
	const writers, saves = 12, 10
	dir := t.TempDir()
	var all sync.WaitGroup
	for w := range writers {
		r := open(t, dir)
		all.Go(func() {
			for seq := range saves {
				if err := r.Save(record(fmt.Sprint("s", w)), []Change{{Entry: transcript.Entry{Seq: seq, Text: "x"}}}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	all.Wait()
	r := open(t, dir)
	for w := range writers {
		if entries, err := r.Transcript(fmt.Sprint("s", w)); err != nil || len(entries) != saves {
			t.Errorf("writer %d has %d entries: %v", w, len(entries), err)
		}
	}
}

func TestASessionHasOneHolderAtATime(t *testing.T) {
	dir := t.TempDir()
	first, err := Open(dir).Hold(Holder{Session: "abc"})
	must(t, err)
	if _, err := Open(dir).Hold(Holder{Session: "abc"}); !errors.Is(err, ErrHeld) {
		t.Fatalf("a second holder got %v", err)
	}
	must(t, first.Close())
	second, err := Open(dir).Hold(Holder{Session: "abc"})
	must(t, err)
	must(t, second.Close())
}

func TestADamagedRegistrySaysWhatToDo(t *testing.T) {
	r := Open(t.TempDir())
	if err := os.WriteFile(r.path(), []byte(strings.Repeat("not a database. ", 100)), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := r.Sessions(); err == nil || !strings.Contains(err.Error(), "move the file away") {
		t.Errorf("got %v", err)
	}
}
