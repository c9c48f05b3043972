package library

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// check runs a property from a fixed seed, unless -rapid.seed gives another.
func check(t *testing.T, property func(*rapid.T)) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		must(t, flag.Set("rapid.seed", "1"))
	}
	rapid.Check(t, property)
}

func textOf(pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOf(rapid.SampledFrom(pieces)), func(drawn []string) string { return strings.Join(drawn, "") })
}

// awkwardText is sometimes blank, and is otherwise valid.
var awkwardText = textOf("a", " ", "\t", "\n", "\r\n", "\r", `"`, `\`, "</>&", "é", "\u2028", "\uFEFF", "😀", "{{a}}")

func TestASecretIsAssembledAsTextWouldBeAndOnlyAtTheSend(t *testing.T) {
	l := install(t)
	slots := textOf("{{a}}", "{{b}}", "{", "}", " ", "\n", "x", "[secret: a]")
	check(t, func(rt *rapid.T) {
		body, given := slots.Draw(rt, "body"), values{"a": "<hidden" + slots.Draw(rt, "a") + ">", "b": slots.Draw(rt, "b")}
		assemble := func(kind Kind, given values) Message {
			message, err := new(Snapshot).Assemble(Template{Body: body, Fields: []Field{{Name: "b"}, {Name: "a", Kind: kind}}}, given)
			must(rt, err)
			return message
		}
		message := assemble(KindSecret, given)
		wantEqual(rt, message.Text, assemble(KindText, values{"a": "[secret: a]", "b": given["b"]}).Text)
		text, _, err := l.Unseal(message)
		must(rt, err)
		wantEqual(rt, text.Reveal(), assemble(KindText, given).Text)
	})
}

// checkStore takes random steps, each of which keeps a model of the values by name, and compares the store with it.
func checkStore(t *testing.T, step func(*rapid.T, *Library, values), stored func(*rapid.T, *Library, *Snapshot) values) {
	check(t, func(rt *rapid.T) {
		l, model := install(t), values{}
		stopClock(l)
		for range rapid.IntRange(1, 6).Draw(rt, "steps") {
			step(rt, l, model)
			s := load(rt, l)
			wantEqual(rt, len(s.Notices), 0)
			wantEqual(rt, stored(rt, l, s), model)
		}
	})
}

func TestTemplatesHoldWhatWasAccepted(t *testing.T) {
	checkStore(t, func(rt *rapid.T, l *Library, model values) {
		id, body := rapid.SampledFrom([]string{"a", "b"}).Draw(rt, "id"), awkwardText.Draw(rt, "body")
		template, missing := load(rt, l).Find(id)
		if missing == nil && rapid.Bool().Draw(rt, "delete") {
			must(rt, l.MarkSent(id))
			must(rt, l.DeleteTemplate(template))
			delete(model, id)
			return
		}
		template.Name, template.Body = id, body
		wantEqual(rt, second(l.SaveTemplate(template)) != nil, isBlank(body))
		if !isBlank(body) {
			model[id] = lineEnds.Replace(body)
			if missing == nil {
				wantIs(rt, second(l.SaveTemplate(template)), ErrConflict)
			}
		}
	}, func(_ *rapid.T, _ *Library, s *Snapshot) values {
		bodies := values{}
		for _, template := range s.Templates {
			bodies[template.ID] = template.Body
		}
		return bodies
	})
}

func TestVariablesHoldWhatWasAccepted(t *testing.T) {
	checkStore(t, func(rt *rapid.T, l *Library, model values) {
		kind := rapid.SampledFrom([]Kind{KindText, KindSecret}).Draw(rt, "kind")
		edit, value := VariableEdit{Name: string(kind), Kind: kind}, "<"+string(kind)+awkwardText.Draw(rt, "value")+">"
		v, exists := load(rt, l).Variable(edit.Name)
		if exists {
			edit.Revision = &v.UpdatedAt
		}
		switch action := rapid.SampledFrom([]string{"set", "keep", "unset", "delete"}).Draw(rt, "action"); {
		case action == "delete" && exists:
			must(rt, second(l.SaveCollection(Collection{Name: v.ID, VariableIDs: []string{v.ID}})))
			must(rt, l.DeleteVariable(v))
			delete(model, edit.Name)
			return
		case action == "unset":
			edit.Unset, value = true, ""
		case action != "set":
			value = model[edit.Name]
		case kind == KindSecret:
			edit.Secret = secret(value)
		default:
			edit.Value = &value
		}
		must(rt, second(l.SaveVariable(edit)))
		model[edit.Name] = lineEnds.Replace(value)
	}, func(rt *rapid.T, l *Library, s *Snapshot) values {
		stored := values{}
		for _, v := range s.Variables {
			if stored[v.Name] = v.Value; v.Secret != nil {
				opened, err := l.OpenSecret(v.Name)
				must(rt, err)
				stored[v.Name] = opened.Reveal()
			}
		}
		return stored
	})
}

func seedFrom(f *testing.F, pattern string) {
	fixtures, err := filepath.Glob(pattern)
	must(f, err)
	for _, path := range fixtures {
		f.Add(read(f, path))
	}
}

// wantStable writes what was read, and wants to read it back without a fault and write the same bytes.
func wantStable[T templateFile | variableFile](t *testing.T, path string, file T, readBack func() (T, *FileError)) {
	content, err := canonical(nil, file)
	must(t, err)
	must(t, os.WriteFile(path, content, 0o600))
	file, fault := readBack()
	if fault != nil {
		t.Fatal(fault)
	}
	again, err := canonical(nil, file)
	must(t, err)
	wantEqual(t, string(again), string(content))
}

func FuzzTemplates(f *testing.F) {
	seedFrom(f, "testdata/templates-*/*.json")
	l := install(f)
	l.paths.Uploads = "/home/example/.agent-sessions/uploads"
	f.Fuzz(func(t *testing.T, content string) {
		write(t, l.paths.Templates, content)
		s := load(t, l)
		for _, template := range s.Templates {
			s.Preview(template, nil)
		}
		wantStable(t, l.paths.Templates, templateFile{Templates: s.Templates, Version: templatesVersion}, l.readTemplates)
	})
}

func FuzzVariables(f *testing.F) {
	seedFrom(f, "testdata/variables-*/*.json")
	l := install(f, "variables-v4-secret-file")
	f.Fuzz(func(t *testing.T, content string) {
		write(t, l.paths.Variables, content)
		secrets, _ := revealed(l)
		file, fault := l.readVariables()
		if fault != nil {
			return
		}
		if file.Version < variablesVersion {
			file.upgradeRecords()
		}
		file.Version = variablesVersion
		wantStable(t, l.paths.Variables, file, l.readVariables)
		after, _ := revealed(l)
		wantEqual(t, after, secrets)
	})
}
