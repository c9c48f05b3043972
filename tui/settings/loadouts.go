package settings

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/store/config"
	"battlelab/tui/loadout"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/form"
)

type loadouts struct{ *roster }

func (loadouts) about() (noun, purpose string) {
	return "loadout", "Named ways to launch: a harness with a model, a mode, variables and kits."
}

func (l loadouts) names() ([]string, error) {
	return slices.Sorted(maps.Keys(l.loadouts)), l.settingsMistake
}

func (l loadouts) describe(name string) (note, detail string) {
	stored := l.loadouts[name]
	h, unknown := l.sessions.Catalog.Find(stored.Harness)
	route, choices := "ACP", loadout.Choices(session.SpecOf(name, stored))
	if stored.Terminal || len(h.ACP) == 0 {
		route = "terminal"
	}
	var equipped []string
	for _, kit := range stored.Kits {
		if _, found := l.kit(kit); !found {
			kit += " (" + kitGone + ")"
		}
		equipped = append(equipped, kit)
	}
	var delegation string
	if stored.Delegation {
		delegation = "the agent may ask to delegate and spawn"
	}
	if note = h.Name; unknown != nil {
		h.Name = unknown.Error()
	}
	if choices != "" {
		note += theme.Dot + choices
	}
	return note, facts([2]string{"Harness", h.Name}, [2]string{"Route", route}, [2]string{"Applies", cmp.Or(choices, "the harness's defaults")},
		[2]string{"Kits", strings.Join(equipped, ", ")}, [2]string{"Variables", variables(stored.Env)}, [2]string{"Tools", delegation})
}

const kitGone = "missing or unreadable"

func (l loadouts) remove(name string) {
	dialog.Ask(l.host, "Delete the loadout "+name+"?", "Its kits stay, and so do the sessions that were launched on it.", dialog.Answer{Label: "Keep it"},
		dialog.Answer{Label: "Delete it", Do: l.deleting(name, func() error { return config.DeleteLoadout(l.sessions.Paths, name) })})
}

func sameLoadout(a, b config.Loadout) bool {
	return a.Harness == b.Harness && a.Terminal == b.Terminal && a.Model == b.Model && a.Effort == b.Effort && a.Mode == b.Mode &&
		slices.Equal(a.Kits, b.Kits) && maps.Equal(a.Env, b.Env) && a.Delegation == b.Delegation
}

// kitsField lists the equipped kits first, since their order is that of their instructions.
func (l loadouts) kitsField(equipped []string) (field *form.Field, ticked func() []string) {
	names, _ := kits(l).names()
	names = slices.Concat(equipped, slices.DeleteFunc(names, func(name string) bool { return slices.Contains(equipped, name) }))
	var options []form.Option
	var on []int
	for i, name := range names {
		options = append(options, form.Option{Label: l.show(name)})
		if _, found := l.kit(name); !found {
			options[i].Note = kitGone
		}
		if i < len(equipped) {
			on = append(on, i)
		}
	}
	checklist := form.NewChecklist(options, on...)
	if field = (&form.Field{Label: "Kits", Input: checklist}); len(names) == 0 {
		field.Input, field.Help = nil, "There is none yet. Add one in Settings > Kits."
	}
	return field, func() (chosen []string) {
		for _, i := range checklist.Ticked() {
			chosen = append(chosen, names[i])
		}
		return chosen
	}
}

func (l loadouts) edit(from string, isCopy bool) tea.Cmd {
	if l.settingsMistake != nil {
		l.host.Notify("Mend the file first.")
		return nil
	}
	d, stored := l.newDraft(titleOf("loadout", from, isCopy), "the loadout"), l.loadouts[from]
	if from == "" {
		stored.Harness = l.usualHarness()
	}
	name, first := l.nameField(from, isCopy)
	chosen := stored
	chosen.Env = copyOf(stored.Env)
	offers := newOffers(l.roster, &chosen)
	route := form.NewChoice(form.Labels("ACP", "terminal"), 0)
	if stored.Terminal {
		route.Select(1)
	}
	kitsField, ticked := l.kitsField(stored.Kits)
	routeField, envField := &form.Field{Label: "Route", Input: route}, l.envField("Environment", "variable", chosen.Env)
	delegation := form.NewToggle("The agent may delegate and spawn, each time with your approval", stored.Delegation)
	delegationField := &form.Field{Label: "Delegation", Input: delegation}
	value := func() config.Loadout {
		chosen.Terminal, chosen.Kits, chosen.Delegation = route.Selected() == 1, ticked(), delegation.On()
		return chosen
	}
	d.closed = offers.cancel
	d.fields = func() []*form.Field {
		return slices.Concat(first, []*form.Field{offers.harnessField, routeField}, offers.fields(), []*form.Field{kitsField, envField, delegationField})
	}
	d.changed = func() bool { return name.edited() || !sameLoadout(value(), stored) }
	d.submit = func() tea.Cmd {
		switch h := offers.harness(); {
		case name.value() == "":
			d.refuses(name.Field, errors.New("a loadout needs a name"))
		case d.refuses(name.Field, l.exposed("", name)):
		case value().Terminal && len(h.Terminal) == 0:
			d.refuses(routeField, errors.New(h.Name+" has no terminal route"))
		default:
			return d.store(name, l.saving(name.value(), value(), stored, isCopy), false)
		}
		return nil
	}
	asking := offers.ask()
	l.host.Open(d)
	return asking
}

func (l loadouts) saving(name string, edited, opened config.Loadout, isNew bool) func(force bool) error {
	return func(force bool) error {
		settings, err := config.Load(l.sessions.Paths.Settings)
		switch now, found := settings.Loadout[name]; {
		case err != nil:
			return err
		case isNew && found:
			return errTaken
		case !isNew && !force && !sameLoadout(now, opened):
			return errChanged
		}
		return config.SaveLoadout(l.sessions.Paths, name, edited)
	}
}

// usualHarness is the first agent that is installed, or else the first of all.
func (l loadouts) usualHarness() string {
	catalog := l.sessions.Catalog
	return catalog[max(slices.IndexFunc(catalog, func(h harness.Harness) bool { return h.ID != harness.Shell && l.installed[h.ID] }), 0)].ID
}
