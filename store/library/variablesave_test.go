package library

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/vault"
)

func variable(t testing.TB, l *Library, name string) Variable {
	t.Helper()
	v, ok := load(t, l).Variable(name)
	if !ok {
		t.Fatalf("there is no variable %s", name)
	}
	return v
}

// change saves an edit over the current revision.
func change(t testing.TB, l *Library, edit VariableEdit) error {
	t.Helper()
	edit.Revision = new(variable(t, l, edit.Name).UpdatedAt)
	return second(l.SaveVariable(edit))
}

func TestUpgradeKeepsEveryRecordAndAnExactBackup(t *testing.T) {
	for fixture, sum := range map[string]string{
		"variables-v1": "ae1007d0ccd2ffd8d71583c929364ff1b6e071247b491af3e2b145146a003072",
		"variables-v2": "96cb531c15b24383aa3c8fc9bf28f0d14fd84f38d4c474a2fda76127fd556bf1",
		"variables-v3": "f3081c67b9af284e30a676e180a564ca26bc3bc0b0761d8237b30e92bf08c164",
	} {
		l := install(t, fixture)
		content, before := read(t, l.paths.Variables), load(t, l)
		secrets, _ := revealed(l)
		wantRule(t, second(l.SaveVariable(VariableEdit{Name: "Bad"})), PartName, 0, "the name must be")
		wantEqual(t, load(t, l).NeedsUpgrade(), true)

		backup, err := l.Migrate()
		must(t, err)
		wantEqual(t, backup, l.paths.Variables+".pre-v4-"+sum)
		wantEqual(t, read(t, backup), content)
		wantPrivate(t, backup)
		after := load(t, l)
		for i, v := range after.Variables {
			before.Variables[i].ID = v.ID
			if sealed := before.Variables[i].Secret; fixture == "variables-v2" && sealed != nil {
				sealed.Binding = vault.Legacy
			}
		}
		wantEqual(t, after.Variables, before.Variables)
		opened, _ := revealed(l)
		wantEqual(t, opened, secrets)

		staysUnchanged(t, l)
		if again, err := l.Migrate(); again != "" || err != nil || after.NeedsUpgrade() {
			t.Errorf("a second migration gave %q, %v", again, err)
		}
	}
}

func TestStoresThatRefuseWrites(t *testing.T) {
	backup := func(l *Library) string { return l.backupPath([]byte(read(t, l.paths.Variables))) }
	for says, spoil := range map[string]func(*Library){
		"is damaged":     func(l *Library) { edit(t, l.paths.Variables, `"staging.example.test"`, `7`) },
		"read-only":      func(l *Library) { edit(t, l.paths.Variables, `"version"`, `"later": 1, "version"`) },
		"not the backup": func(l *Library) { write(t, backup(l), "other") },
		"symbolic link": func(l *Library) {
			must(t, os.Rename(l.paths.Variables, l.paths.Variables+".real"))
			must(t, os.Symlink(l.paths.Variables+".real", l.paths.Variables))
		},
	} {
		l := install(t, "variables-v3")
		spoil(l)
		staysUnchanged(t, l)
		wantError(t, second(l.Migrate()), says)
		wantError(t, second(l.SaveVariable(VariableEdit{Name: "a"})), says)
	}

	interrupted := install(t, "variables-v3")
	must(t, os.Link(interrupted.paths.Variables, backup(interrupted)))
	must(t, second(interrupted.SaveVariable(VariableEdit{Name: "a"})))
}

