package session_test

import (
	"fmt"
	"testing"
	"time"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

const olderOptions = `"modes":{"currentModeId":"auto","availableModes":[{"id":"default","name":"Ask"},{"id":"plan","name":"Plan"},{"id":"auto","name":"Auto"}]},
	"models":{"currentModelId":"unlisted","availableModels":[{"modelId":"big","name":"Big"}]}`

func configOptions(model, mode string) string {
	return fmt.Sprintf(`"configOptions":[
		{"id":"m","name":"Model","category":"model","type":"select","currentValue":%q,"options":[{"group":"g","name":"G","options":[{"value":"small","name":"Small"},{"value":"big","name":"Big"}]}]},
		{"id":"mode","name":"Mode","type":"select","currentValue":%q,"options":[{"value":"default","name":"Ask"},{"value":"auto","name":"Auto"}]},
		{"id":"dial","name":"Dial","type":"slider"},
		{"id":"loud","name":"Loud","type":"boolean","currentValue":false},
		{"id":"fast","name":"Fast","type":"boolean","currentValue":false}]`, model, mode)
}

func (s *tab) options() (values []string) {
	for _, option := range s.Status().Options {
		values = append(values, option.ID+"="+option.Value)
	}
	return values
}

// takes has the agent accept a change, which must set a parameter to a value.
func takes(t *testing.T, agent *mock.Agent, method, param, value, result string) {
	t.Helper()
	call := agent.Expect(method)
	equal(t, call.Param(param), value)
	agent.Reply(call, "{"+result+"}")
}

func TestOlderModesAndModelsAreOptionsToo(t *testing.T) {
	s, agent := newWindow(t).idle(olderOptions)
	equal(t, s.status.Unasked, true)
	model, _ := s.status.Options.Find(transcript.Model)
	equal(t, model.Current().Name, "unlisted")
	s.SetOption(model, "big")
	takes(t, agent, "session/set_model", "modelId", "big", "")
	agent.Update("current_mode_update", `"currentModeId":"plan"`)
	agent.Sync()
	equal(t, s.options(), []string{"model=big", "mode=plan"})
	equal(t, s.Status().Unasked, false)
}

func TestConfigOptionsReplaceTheOlderOnes(t *testing.T) {
	s, agent := newWindow(t).idle(olderOptions, configOptions("small", "auto"))
	s.SetOption(s.status.Options[3], "true")
	call := agent.Expect("session/set_config_option")
	contains(t, string(call.Params), `"configId":"fast"`, `"type":"boolean"`, `"value":true`)
	agent.Reply(call, "{}")
	agent.Sync()
	equal(t, s.options(), []string{"m=small", "mode=auto", "loud=false", "fast=true"})

	agent.Update("config_option_update", configOptions("big", "default"))
	agent.Raw(mock.UpdateLine("child", "config_option_update", configOptions("small", "auto")))
	agent.Sync()
	equal(t, []string{s.Status().Model, s.Status().Mode}, []string{"big", "default"})
}

func TestQuickCyclingGoesInOrderAndAheadOfAMessage(t *testing.T) {
	s, agent := newWindow(t).idle(olderOptions)
	s.CycleMode()
	s.CycleMode()
	s.send("go")
	takes(t, agent, "session/set_mode", "modeId", "default", "")
	takes(t, agent, "session/set_mode", "modeId", "plan", "")
	agent.Prompt()
	equal(t, s.Status().Mode, "plan")
}

func TestAModeThatIsNotTakenHoldsTheMessageBack(t *testing.T) {
	for why, answer := range map[string]func(*mock.Agent, mock.Message){
		"untrusted":              func(a *mock.Agent, call mock.Message) { a.Refuse(call, `{"code":1,"message":"untrusted"}`) },
		"the harness is in auto": func(a *mock.Agent, call mock.Message) { a.Reply(call, "{"+configOptions("small", "auto")+"}") },
	} {
		s, agent := newWindow(t).idle(configOptions("small", "auto"))
		s.CycleMode()
		s.send("go")
		answer(agent, agent.Expect("session/set_config_option"))
		s.until("it says so", func() bool { return len(s.entries) > 0 })
		s.shows("notice error: Mode could not be set to default: " + why)
		equal(t, s.status.Mode, "auto")
		equal(t, s.queue(), []string{"go (paused)"})
	}
}

func TestAModeTakenAfterWeGaveUpIsStillShown(t *testing.T) {
	w := newWindow(t)
	s, agent := w.idle(olderOptions)
	w.Patience = time.Millisecond
	s.CycleMode()
	call := agent.Expect("session/set_mode")
	s.until("it gives up", func() bool { return len(s.entries) > 0 })
	agent.Reply(call, "{}")
	agent.Sync()
	equal(t, s.Status().Mode, "default")
}

func TestChoicesAreInForceBeforeTheFirstMessage(t *testing.T) {
	w := newWindow(t)
	s, agent := w.launch("mock", session.Choices{Model: "BIG", Ask: true}), w.program.Accept()
	s.send("go")
	agent.Open(configOptions("small", "auto"))
	takes(t, agent, "session/set_config_option", "value", "big", configOptions("big", "auto"))
	takes(t, agent, "session/set_config_option", "value", "default", configOptions("big", "default"))
	agent.Prompt()
	equal(t, s.Status().Unasked, false)
}

func TestAChoiceThatIsNotOnOfferFailsTheStart(t *testing.T) {
	w := newWindow(t)
	s := w.launch("mock", session.Choices{Mode: "careful"})
	w.program.Accept().Open(olderOptions)
	s.fails(`no mode "careful"; it offers default, plan, auto`)

	w.install("codex")
	s = w.launch("codex", session.Choices{Ask: true})
	w.program.Accept().Open(olderOptions)
	s.fails("no mode that is known to ask")
}
