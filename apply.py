exec(open('/tmp/sub.py').read())
import re,shutil
for f in ['console.go','console_watch.go','console_send.go']: shutil.copy('/tmp/stage/'+f,'acp/session/'+f)
sub('acp/requests.go','// pending is a','// NextRequestID numbers a request that does not come over the wire.\nfunc NextRequestID() int { return int(lastRequest.Add(1)) }\n\n// pending is a')
sub('acp/requests.go','ID: int(lastRequest.Add(1))','ID: NextRequestID()')
sub('store/transcript/entry.go','	// StopCutOff marks','	// StopUnknown ends a turn in a program that does not tell us how it went.\n	StopUnknown StopReason = "unknown"\n	// StopCutOff marks')
sub('tui/chat/entry_notice.go','	case "":\n','	case transcript.StopUnknown:\n		return headline{words: "Sent to the pane", style: theme.Dim}\n	case "":\n')
sub('store/registry/sessions.go','	// WasLive is set','	// Terminal is set where the session runs in the harness\'s own UI, and not over ACP.\n	Terminal bool `json:"terminal,omitempty"`\n	// WasLive is set')
p='acp/session/session.go'
sub(p,'	conn *harness.Conn\n','	// A link has one of conn and console, once its process runs.\n	conn *harness.Conn\n	console *console\n	trace process.Trace\n')
sub(p,'	// choices are those','	// lastScreen is what a program left on its terminal when it failed.\n	lastScreen *terminal.Terminal\n	// signIn is the command that the last turn failed for want of.\n	signIn string\n	// choices are those')
sub(p,'\t"battlelab/store/registry"','\t"battlelab/acp/process"\n\t"battlelab/acp/terminal"\n\t"battlelab/store/registry"')
sub(p,'func (m *Manager) newSession','func (l *link) running() bool { return l != nil && (l.conn != nil || l.console != nil) }\n\nfunc (m *Manager) newSession')
sub('acp/session/reload.go','s.link != nil && s.link.conn != nil','s.link.running()')
sub('acp/session/save.go','s.link != nil && s.link.conn != nil','s.link.running()')
sub('acp/session/filing.go','l.conn.Trace().Jobs()','l.trace.Jobs()')
sub('acp/session/filing.go','	if s.turn != nil || l.settling != nil {','	helpers := l.helpers\n	if s.turn != nil || l.settling != nil {')
sub('acp/session/filing.go','l.helpers[pid]','helpers[pid]')
p='acp/session/manager.go'
sub(p,'	// Loadout is the name that','	// Terminal launches the harness\'s own UI. A harness with no ACP route is always launched so.\n	Terminal bool\n	// Loadout is the name that')
sub(p,'// Choices are values','''// Route is how a live session is reached. The zero value leaves a session on the route that it has.
type Route int

// The routes.
const (
	ACPRoute Route = iota + 1
	TerminalRoute
)

// Choices are values''')
sub(p,'	Model, Effort, Mode string\n','	Route Route\n	Model, Effort, Mode string\n')
sub(p,'	if _, err := m.Catalog.Find(spec.Harness); err != nil {','	h, err := m.Catalog.Find(spec.Harness)\n	if err != nil {')
sub(p,'Details{Loadout: spec.Loadout, ','Details{Terminal: spec.Terminal || spec.Route == TerminalRoute || len(h.ACP) == 0, Loadout: spec.Loadout, ')
p='acp/session/status.go'
sub(p,'	Failed\n)','	Failed\n	// Unknown is a program in a terminal that gives no sign of what it is doing.\n	Unknown\n)')
sub(p,'"failed"}[s]','"failed", "unknown"}[s]')
sub(p,'s.Live() && s != Idle }','s.Live() && s != Idle && s != Unknown }')
sub(p,'	// Since is when','''	// Screen is the terminal of a session on that route, while it runs or after it has failed.
	Screen *terminal.Terminal
	// Waiting says why the next message is not being pasted, and HalfTyped that the user has text in the program's prompt.
	Waiting   string
	HalfTyped bool
	// SignIn is the command to run, after a turn has failed because nobody is signed in.
	SignIn string

	// Since is when''')
