// Package consult runs work that asks a model: it shows progress, lets the user cancel, and sets a model up on first use.
package consult

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/text"
)

// Run does work off the event loop behind a dialog, and then calls done, unless the work fails or the user cancels it.
// Work that fails with [assist.ErrNotSetUp] runs again once the user has chosen a model.
func Run[T any](host pane.Host, assistant *assist.Assistant, title string, work func(context.Context) (T, error), done func(T) tea.Cmd) tea.Cmd {
	ctx, cancel := context.WithCancel(context.Background())
	p := &progress{host: host, title: title, cancel: cancel, began: time.Now(), reported: make(chan struct{}, 1)}
	p.doing.Store(new("Getting ready"))
	host.Open(p)
	show := assistant.Sessions.Redactor.Text
	told := assist.WithProgress(ctx, func(doing string) { p.report(text.OneLine(show(doing))) })
	finish := func(result T, err error) tea.Cmd {
		if ctx.Err() != nil {
			return nil
		}
		p.close()
		switch {
		case errors.Is(err, assist.ErrNotSetUp):
			return setUp(host, assistant, title, func() tea.Cmd { return Run(host, assistant, title, work, done) })
		case err != nil:
			dialog.Tell(host, title, theme.Failed+" "+show(err.Error()))
			return nil
		}
		return done(result)
	}
	return tea.Batch(pane.Async(func() (T, error) { return work(told) }, finish), p.tick(ctx))
}

type progress struct {
	host     pane.Host
	title    string
	cancel   func()
	began    time.Time
	doing    atomic.Pointer[string]
	reported chan struct{}
}

func (p *progress) report(doing string) {
	p.doing.Store(&doing)
	select {
	case p.reported <- struct{}{}:
	default:
	}
}

// tick asks for a frame at each report and each second, until the dialog closes.
func (p *progress) tick(ctx context.Context) tea.Cmd {
	return func() tea.Msg {
		time.Sleep(pane.StreamEvery)
		select {
		case <-ctx.Done():
		case <-p.reported:
		case <-time.After(time.Second - time.Since(p.began)%time.Second):
		}
		if ctx.Err() != nil {
			return nil
		}
		return pane.Then(func() tea.Cmd { return p.tick(ctx) })
	}
}

func (p *progress) close() {
	p.cancel()
	p.host.Close(p)
}

// Leave implements [pane.Guard], so that the work ends with its dialog.
func (p *progress) Leave(then func() tea.Cmd) tea.Cmd {
	p.close()
	return then()
}

func (p *progress) Title() string { return p.title }

func (p *progress) Size() (width, height int) { return 60, 5 }

func (p *progress) Bindings() []keys.Binding {
	return []keys.Binding{dialog.Dismiss.Call(func() {
		p.close()
		p.host.Notify("Cancelled.")
	}).Hinted("cancel")}
}

func (p *progress) Update(tea.Msg) tea.Cmd { return nil }

func (p *progress) View(width, height int) pane.Frame {
	var frame pane.Frame
	frame.Stack(pane.Frame{Lines: text.Wrap(*p.doing.Load(), width-2, theme.Plain)}, theme.Accent.Render(theme.Running)+" ", 2)
	elapsed := theme.Dim.Render(time.Since(p.began).Truncate(time.Second).String())
	frame = frame.Sized(min(len(frame.Lines), height-2))
	frame.Add("", text.Spread(text.Hint(dialog.Dismiss.Key(), "cancels"), elapsed, width))
	return frame.Sized(min(len(frame.Lines), height))
}
