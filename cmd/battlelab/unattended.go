package main

import (
	"slices"

	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// answer is a command's reply to what an agent asks: allowed this once with allow, and otherwise rejected aloud.
func (c *console) answer(s *session.Session, request transcript.Request, allow bool) (allowed bool) {
	if once, offered := request.Offer(transcript.AllowOnce); offered && allow {
		_ = s.Choose(request.ID, once, "") // it fails only if the agent has stopped asking
		return true
	}
	_ = s.Decline(request.ID)
	c.warn("rejected: " + request.Subject())
	return false
}

// warnIfUnasked is for a session that was meant to be in a mode that asks.
func (c *console) warnIfUnasked(status session.Status) {
	if status.Loadout == "" && status.LastTurn != nil && !status.MadeToAsk && !slices.Contains(status.Harness.AskingModes(), status.Mode) {
		c.warn(status.Harness.Name + " has no mode that is known to ask, so it ran with its own defaults")
	}
}
