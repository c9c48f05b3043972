package settings

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/config"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
	"battlelab/tui/widget/text"
)

type kits struct{ *roster }

func (kits) about() (noun, purpose string) {
	return "kit", "Standing instructions and tools, which a loadout equips."
}

func (k kits) names() (names []string, mistake error) {
	for _, kit := range k.kits {
		names = append(names, kit.Name)
	}
	return names, errors.Join(k.kitsMistake, k.settingsMistake)
}

// users lists the loadouts that equip a kit.
func (s stock) users(kit string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.loadouts)), func(name string) bool { return !slices.Contains(s.loadouts[name].Kits, kit) })
}

func (k kits) folder(name string) string {
	return k.sessions.Paths.Abbreviate(filepath.Join(k.sessions.Paths.Kits, name))
}

func (k kits) describe(name string) (note, detail string) {
	kit, _ := k.kit(name)
	if note = text.Count(len(k.users(name)), "loadout"); kit.SelfLearning {
		note += theme.Dot + "self-learning"
	}
	return note, facts([2]string{"Folder", k.folder(name)}, [2]string{"Used by", strings.Join(k.users(name), ", ")},
		[2]string{"Servers", strings.Join(slices.Sorted(maps.Keys(kit.MCP)), ", ")}, [2]string{"Variables", variables(kit.Env)},
	) + "\n\n" + cmp.Or(kit.Instructions, "It has no instructions.")
}

func (k kits) remove(name string) {
	paths, users := k.sessions.Paths, k.users(name)
	body, verb := "Its folder, "+k.folder(name)+", is deleted with all that is in it.", "Delete it"
	if len(users) > 0 {
		body, verb = "Used by: "+strings.Join(users, ", ")+".\n\n"+body, "Take it out of "+text.Count(len(users), "loadout")+" and delete it"
	}
	dialog.Ask(k.host, "Delete the kit "+name+"?", k.show(body), dialog.Answer{Label: "Keep it"}, dialog.Answer{Label: verb, Do: k.deleting(name, func() error {
		now := readStock(k.sessions)
		for _, user := range users {
			if l, found := now.loadouts[user]; found {
				l.Kits = slices.DeleteFunc(l.Kits, func(kit string) bool { return kit == name })
				if err := config.SaveLoadout(paths, user, l); err != nil {
					return err
				}
			}
		}
		return config.DeleteKit(paths, name)
	})})
}

func sameKit(a, b config.Kit) bool {
	return a.SelfLearning == b.SelfLearning && slices.Equal(a.Files, b.Files) && maps.Equal(a.Env, b.Env) && maps.EqualFunc(a.MCP, b.MCP, sameServer)
}

// instructions gives a field for each of a kit's files, or one for its first.
func (k kits) instructions(kit config.Kit) (fields []textField) {
	files := kit.Files
	if len(files) == 0 {
		files = []config.KitFile{{Name: "instructions.md"}}
	}
	for _, file := range files {
		field := k.newText("Instructions", k.line(file.Name), file.Text, editor.Options{Placeholder: "Markdown that the agent gets at each launch"})
		field.Rows = 12
		fields = append(fields, field)
	}
	return fields
}

func (k kits) edit(from string, isCopy bool) tea.Cmd {
	d := k.newDraft(titleOf("kit", from, isCopy), "the kit")
	stored, _ := k.kit(from)
	name, fields := k.nameField(from, isCopy)
	texts := k.instructions(stored)
	for _, field := range texts {
		fields = append(fields, field.Field)
	}
	learning := form.NewToggle("Learn lessons from its sessions, with the model of Settings > AI", stored.SelfLearning)
	env, servers := copyOf(stored.Env), copyOf(stored.MCP)
	fields = append(fields, &form.Field{Label: "Self-learning", Input: learning}, k.envField("Environment", "variable", env), k.serversField(servers))
	value := func() config.Kit {
		kit := config.Kit{Name: name.value(), Files: slices.Clone(stored.Files), SelfLearning: learning.On(), Env: env, MCP: servers}
		for i := range kit.Files {
			kit.Files[i].Text = texts[i].text()
		}
		if len(kit.Files) == 0 && texts[0].edited() {
			kit.Files = []config.KitFile{{Name: "instructions.md", Text: texts[0].value() + "\n"}}
		}
		return kit
	}
	d.fields = func() []*form.Field { return fields }
	d.changed = func() bool { return name.edited() || !sameKit(value(), stored) }
	d.submit = func() tea.Cmd {
		if d.refuses(name.Field, cmp.Or(config.CheckKitName(name.value()), k.exposed("", name))) {
			return nil
		}
		for _, field := range texts {
			if field.edited() && k.sessions.Redactor.Mask(field.text()) != field.text() {
				d.refuses(field.Field, errors.New("this holds a stored secret, and the file is plain text; give it as a variable that names that secret"))
				return nil
			}
		}
		kit := value()
		return d.store(name, func(force bool) error {
			now, err := config.LoadKit(k.sessions.Paths, kit.Name)
			switch missing := errors.Is(err, config.ErrNoKit); {
			case isCopy && !missing:
				return errTaken
			case err != nil && !missing:
				return err
			case !isCopy && !force && (missing || !sameKit(now, stored)):
				return errChanged
			}
			kit.Instructions = now.Instructions    // so that Files decide
			defer k.sessions.Registry().Announce() // the rail shows the Self-learning fold by the kits' switches
			return config.SaveKit(k.sessions.Paths, kit)
		}, false)
	}
	k.host.Open(d)
	return nil
}
