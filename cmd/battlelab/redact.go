package main

import (
	"io"
	"os/signal"

	"github.com/spf13/cobra"
)

func redactCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "redact",
		Short:   "Copy standard input to standard output, with known secrets masked",
		Example: "  ./deploy.sh 2>&1 | battlelab redact > deploy.log",
		Args:    cobra.NoArgs,
		RunE: does(func(a *app, cmd *cobra.Command, _ []string) error {
			signal.Reset() // there is nothing to clean up, so it ends as any filter does
			masked := a.redactor.Writer(cmd.OutOrStdout())
			if _, err := io.Copy(masked, learning{cmd.InOrStdin(), a}); err != nil {
				return err
			}
			return masked.Close()
		}),
	}
}

// learning looks at the secret store after each read, since what was read may hold a secret stored a moment ago.
type learning struct {
	io.Reader
	app *app
}

func (l learning) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	if unknown := l.app.learnSecrets(); unknown != nil {
		return 0, unknown
	}
	return n, err
}
