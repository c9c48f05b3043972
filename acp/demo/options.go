package demo

import (
	"cmp"
	"slices"

	sdk "github.com/coder/acp-go-sdk"
)

// An option is a setting of a session. Its first choice is the default.
type option struct {
	id       sdk.SessionConfigId
	name     string
	category sdk.SessionConfigOptionCategory
	choices  sdk.SessionConfigSelectOptionsUngrouped
}

const (
	modeAsk  = "default"
	modePlan = "plan"
	modeAuto = "auto"
)

var (
	modelOption = option{"model", "Model", sdk.SessionConfigOptionCategoryModel, sdk.SessionConfigSelectOptionsUngrouped{
		{Value: "scripted", Name: "Scripted", Description: new("Plays fixed scenes")},
		{Value: "scripted-mini", Name: "Scripted mini", Description: new("The same scenes at a lower pretend cost")},
	}}
	effortOption = option{"effort", "Effort", sdk.SessionConfigOptionCategoryThoughtLevel, sdk.SessionConfigSelectOptionsUngrouped{
		{Value: "medium", Name: "Medium"},
		{Value: "high", Name: "High"},
		{Value: "low", Name: "Low", Description: new("Shows no reasoning")},
	}}
	modeOption = option{"mode", "Mode", sdk.SessionConfigOptionCategoryMode, sdk.SessionConfigSelectOptionsUngrouped{
		{Value: modeAsk, Name: "Default", Description: new("Asks before each edit and command")},
		{Value: modePlan, Name: "Plan", Description: new("Reads and plans, and changes nothing")},
		{Value: modeAuto, Name: "Auto", Description: new("Acts without asking")},
	}}
	allOptions = []option{modelOption, effortOption, modeOption}
)

func (s *session) current(o option) sdk.SessionConfigValueId {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.chosen[o.id], o.choices[0].Value)
}

func (s *session) choose(id sdk.SessionConfigId, value sdk.SessionConfigValueId) error {
	i := slices.IndexFunc(allOptions, func(o option) bool { return o.id == id })
	if i < 0 {
		return invalid("the demo agent has no option %q", id)
	}
	if !slices.ContainsFunc(allOptions[i].choices, func(c sdk.SessionConfigSelectOption) bool { return c.Value == value }) {
		return invalid("the demo agent has no %s %q", id, value)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.chosen[id] = value
	return nil
}

func (s *session) options() []sdk.SessionConfigOption {
	var list []sdk.SessionConfigOption
	for _, o := range allOptions {
		list = append(list, sdk.SessionConfigOption{Select: &sdk.SessionConfigOptionSelect{
			Id: o.id, Name: o.name, Category: &o.category, CurrentValue: s.current(o),
			Options: sdk.SessionConfigSelectOptions{Ungrouped: &o.choices},
		}})
	}
	return list
}

// modes repeats the mode option in the protocol's older form.
func (s *session) modes() *sdk.SessionModeState {
	state := &sdk.SessionModeState{CurrentModeId: sdk.SessionModeId(s.current(modeOption))}
	for _, c := range modeOption.choices {
		mode := sdk.SessionMode{Id: sdk.SessionModeId(c.Value), Name: c.Name, Description: c.Description}
		state.AvailableModes = append(state.AvailableModes, mode)
	}
	return state
}
