package main

import (
	"strings"

	"github.com/spf13/cobra"

	"battlelab/acp/control"
)

const maxMessage = 16 << 20

// messageFlags are the ways to say what to send, beside TEXT and -.
type messageFlags struct {
	template string
	fill     fillFlags
	images   []string
}

func (f *messageFlags) register(cmd *cobra.Command) {
	f.fill.register(cmd)
	cmd.Flags().StringVar(&f.template, "template", "", "send this template, by id or name, in place of TEXT")
	cmd.Flags().StringArrayVar(&f.images, "image", nil, "attach an image `FILE`")
}

// read gathers the message. It comes before the manager is made, since --set-env takes a secret out of what harnesses inherit.
func (f *messageFlags) read(c *console, args []string) (message control.Message, err error) {
	switch {
	case f.template != "" && len(args) > 0:
		return message, misused("give TEXT or --template, not both")
	case f.template == "" && len(f.fill.set)+len(f.fill.setEnv) > 0:
		return message, misused("--set or --set-env fills a template's field, so it needs --template")
	case f.template != "":
		if c.snapshot, err = c.library.Load(); err != nil {
			return message, err
		}
		t, values, err := f.fill.gather(c, f.template, c.askTypedOnce)
		if err != nil {
			return message, err
		}
		message.Template, message.Values = t.ID, values
	case len(args) == 0 && len(f.images) == 0:
		return message, misused("there is nothing to send; give TEXT, - for standard input, or --template")
	case len(args) == 1 && args[0] == "-":
		// Piped text is data: a / at its start is no command.
		if message.Text, err = c.readInput(maxMessage); err != nil {
			return message, err
		}
	default:
		message.Text, message.Typed = strings.Join(args, ""), true
	}
	for _, path := range f.images {
		image, err := c.library.UploadFile(path)
		if err != nil {
			return message, err
		}
		message.Images = append(message.Images, image)
	}
	return message, nil
}
