package harness

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"battlelab/store/transcript"
)

// Offers starts the harness, reads its options and stops it again. The efforts are those of a model, or of
// the harness's default for "" or a model that it lacks. No message is sent, so it keeps no conversation.
func (h Harness) Offers(ctx context.Context, launch Launch, model string) (transcript.Options, error) {
	var latest atomic.Pointer[transcript.Options]
	latest.Store(&transcript.Options{})
	launch.Handle = func(_ string, event transcript.Event) {
		if options, ok := event.(transcript.Options); ok {
			latest.Store(&options)
		}
	}
	// OpenCode alone stores a conversation before its first message.
	stored := h.ID == opencode.ID && opencodeDatabase(h.environment(launch.Env, false)).mayHoldLogin(ctx)
	if h.ID == opencode.ID && !stored {
		h.Env = append([]string{"OPENCODE_DB=:memory:"}, h.Env...)
	}
	c, err := h.Connect(ctx, launch)
	if err != nil {
		return nil, err
	}
	if stored {
		defer c.deleteFromOpencode(ctx)
	}
	if c.Agent.Previews && model == "" {
		options, err := c.Preview(ctx)
		if err != nil {
			return nil, c.Abandon(err)
		}
		c.Stop()
		return options, nil
	}
	if err := c.New(ctx); err != nil {
		return nil, c.Abandon(err)
	}
	defer c.Stop()
	models, _ := latest.Load().Find(transcript.Model)
	if choice, offered := models.Lookup(model); model != "" && offered && choice.Value != models.Value {
		if err := c.SetOption(ctx, models, choice.Value); err != nil {
			return nil, fmt.Errorf("%s refused the model %s: %w", h.Name, model, err)
		}
	}
	return *latest.Load(), nil
}

func (c *Conn) deleteFromOpencode(ctx context.Context) {
	at := slices.Index(c.command.Args, "acp")
	if at < 0 || !plainID().MatchString(c.Conversation()) {
		return
	}
	ctx, done := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer done()
	command := c.command
	command.Args = append(command.Args[:at:at], "session", "delete", c.Conversation())
	_, _ = output(ctx, command) // if it stays, it is empty and in no project of the user's
}