func TestARefusedVariableSaysWhere(t *testing.T) {
	l := install(t, "variables-v4")
	staysUnchanged(t, l)
	const stored = "example-deploy-token"
	for _, tc := range []struct {
		edit VariableEdit
		part Part
		says string
	}{
		{VariableEdit{Name: "test_cmd"}, PartName, "exists already"},
		{VariableEdit{Name: "a", Kind: KindSecretFile}, PartKind, "only the web app"},
		{VariableEdit{Name: "a", Value: new(" ")}, PartValue, "blank"},
		{VariableEdit{Name: "a", Value: new(strings.Repeat("é", MaxValue+1))}, PartValue, "limit of 2000"},
		{VariableEdit{Name: "a", Value: new("x"), Unset: true}, PartValue, "both set and unset"},
		{VariableEdit{Name: "a", Value: new("x"), Definition: Definition{Type: TypeInt}}, PartValue, "whole number"},
		{VariableEdit{Name: "a", Secret: secret("long enough")}, PartValue, "cannot hold a secret"},
		{VariableEdit{Name: "a", Kind: KindSecret, Value: new("long enough")}, PartValue, "plain value"},
		{VariableEdit{Name: "a", Kind: KindSecret, Secret: secret("ééééééé")}, PartValue, "at least 8"},
		{VariableEdit{Name: "a", Kind: KindSecret, Secret: secret("long enough\n")}, PartValue, "white space"},
		{VariableEdit{Name: "a", Kind: KindSecret, Secret: secret("long enough"), Definition: Definition{Pattern: "^[0-9]+$"}}, PartValue, "must match"},
		{VariableEdit{Name: "a", Definition: Definition{Type: TypeEnum, Choices: []string{}}}, PartChoices, "needs choices"},
		{VariableEdit{Name: "a", Definition: Definition{Type: TypeBool, Default: &Literal{Text: "yes"}}}, PartDefault, "does not fit"},
		{VariableEdit{Name: "a", Value: new("x " + stored)}, PartValue, "stored secret"},
		{VariableEdit{Name: "a", Definition: Definition{Label: stored}}, PartLabel, "stored secret"},
		{VariableEdit{Name: "a", Definition: Definition{Example: &Literal{Text: stored}}}, PartExample, "stored secret"},
		{VariableEdit{Name: "a", Kind: KindSecret, Secret: secret("its own value"), Definition: Definition{Help: "is its own value"}}, PartHelp, "stored secret"},
		{VariableEdit{Name: "its_own_name", Kind: KindSecret, Secret: secret("its_own_name")}, PartName, "stored secret"},
	} {
		wantRule(t, second(l.SaveVariable(tc.edit)), tc.part, 0, tc.says)
	}
	wantRule(t, change(t, l, VariableEdit{Name: "test_cmd", Kind: KindSecret}), PartKind, 0, "never changes")
	wantRule(t, change(t, l, VariableEdit{Name: "test_cmd", Definition: Definition{Type: TypeURL}}), PartValue, 0, "URL")
	wantRule(t, second(l.SaveCollection(Collection{Name: stored})), PartName, 0, "stored secret")
}

func TestTheLifeOfASecret(t *testing.T) {
	l := install(t)
	wantValue := func(want string) {
		t.Helper()
		got, err := l.OpenSecret("token")
		must(t, err)
		wantEqual(t, got.Reveal(), want)
		for path, content := range files(t, l) {
			wantPrivate(t, path)
			wantEqual(t, strings.Contains(content, want), false)
		}
	}
	wantError(t, second(l.SaveVariable(VariableEdit{Name: "token", Kind: KindSecret, Secret: secret("short")})), "too short")
	wantEqual(t, len(files(t, l)), 0)
	first, err := l.SaveVariable(VariableEdit{Name: "token", Kind: KindSecret, Secret: secret("first value")})
	must(t, err)
	must(t, change(t, l, VariableEdit{Name: "token", Definition: Definition{Label: "Token"}}))
	wantValue("first value")
	wantIs(t, second(l.SaveVariable(VariableEdit{Name: "token", Revision: &first.UpdatedAt})), ErrConflict)
	wantIs(t, l.DeleteVariable(first), ErrConflict)
	wantRule(t, change(t, l, VariableEdit{Name: "token", Definition: Definition{Required: true}}), PartValue, 0, "entered again")

	must(t, os.Remove(l.paths.Key))
	wantEqual(t, load(t, l).NeedsReentry(first), true)
	must(t, change(t, l, VariableEdit{Name: "token", Secret: secret("second value")}))
	wantEqual(t, load(t, l).NeedsReentry(first), false)
	wantValue("second value")

	write(t, l.paths.Key, "cut")
	wantError(t, change(t, l, VariableEdit{Name: "token", Secret: secret("third value")}), "cannot use the key file")
	must(t, change(t, l, VariableEdit{Name: "token", Unset: true}))
	wantIs(t, second(l.OpenSecret("token")), ErrUnsetVariable)
	wantEqual(t, variable(t, l, "token").Definition.Label, "Token")

	must(t, l.DeleteVariable(variable(t, l, "token")))
	wantIs(t, l.DeleteVariable(first), ErrGone)
	file, _ := l.readVariables()
	wantEqual(t, file.Identities, []Identity{first.Identity})
}