sub(p,'\t"battlelab/store/registry"','\t"battlelab/acp/terminal"\n\t"battlelab/store/registry"')
sub(p,'return s.State == Idle && !slices','return (s.State == Idle || s.State == Unknown) && !slices')
sub(p,'status.Steers = s.link.conn.Agent.Steers && t.cancelled.IsZero()\n	}\n','status.Steers = s.link.conn != nil && s.link.conn.Agent.Steers && t.cancelled.IsZero()\n	}\n	if status.SignIn = s.signIn; status.Terminal {\n		s.describeConsole(&status)\n	}\n')
sub(p,'	case s.turn != nil || l.settling','	case l.console != nil:\n		return s.consoleState(l.console)\n	case s.turn != nil || l.settling')
p='acp/session/lifecycle.go'
sub(p,'s.link, s.problem = l, nil','s.link, s.problem, s.lastScreen, s.signIn = l, nil, nil, ""')
sub(p,'''		if err = s.open(l); err == nil {
			s.serve(l)
		}
''','''		if err = s.open(l); err == nil && l.console != nil {
			s.serveConsole(l)
		} else if err == nil {
			s.serve(l)
		}
''')
sub(p,'	record, choices := s.record, s.choices\n','''	if route := s.choices.Route; route != 0 {
		s.record.Terminal, s.choices.Route = route == TerminalRoute, 0
	}
	record, choices := s.record, s.choices
''')
s=open(p).read(); i,j=s.index('	launch := s.manager.launch(record.Dir)'),s.index('func (s *Session) openConversation')
k=s.index('	ctx, done := s.manager.patiently(l.ctx)',i)
launch=s[i:k]
s=s[:i]+'''	launch, connect := s.launch(l, record), s.openACP
	launch.Ask = h.AsksBySetting() && (record.MadeToAsk || choices.Ask) && !choices.Granted
	if record.Terminal {
		connect = s.openConsole
	}
	if err := connect(l, h, launch, choices); err != nil {
		return err
	}
	if record.Archived {
		_ = s.manager.Unarchive(s.id) // if the registry is failing, the next save says so
	}
	s.edit(func() {
		s.record.MadeToAsk, s.record.WasLive = launch.Ask, s.manager.Window
		s.choices, l.ready = Choices{}, true
		if l.conn != nil {
			s.rememberOptions(l)
		}
	})
	return nil
}

func (s *Session) launch(l *link, record registry.Session) harness.Launch {
'''+re.sub(r'\tlaunch.Ask = .*\n','',launch).rstrip()+'''
	return launch
}

func (s *Session) openACP(l *link, h harness.Harness, launch harness.Launch, choices Choices) error {
	ctx, done := s.manager.patiently(l.ctx)
	defer done()
	conn, err := h.Connect(ctx, launch)
	if err != nil {
		return err
	}
	record := s.Status().Session
	s.edit(func() {
		l.conn, l.trace, l.replaying = conn, conn.Trace(), record.Prompted
		s.root.cancelStale()
	})
	if err := s.openConversation(l, record); err != nil {
		return conn.Abandon(err)
	}
	if err := s.applyChoices(l, h, choices, s.Status().Details); err != nil {
		return conn.Abandon(err)
	}
	helpers := l.trace.Jobs()
	s.edit(func() { s.record.Conversation, s.record.CanFork, l.helpers = conn.Conversation(), conn.Agent.Forks, helpers })
	s.manager.background(func() {
		if !launch.Ask && conn.AsksInEveryMode(l.ctx) {
			s.edit(func() { l.asksAnyway = true })
		}
	})
	return nil
}

'''+s[j:]
open(p,'w').write(s)
p='acp/session/send.go'
sub(p,'	Command bool\n','	Command bool\n	// Pressed says that the user\'s own key sends it. No other message goes to a program whose state is unknown.\n	Pressed bool\n')
sub(p,'		s.queue = append(s.queue, s.enqueue(message))\n','''		q := s.enqueue(message)
		// A key pressed while the program was starting or busy says nothing of the moment when it no longer is.
		q.pressed = !s.manager.Window || message.Pressed && s.state() == Unknown
		s.queue = append(s.queue, q)
''')
sub(p,'	if i := s.due(); i >= 0 {\n		next','''	if l.console != nil {
		if s.due() >= 0 && len(l.console.due) == 0 {
			l.console.due <- struct{}{}
		}
	} else if i := s.due(); i >= 0 {
		next''')
p='acp/session/queue.go'
sub(p,'	Paused bool\n','	Paused bool\n\n	// pressed lets it go to a program whose state is unknown, and discards over half-typed text.\n	pressed, discards bool\n')
sub(p,'		q.Paused = false\n		if s.status','		q.Paused, q.pressed, q.discards = false, s.state() == Unknown, s.status().HalfTyped\n		if s.status')
p='acp/session/turn.go'
sub(p,'	// paused is set once the user','	// from is how long the conversation was when a turn on the terminal route began.\n	from int\n	// paused is set once the user')
sub(p,'		if t == nil || t.delivered {','''		if l.console != nil {
			go l.console.Interrupt()
			return
		}
		if t == nil || t.delivered {''')
sub(p,'		s.turn.delivered = false\n','		s.turn.delivered, s.signIn = false, s.status().Harness.SignIn\n')
sub(p,'	s.record.Prompted = true\n','	s.record.Prompted, s.signIn = true, ""\n')
p='acp/session/requests.go'
sub(p,'	in   *recorder\n','	in   *recorder\n	// allowed takes the answer to a dialog on the terminal route, which has no call.\n	allowed chan<- bool\n')
sub(p,'if l == nil || l.conn == nil {','if l == nil || !l.running() {')
sub(p,'	if r.call == nil {\n		return errNotAsked\n	}\n	l.conn.Choose','	if r.allowed != nil {\n		r.allowed <- !answer.Rejects()\n		return nil\n	}\n	if r.call == nil {\n		return errNotAsked\n	}\n	l.conn.Choose')
sub('cmd/battlelab/app.go','	latest bool\n','	latest bool\n	terminal bool\n')
sub('cmd/battlelab/app.go','''"start a new session on this loadout")
''','''"start a new session on this loadout")
	cmd.Flags().BoolVar(&f.terminal, "terminal", false, "run the harness's own UI in a terminal, in place of ACP")
''')
sub('cmd/battlelab/app.go','	spec.Dir = dir\n','	spec.Dir, spec.Terminal = dir, f.terminal\n')
sub('cmd/battlelab/run.go','true, f.allow\n','true, f.allow\n	if f.launch.terminal {\n		c.Route = session.TerminalRoute\n	}\n')
sub('cmd/battlelab/workbench.go','''	if f.latest {''','''	if f.terminal && f.harness == "" && f.loadout == "" {
		return nil, misused("--terminal needs --harness or --loadout")
	}
	if f.latest {''')
