package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"battlelab/acp/session"
	"battlelab/store"
	"battlelab/store/transcript"
)

const maxMessage = 16 << 20

type runFlags struct {
	launchFlags
	resume, dir, mode, template string
	fill                        fillFlags
	images                      []string
	allow, json                 bool
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [TEXT | -] (--harness NAME | --loadout NAME | --resume SESSION)",
		Short: "Send one message, wait until the session halts, and print the reply",
		Long: `Send one message, wait until the session halts, and print the reply. The session stays in the rail.

Unless --mode or the loadout names a mode, the harness is put in one that asks before acting.
What it asks is rejected unless --allow is given.`,
		Example: `  battlelab run --harness claude "Explain main.go"
  git diff | battlelab run --harness codex -
  battlelab run --harness claude --template review --set pr=42 --allow`,
		Args: cobra.MaximumNArgs(1),
		RunE: does(f.run),
	}
	f.register(cmd)
	f.fill.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.resume, "resume", "", "send to this session: its id, or a unique prefix of it")
	flags.StringVar(&f.dir, "dir", ".", "the directory to work in")
	flags.StringVar(&f.mode, "mode", "", "the harness's mode")
	flags.StringVar(&f.template, "template", "", "send this template, by id or name, in place of TEXT")
	flags.StringArrayVar(&f.images, "image", nil, "attach an image `FILE`")
	flags.BoolVar(&f.allow, "allow", false, "allow, once each, whatever the agent asks to do")
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	cmd.MarkFlagsOneRequired("harness", "loadout", "resume")
	cmd.MarkFlagsMutuallyExclusive("harness", "loadout", "resume")
	cmd.MarkFlagsMutuallyExclusive("resume", "dir")
	return cmd
}

type runResult struct {
	Session    string                `json:"session"`
	Reply      string                `json:"reply"`
	StopReason transcript.StopReason `json:"stop_reason"`
	Rejected   []string              `json:"rejected,omitempty"`
	Error      string                `json:"error,omitempty"`
}

func (f *runFlags) run(a *app, cmd *cobra.Command, args []string) (err error) {
	message, err := f.message(a, cmd, args)
	if err != nil {
		return err
	}
	sessions, err := a.sessions()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sessions.Close()) }()
	if err := unmaskable(sessions.SecretsProblem()); err != nil {
		return err
	}
	s, err := f.start(sessions)
	if err != nil {
		return err
	}

	result := runResult{Session: s.ID()}
	outcome, err := s.Exchange(cmd.Context(), message, func(request transcript.Request) {
		if allow, offered := request.Offer(transcript.AllowOnce); offered && f.allow {
			_ = s.Choose(request.ID, allow, "") // it fails only if the agent has stopped asking
			return
		}
		_ = s.Decline(request.ID)
		result.Rejected = append(result.Rejected, request.Subject())
		fmt.Fprintf(cmd.ErrOrStderr(), "battlelab: rejected: %s\n", request.Subject())
	})
	if len(result.Rejected) > 0 && !f.allow {
		fmt.Fprintln(cmd.ErrOrStderr(), "battlelab: pass --allow to let the agent act")
	}
	status := s.Status()
	if f.mode == "" && !f.allow && status.Loadout == "" && status.LastTurn != nil &&
		!status.MadeToAsk && !slices.Contains(status.Harness.AskingModes(), status.Mode) {
		fmt.Fprintf(cmd.ErrOrStderr(), "battlelab: %s has no mode that is known to ask, so it ran with its own defaults\n", status.Harness.Name)
	}
	if err != nil && status.LastTurn == nil {
		return err
	}
	result.Reply, result.StopReason = outcome.Reply, outcome.Reason
	if err != nil {
		result.Error = err.Error()
	}
	return errors.Join(err, f.print(cmd.OutOrStdout(), result))
}

func (f *runFlags) print(out io.Writer, result runResult) (err error) {
	if f.json {
		return printJSON(out, result)
	}
	if result.Reply != "" {
		_, err = fmt.Fprintln(out, result.Reply)
	}
	return err
}

func (f *runFlags) start(sessions *session.Manager) (*session.Session, error) {
	spec, err := f.spec(sessions, f.dir)
	if err != nil {
		return nil, err
	}
	spec.Mode, spec.Ask, spec.Granted = cmp.Or(f.mode, spec.Mode), true, f.allow
	if f.resume == "" {
		return sessions.Launch(spec)
	}
	s, err := sessions.Open(f.resume)
	if err == nil {
		s.Start(spec.Choices)
	}
	return s, err
}

func (f *runFlags) message(a *app, cmd *cobra.Command, args []string) (message session.Message, err error) {
	switch {
	case f.template != "" && len(args) > 0:
		return message, misused("give TEXT or --template, not both")
	case f.template == "" && len(f.fill.set)+len(f.fill.setEnv) > 0:
		return message, misused("--set or --set-env fills a template's field, so it needs --template")
	case f.template != "":
		message, err = f.filledTemplate(a, cmd)
	case len(args) == 0 && len(f.images) == 0:
		return message, misused("there is nothing to send; give TEXT, - for standard input, or --template")
	case len(args) == 1 && args[0] == "-":
		// Piped text is data: a / at its start is no command.
		message.Author = transcript.ByUser
		message.Text, err = store.DecodeText(cmd.InOrStdin(), "standard input", maxMessage)
	default:
		message = session.Typed(strings.Join(args, ""))
	}
	if err != nil {
		return message, err
	}
	for _, path := range f.images {
		image, err := a.library.UploadFile(path)
		if err != nil {
			return message, err
		}
		message.Images = append(message.Images, image)
	}
	return message, message.Check()
}

func (f *runFlags) filledTemplate(a *app, cmd *cobra.Command) (session.Message, error) {
	c, err := a.console(cmd)
	if err != nil {
		return session.Message{}, err
	}
	_, filled, err := f.fill.assemble(c, f.template, c.askTypedOnce)
	return session.FromTemplate(filled), c.mask(err)
}