func TestAVariableInUse(t *testing.T) {
	l := install(t, "templates-v3", "variables-v4")
	for name, users := range map[string][]string{
		"test_cmd":    {`template "Smoke test"`},
		"db_password": {`project "shop"`},
	} {
		for _, err := range []error{l.DeleteVariable(variable(t, l, name)), change(t, l, VariableEdit{Name: name, Definition: Definition{Required: true}})} {
			inUse, ok := errors.AsType[*InUseError](err)
			if !ok {
				t.Fatalf("%s: error = %v", name, err)
			}
			wantEqual(t, inUse.Users(), users)
		}
		must(t, change(t, l, VariableEdit{Name: name, Definition: Definition{Label: "New", Help: "New", Choices: []string{}}, Unset: true}))
	}
	wantEqual(t, len(load(t, l).Notices), 0)

	write(t, l.paths.Templates, "{")
	wantError(t, l.DeleteVariable(variable(t, l, "ticket")), "until its users are known")
	must(t, change(t, l, VariableEdit{Name: "ticket", Value: new("SHOP-1")}))
}

func TestJournalsThatUseAVariable(t *testing.T) {
	const ref, used = `{"ticket": {"name": "ticket", "ref": "global"}}`, `the deployment in project "shop"`
	for content, says := range map[string]string{
		`{"state": "active", "prior_bindings": ` + ref + `}`:                           used,
		`{"state": "active", "owned_bindings": ` + ref + `}`:                           used,
		`{"state": "removed", "binding_operation": {"after": ` + ref + `}}`:            used,
		`{"state": "removed", "other_operation": {}, "prior_bindings": ` + ref + `}`:   used,
		`{"state": "removed", "prior_bindings": ` + ref + `}`:                          "",
		`{"prior_bindings": {"ticket": null}, "owned_bindings": {"ticket": {"a": 1}}}`: "",
		`{`: "state.json is damaged",
	} {
		l := install(t, "variables-v4")
		write(t, filepath.Join(l.paths.Playbooks, ".deployments", "shop", "state.json"), content)
		write(t, filepath.Join(l.paths.Playbooks, ".deployments", "stray"), "")
		wantError(t, l.DeleteVariable(variable(t, l, "ticket")), says)
	}
}

func TestASecretFileSurvivesUntilItIsDeleted(t *testing.T) {
	l := install(t, "variables-v4-secret-file")
	before := variable(t, l, "signing_key")
	must(t, change(t, l, VariableEdit{Name: before.Name, Definition: Definition{Label: "New"}}))
	wantRule(t, change(t, l, VariableEdit{Name: before.Name, Unset: true}), PartValue, 0, "only the web app")
	after := variable(t, l, before.Name)
	before.Definition.Label, before.UpdatedAt = "New", after.UpdatedAt
	wantEqual(t, after, before)
	wantEqual(t, load(t, l).NeedsReentry(after), false)
	must(t, l.DeleteVariable(after))
	wantEqual(t, len(files(t, l)), 2)
}

func TestManyVariablesInOneWriteStopAtTheLimit(t *testing.T) {
	l := install(t)
	edits := []VariableEdit{{Name: "leak", Value: new("x=a later secret")}, {Name: "token", Kind: KindSecret, Secret: secret("a later secret")}}
	for i := range MaxVariables {
		edits = append(edits, VariableEdit{Name: fmt.Sprint("v", i), Definition: Definition{Type: TypeInt, Default: &Literal{Text: "1"}}})
	}
	results, err := l.SaveVariables(edits)
	must(t, err)
	wantIs(t, results[0].Err, ErrShowsSecret)
	wantIs(t, results[len(edits)-1].Err, ErrFull)
	wantEqual(t, len(load(t, l).Globals()), MaxVariables)
}

func TestCollections(t *testing.T) {
	l := install(t, "variables-v4")
	ticket, staging := variable(t, l, "ticket"), load(t, l).Collections[0]
	wantRule(t, second(l.SaveCollection(Collection{Name: "STAGING"})), PartName, 0, "exists already")
	wantRule(t, second(l.SaveCollection(Collection{Name: "a", VariableIDs: []string{ticket.ID, newID()}})), PartMembers, 1, "not a global variable")
	all, err := l.SaveCollection(Collection{Name: " all ", VariableIDs: append([]string{ticket.ID}, staging.VariableIDs...)})
	must(t, err)
	wantEqual(t, load(t, l).Collections, []Collection{all, staging})

	must(t, l.DeleteVariable(ticket))
	wantIs(t, second(l.SaveCollection(all)), ErrConflict)
	all = load(t, l).Collections[0]
	wantEqual(t, all.VariableIDs, staging.VariableIDs)
	all.Name = "ALL"
	all, err = l.SaveCollection(all)
	must(t, err)
	must(t, l.DeleteCollection(all))
	wantIs(t, l.DeleteCollection(all), ErrGone)
	wantEqual(t, len(load(t, l).Variables), 12)

	old := install(t, "variables-v1")
	wantError(t, second(old.SaveCollection(Collection{Name: "a", VariableIDs: []string{""}})), "battlelab var migrate")
}
