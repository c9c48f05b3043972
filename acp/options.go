package acp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	sdk "github.com/coder/acp-go-sdk"

	"battlelab/store/transcript"
)

// setter is the request that changes an option.
type setter int

const (
	bySelect setter = iota
	byBoolean
	byMode
	byModel
)

type setting struct {
	transcript.Option
	by setter
}

// settings joins config options with the older modes and models, which some harnesses have instead.
type settings []setting

// opened is the answer to session/new, session/load and session/options. The SDK has dropped models.
type opened struct {
	SessionID     string                `json:"sessionId"`
	ConfigOptions configOptions         `json:"configOptions"`
	Modes         *sdk.SessionModeState `json:"modes"`
	Models        *struct {
		Current   string `json:"currentModelId"`
		Available []struct {
			ID          string `json:"modelId"`
			Name        string `json:"name"`
			Description string `json:"description"`
		} `json:"availableModels"`
	} `json:"models"`
}

// configOptions decodes as the SDK's responses do, skipping options of a type that is not known.
type configOptions []sdk.SessionConfigOption

func (o *configOptions) UnmarshalJSON(data []byte) error {
	for _, raw := range Peek[[]json.RawMessage](data) {
		*o = append(*o, Peek[sdk.SessionConfigOption](raw))
	}
	return nil
}

func (o opened) settings() settings {
	var all settings
	if o.Models != nil {
		model := transcript.Option{ID: "model", Name: "Model", Category: transcript.Model, Value: o.Models.Current}
		for _, m := range o.Models.Available {
			model.Choices = append(model.Choices, transcript.Choice{Value: m.ID, Name: m.Name, Description: m.Description})
		}
		all = append(all, setting{model, byModel})
	}
	if o.Modes != nil {
		mode := transcript.Option{ID: "mode", Name: "Mode", Category: transcript.Mode, Value: string(o.Modes.CurrentModeId)}
		for _, m := range o.Modes.AvailableModes {
			mode.Choices = append(mode.Choices, transcript.Choice{Value: string(m.Id), Name: m.Name, Description: value(m.Description)})
		}
		all = append(all, setting{mode, byMode})
	}
	all.replace(o.ConfigOptions)
	return all
}

// replace takes a new list of config options. An older setting stays unless one of them covers its category.
func (s *settings) replace(options []sdk.SessionConfigOption) {
	var all settings
	for _, option := range options {
		if pick := option.Select; pick != nil {
			all = append(all, setting{transcript.Option{
				ID: string(pick.Id), Name: pick.Name, Category: categoryOf(pick),
				Value: string(pick.CurrentValue), Choices: choices(pick.Options),
			}, bySelect})
		} else if flag := option.Boolean; flag != nil {
			all = append(all, setting{transcript.Option{
				ID: string(flag.Id), Name: flag.Name, Category: transcript.Category(value(flag.Category)),
				Value:   strconv.FormatBool(flag.CurrentValue),
				Choices: []transcript.Choice{{Value: "false", Name: "Off"}, {Value: "true", Name: "On"}},
			}, byBoolean})
		}
	}
	for _, old := range *s {
		covered := slices.ContainsFunc(all, func(other setting) bool { return other.Category == old.Category })
		if (old.by == byMode || old.by == byModel) && !covered {
			all = append(all, old)
		}
	}
	*s = all
}

// categoryOf goes by the id where a harness leaves the category out, or a mode could not be put back.
func categoryOf(option *sdk.SessionConfigOptionSelect) transcript.Category {
	if byID := transcript.Category(option.Id); option.Category == nil && (byID == transcript.Mode || byID == transcript.Model) {
		return byID
	}
	return transcript.Category(value(option.Category))
}

func (s settings) chooseMode(chosen string) {
	if mode, ok := s.options().Find(transcript.Mode); ok {
		s.choose(mode.ID, chosen)
	}
}

func choices(options sdk.SessionConfigSelectOptions) []transcript.Choice {
	flat := value(options.Ungrouped)
	for _, group := range value(options.Grouped) {
		flat = append(flat, group.Options...)
	}
	var list []transcript.Choice
	for _, option := range flat {
		list = append(list, transcript.Choice{Value: string(option.Value), Name: option.Name, Description: value(option.Description)})
	}
	return list
}

func (s settings) index(id string) int {
	return slices.IndexFunc(s, func(one setting) bool { return one.ID == id })
}

func (s settings) choose(id, chosen string) {
	if i := s.index(id); i >= 0 {
		s[i].Value = chosen
	}
}

// options lists the settings. Each one's value is among its choices, even where the harness left it out.
func (s settings) options() transcript.Options {
	var list transcript.Options
	for _, one := range s {
		if _, listed := one.Lookup(one.Value); !listed {
			one.Choices = append([]transcript.Choice{{Value: one.Value, Name: one.Value}}, one.Choices...)
		}
		list = append(list, one.Option)
	}
	return list
}

// change edits the settings and returns the event that announces them.
func (c *Client) change(edit func(*settings)) transcript.Options {
	c.mu.Lock()
	defer c.mu.Unlock()
	edit(&c.settings)
	return c.settings.options()
}

// SetOption changes one of the conversation's options. The new list arrives as an event before it returns.
// An answer that leaves the harness in another mode than the one asked for is an error.
func (c *Client) SetOption(ctx context.Context, option transcript.Option, chosen string) error {
	var after transcript.Options
	err := c.requestOption(ctx, option, chosen, func(answer opened) {
		after = c.change(func(s *settings) {
			if answer.ConfigOptions == nil {
				s.choose(option.ID, chosen)
			} else {
				s.replace(answer.ConfigOptions)
			}
		})
		c.config.Handle("", after)
	})
	if err != nil {
		return err
	}
	if mode, _ := after.Find(transcript.Mode); mode.ID == option.ID && mode.Value != chosen {
		return fmt.Errorf("the harness is in %s", mode.Value)
	}
	return nil
}

func (c *Client) requestOption(ctx context.Context, option transcript.Option, chosen string, announce func(opened)) error {
	c.mu.Lock()
	session, by := sdk.SessionId(c.conversation), bySelect
	if i := c.settings.index(option.ID); i >= 0 {
		by = c.settings[i].by
	}
	c.mu.Unlock()

	var change sdk.SetSessionConfigOptionRequest
	switch id := sdk.SessionConfigId(option.ID); by {
	case byMode:
		params := sdk.SetSessionModeRequest{SessionId: session, ModeId: sdk.SessionModeId(chosen)}
		return call(ctx, &c.wire, sdk.AgentMethodSessionSetMode, params, announce)
	case byModel:
		params := struct {
			Session sdk.SessionId `json:"sessionId"`
			Model   string        `json:"modelId"`
		}{session, chosen}
		return call(ctx, &c.wire, "session/set_model", params, announce)
	case byBoolean:
		change.Boolean = &sdk.SetSessionConfigOptionBoolean{SessionId: session, ConfigId: id, Type: "boolean", Value: chosen == "true"}
	case bySelect:
		change.ValueId = &sdk.SetSessionConfigOptionValueId{SessionId: session, ConfigId: id, Value: sdk.SessionConfigValueId(chosen)}
	}
	return call(ctx, &c.wire, sdk.AgentMethodSessionSetConfigOption, change, announce)
}
