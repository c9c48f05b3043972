package harness

import (
	"context"

	"battlelab/store/transcript"
)

// Report is what a check of a ready harness found.
type Report struct {
	Version string
	// Mode is the name of the mode that a session would start in for this user, or "" if that cannot be known.
	Mode    string
	Unasked bool
}

// Check starts the harness, sees whether it is ready, and stops it again.
func (h Harness) Check(ctx context.Context, launch Launch) (Report, error) {
	announced := make(chan transcript.Options, 1)
	launch.Handle = func(_ string, event transcript.Event) {
		if options, ok := event.(transcript.Options); ok && len(announced) == 0 {
			announced <- options
		}
	}
	c, err := h.Connect(ctx, launch)
	if err != nil {
		return Report{}, err
	}
	var options transcript.Options
	if c.Agent.Previews {
		options, err = c.Preview(ctx)
	} else if h.opensToCheck {
		if err = c.New(ctx); err == nil {
			options = <-announced
		}
	}
	if err != nil {
		return Report{}, c.Abandon(err)
	}
	defer c.Stop()
	mode, _ := options.Find(transcript.Mode)
	return Report{
		Version: launch.Redactor.Text(c.Agent.Version),
		Mode:    launch.Redactor.Text(mode.Current().Name),
		Unasked: (h.Unasked(mode.Value) || h.AsksBySetting()) && !c.AsksInEveryMode(ctx),
	}, nil
}

func (r Report) String() string {
	words := "Ready"
	if r.Version != "" {
		words += ", version " + r.Version
	}
	switch {
	case r.Mode != "" && r.Unasked:
		return words + ". Starts in " + r.Mode + " mode, which acts without asking."
	case r.Mode != "":
		return words + ". Starts in " + r.Mode + " mode."
	case r.Unasked:
		return words + ". Its settings let it act without asking."
	}
	return words + "."
}
