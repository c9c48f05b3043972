package desk

import (
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"battlelab/acp/session"
	"battlelab/store/config"
	"battlelab/store/transcript"
)

// alert calls the user to a session that is out of view, if it has just asked, finished or failed.
func (d *Desk) alert(before, now session.Status) tea.Cmd {
	var what string
	switch {
	case len(now.Requests) > 0 && (len(before.Requests) == 0 || before.Requests[0].ID != now.Requests[0].ID),
		now.AsksItself && !before.AsksItself:
		what = "needs you"
	case d.answersParent(now):
		return nil
	case now.State == session.Failed && before.State != session.Failed:
		what = "has failed"
	case now.State == session.Idle && now.Halted() && !now.Driven && (before.State == session.Working || before.Driven || before.LastTurn != now.LastTurn) &&
		(now.LastTurn == nil || now.LastTurn.Reason != transcript.StopCancelled):
		what = "has finished"
	default:
		return nil
	}
	return d.Ring(now.Name() + " " + what)
}

// Ring calls the user in the way that the settings name.
func (d *Desk) Ring(news string) tea.Cmd {
	switch d.Sessions.Settings.Notify {
	case config.NotifyOff:
		return nil
	case config.NotifyDesktop:
		return tea.Raw(ansi.Notify("battlelab: " + news))
	}
	return tea.Raw("\a")
}
