package pane

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/fault"
)

// StreamEvery spaces out the frames of a stream. Drawing costs far more than receiving, and keys do not wait for it.
const StreamEvery = 40 * time.Millisecond

// Follow asks for the next batch only once the last has been applied, so batches grow instead of piling up.
// A failure that lasts is shown once.
func Follow[T any](ctx context.Context, host Host, every time.Duration, next func(context.Context) (T, error), apply func(T) tea.Cmd) tea.Cmd {
	var ask func(wait time.Duration, shown string) tea.Cmd
	ask = func(wait time.Duration, shown string) tea.Cmd {
		later := func() (T, error) {
			time.Sleep(wait)
			return next(ctx)
		}
		return Async(later, func(batch T, err error) tea.Cmd {
			switch {
			case ctx.Err() != nil:
				return nil
			case err == nil:
				var applied tea.Cmd
				p := fault.Catch(func() { applied = apply(batch) })
				return tea.Batch(applied, Report(p), ask(every, ""))
			case err.Error() != shown:
				host.Fail(err)
			}
			return ask(every, err.Error())
		})
	}
	return ask(0, "")
}
