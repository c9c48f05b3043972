package known_test

import (
	"testing"
	"testing/synctest"
	"time"

	"battlelab/redact"
	"battlelab/store"
	"battlelab/store/known"
	"battlelab/store/library"
	"battlelab/vault"
)

func TestWhatIsStoredNowhereIsMaskedForADay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		check := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		paths, err := store.Under(t.TempDir())
		check(err)
		lib, redactor := library.Open(paths), redact.New()
		secrets := known.New(lib, redactor)
		masks := func(want string) {
			t.Helper()
			_, err := secrets.Refresh()
			check(err)
			if got := redactor.Mask("first-value, second-value, typed-value"); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}

		edit := library.VariableEdit{Name: "token", Kind: library.KindSecret, Secret: new(vault.NewSecret("first-value"))}
		saved, err := lib.SaveVariable(edit)
		check(err)
		masks("[secret], second-value, typed-value")

		edit.Revision, edit.Secret = &saved.UpdatedAt, new(vault.NewSecret("second-value"))
		_, err = lib.SaveVariable(edit)
		check(err)
		masks("[secret], [secret], typed-value")
		secrets.Remember([]vault.Secret{vault.NewSecret("typed-value"), vault.NewSecret("second-value")})

		time.Sleep(23 * time.Hour) // on the test's own clock
		masks("[secret], [secret], [secret]")
		time.Sleep(2 * time.Hour)
		masks("first-value, [secret], typed-value")
	})
}

func TestAHeldValueStaysMaskedUntilItIsReleased(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		paths, err := store.Under(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		redactor := redact.New()
		secrets := known.New(library.Open(paths), redactor)
		secrets.Hold("session", []vault.Secret{vault.NewSecret("typed-value")})
		time.Sleep(48 * time.Hour) // on the test's own clock
		for _, want := range []string{"[secret]", "typed-value"} {
			if _, err := secrets.Refresh(); err != nil || redactor.Mask("typed-value") != want {
				t.Errorf("got %q (%v), want %q", redactor.Mask("typed-value"), err, want)
			}
			secrets.Release("session")
		}
	})
}
