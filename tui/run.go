// Package tui is the workbench's root model. It lays out the screen, holds the dialogs and routes
// input; all else belongs to the panes in the packages below it.
package tui

import (
	"context"
	"errors"
	"io"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist"
	"battlelab/acp/control"
	"battlelab/acp/crew"
	"battlelab/acp/session"
	"battlelab/store/library"
)

// Options is what the workbench shows.
type Options struct {
	Sessions  *session.Manager
	Library   *library.Library
	Assistant *assist.Assistant
	Crew      *crew.Crew
	// Approvals, if any, is where agents' requests come from.
	Approvals *control.Approvals
	// Dir is where a new session starts.
	Dir string
	// Label, if any, stays in the top bar.
	Label string
	// First, if any, is on screen from the first frame.
	First *session.Session
}

// Run shows the workbench on a terminal until the user quits or ctx ends. The sessions go on; ending them is up to the caller.
func Run(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	following, stop := context.WithCancel(ctx)
	defer stop()
	const fps = 120 // the most there is; a key is drawn at the next tick
	program := tea.NewProgram(newModel(following, options), tea.WithContext(ctx), tea.WithInput(in), tea.WithOutput(out), tea.WithFPS(fps))
	if _, err := program.Run(); ctx.Err() == nil && !errors.Is(err, tea.ErrInterrupted) {
		return err
	}
	return nil
}
