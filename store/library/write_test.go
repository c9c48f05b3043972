package library

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"battlelab/store"
	"battlelab/vault"
)

func wantIs(t failer, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("error = %v, want %v", err, want)
	}
}

func wantRule(t *testing.T, err error, part Part, index int, says string) {
	t.Helper()
	wantError(t, err, says)
	if rule, ok := errors.AsType[*RuleError](err); !ok || rule.Part != part || rule.Index != index {
		t.Fatalf("error = %#v, want it at %s %d", err, part, index)
	}
}

func wantEqual[T any](t failer, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
}

// files has the content of every file in the home but the locks.
func files(t testing.TB, l *Library) map[string]string {
	t.Helper()
	found := map[string]string{}
	must(t, filepath.WalkDir(l.paths.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasSuffix(path, ".lock") {
			found[path] = read(t, path)
		}
		return err
	}))
	return found
}

// staysUnchanged fails the test if, at its end, any file differs from now.
func staysUnchanged(t *testing.T, l *Library) {
	before := files(t, l)
	t.Cleanup(func() { wantEqual(t, files(t, l), before) })
}

func wantPrivate(t *testing.T, path string) {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	if info.Mode().Perm()&0o077 != 0 {
		t.Errorf("%s has the mode %v", path, info.Mode())
	}
}

func stopClock(l *Library) {
	l.now = func() time.Time { return time.Date(2026, 1, 2, 3, 4, 5, 0, time.Local) }
}

func secret(value string) *vault.Secret { return new(vault.NewSecret(value)) }

func TestCurrentFixturesWriteBackByteForByte(t *testing.T) {
	for _, fixture := range []string{"variables-v4", "variables-v4-secret-file"} {
		l := install(t, "templates-v3", fixture)
		before := files(t, l)
		must(t, l.changeTemplates(func(*templateFile) error { return nil }))
		must(t, l.changeVariables(func(*variableFile) error { return nil }))
		wantEqual(t, files(t, l), before)
		wantPrivate(t, l.paths.Templates)
		wantPrivate(t, l.paths.Variables)
	}
}

func TestCanonicalTextAndTimes(t *testing.T) {
	content, err := canonical(nil, templateFile{Templates: []Template{{
		Body: "<a href=\"/\">&\\\t\n\x7fé\u2028😀", Stamps: Stamps{CreatedAt: 1 << 53, UpdatedAt: 1760000000.1234567}, LastUsedAt: new(Time(0)),
	}}})
	must(t, err)
	for _, want := range []string{
		`"body": "<a href=\"/\">&\\\t\n\u007f\u00e9\u2028\ud83d\ude00",`, `"tags": [],`,
		`"created_at": 9007199254740992.0,`, `"updated_at": 1760000000.1234567,`, `"last_used_at": 0.0,`,
	} {
		if !strings.Contains(string(content), want) {
			t.Errorf("%s is not in %s", want, content)
		}
	}
}

func TestNewerFilesRefuseEveryWrite(t *testing.T) {
	l := install(t, "templates-v3", "variables-v4")
	s := load(t, l)
	edit(t, l.paths.Templates, `"version": 3`, `"version": 4`)
	edit(t, l.paths.Variables, `"version": 4`, `"version": 5`)
	staysUnchanged(t, l)
	fresh := Template{Name: "a", Body: "a"}
	for _, err := range []error{
		second(l.SaveTemplate(fresh)), second(l.OverwriteTemplate(fresh)), second(l.DuplicateTemplate("stand-up")),
		l.DeleteTemplate(s.Templates[0]), l.MarkSent("stand-up"),
		second(l.SaveVariable(VariableEdit{Name: "a"})), l.DeleteVariable(s.Variables[0]), second(l.Migrate()),
		second(l.SaveCollection(Collection{Name: "a"})), l.DeleteCollection(s.Collections[0]),
		load(t, l).TemplatesWritable(), load(t, l).VariablesWritable(), load(t, l).CheckTemplate(fresh),
	} {
		wantError(t, err, "from a newer program")
	}
}

func second[T any](_ T, err error) error { return err }

func TestLocksAreTakenOutermostFirst(t *testing.T) {
	l := install(t)
	authorization, secrets := filepath.Join(l.paths.SharedLocks, "authorization.lock"), filepath.Join(l.paths.SharedLocks, "secrets.lock")
	held := func() []string {
		return slices.DeleteFunc([]string{authorization, l.paths.Templates + ".lock", l.paths.Variables + ".lock", secrets}, func(path string) bool {
			lock, err := store.Lock(path, 10*time.Millisecond)
			return err == nil && lock.Close() == nil
		})
	}
	must(t, l.changeTemplates(func(*templateFile) error {
		wantEqual(t, held(), []string{authorization, l.paths.Templates + ".lock"})
		return nil
	}))
	must(t, l.changeVariables(func(*variableFile) error {
		wantEqual(t, held(), []string{authorization, l.paths.Variables + ".lock"})
		return nil
	}))

	lock, err := store.Lock(secrets, store.Forever)
	must(t, err)
	defer lock.Close()
	staysUnchanged(t, l)
	wantIs(t, second(l.SaveVariable(VariableEdit{Name: "a"})), store.ErrBusy)
	wantEqual(t, held(), []string{secrets})
}

func TestTwentyProcessesLoseNothing(t *testing.T) {
	const writers = 20
	if name := os.Getenv("LIBRARY_WRITER"); name != "" {
		paths, err := store.Locate(os.Getenv)
		must(t, err)
		l := Open(paths)
		_, _ = os.Stdin.Read(make([]byte, 1))
		must(t, second(l.SaveVariable(VariableEdit{Name: name, Kind: KindSecret, Secret: secret("secret of " + name)})))
		must(t, second(l.SaveTemplate(Template{Name: "Same name", Body: name})))
		must(t, l.MarkSent("stand-up"))
		return
	}
	l := install(t, "templates-v1", "variables-v1")
	before, err := load(t, l).Find("stand-up")
	must(t, err)
	// Every writer waits for the end of its input, so that all start together.
	gate, open, err := os.Pipe()
	must(t, err)
	defer gate.Close()
	done := make(chan error)
	for i := range writers {
		writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env = []string{"HOME=" + l.paths.Home, fmt.Sprint("LIBRARY_WRITER=writer_", i)}
		writer.Stdin, writer.Stdout, writer.Stderr = gate, t.Output(), t.Output()
		must(t, writer.Start())
		go func() { done <- writer.Wait() }()
	}
	must(t, open.Close())
	for range writers {
		err = errors.Join(err, <-done)
	}
	must(t, err)

	s := load(t, l)
	after, err := s.Find("stand-up")
	must(t, err)
	secrets, err := l.Secrets()
	must(t, err)
	wantEqual(t, []int{len(s.Search("writer_")), len(s.Variables), len(secrets), after.UsedCount - before.UsedCount, len(s.Notices)}, []int{writers, writers + 2, writers, writers, 0})
	// The two stores, one key and one backup.
	wantEqual(t, len(files(t, l)), 4)
}
