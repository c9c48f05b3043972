exec(open('/tmp/sub.py').read())
import re,shutil,os
for f in ['tree.go','tree_disk.go','tree_view.go']: shutil.copy('/tmp/stage/'+f,'acp/session/'+f)
shutil.copy('/tmp/stage/child.go','store/transcript/child.go'); shutil.copy('/tmp/stage/below.go','acp/harness/below.go'); os.remove('acp/session/children.go')
p='store/transcript/event.go'; s=open(p).read()
s=re.sub(r'// Child starts.*?\n}\n\n','',s,flags=re.S); s=re.sub(r'func \(Child\) event\(\) +\{\}\n','',s); open(p,'w').write(s)
sub('acp/harness/harness.go','	// Forks is set','	// Wakes is set where the agent starts a turn of its own when a child of its ends.\n	Wakes bool\n	// Forks is set')
sub('acp/harness/harness.go','	// nesting names','	below func(env environ, conversation, dir string) Below\n	// nesting names')
sub('acp/harness/claude.go','	Asking: ','	Wakes: true,\n	Asking: ')
sub('acp/translate.go','Title: set(update.Title)}','Title: set(update.Title), Streams: true, Stoppable: set(update.Capabilities).Cancel != nil}')
sub('acp/prompt.go','''func (c *Client) Cancel() {
''','''func (c *Client) Cancel() { c.CancelChild(c.Conversation()) }

// CancelChild asks the harness to stop a subagent.
func (c *Client) CancelChild(session string) {
''')
sub('acp/prompt.go','sdk.SessionId(c.Conversation())}})','sdk.SessionId(session)}})')
sub('store/registry/registry.go',"	queue        TEXT NOT NULL DEFAULT ''","	tree         TEXT NOT NULL DEFAULT '',\n	queue        TEXT NOT NULL DEFAULT ''")
open('store/registry/filing.go','a').write('''
// SaveTree keeps what runs, or ran, below a session.
func (r *Registry) SaveTree(id string, tree []transcript.Child) error {
	return fileJSON(r, id, "tree = ?", tree, len(tree) == 0)
}

// Tree reads what ran below a session.
func (r *Registry) Tree(id string) (tree []transcript.Child, err error) {
	err = r.use(func(db *sql.DB) error {
		var body []byte
		if err := db.QueryRow("SELECT iif(tree = '', 'null', tree) FROM sessions WHERE id = ?", id).Scan(&body); err != nil {
			return err
		}
		return json.Unmarshal(body, &tree)
	})
	return tree, err
}
''')
sub('store/registry/sessions.go','	// WasLive is set','	// Below counts what runs, or ran, below the session.\n	Below int `json:"below,omitempty"`\n	// WasLive is set')
p='acp/session/session.go'; s=open(p).read()
s=re.sub(r'\tchildren +map\[string\]\*child\n','''	// began is when the process was started. wakes is the harness's, and active its own word that the agent works.
	began time.Time
	wakes, active bool
	// turnEnded is signalled, and turnsEnded counts, for the harness's files to be read; turnsChecked follows.
	turnEnded chan struct{}
	turnsEnded, turnsChecked int
''',s); s=re.sub(r'(\tveil +veil\n)',r'\1\ttree tree\n',s); open(p,'w').write(s)
p='acp/session/lifecycle.go'
sub(p,', children: map[string]*child{}}',', began: time.Now()}')
sub(p,'		_ = s.save() // a failure shows in the status\n		hold.Close()','		s.edit(func() { s.tree.endAll(time.Now()) })\n		_ = s.save() // a failure shows in the status\n		hold.Close()')
sub(p,'''		if l.conn != nil {
			s.rememberOptions(l)
		}
''','''		if l.conn != nil {
			s.rememberOptions(l)
		}
		if l.wakes = h.Wakes; h.Below(nil, s.id, "") != nil && s.manager.ctx.Err() == nil {
			l.turnEnded = make(chan struct{}, 1)
			s.manager.background(func() { s.followBelow(l) })
		}
''')
sub(p,'h.Below(nil, s.id, "") != nil && s.manager.ctx.Err() == nil','h.ReadsBelow()')
open('acp/harness/below.go','a').write('\n// ReadsBelow reports whether the harness\'s files tell of what runs below a conversation.\nfunc (h Harness) ReadsBelow() bool { return h.below != nil }\n')
p='acp/session/filing.go'; s=open(p).read(); i,j=s.index('	for _, id := range slices.Sorted(maps.Keys(l.children))'),s.index('	s.mu.Unlock()\n\n	jobs')
open(p,'w').write(s[:i]+'''	for _, child := range s.tree.children() {
		if child.Running() && child.Kind != transcript.ChildShell { // the process table has those
			work = append(work, "subagent: "+ChildName(child))
		}
	}
'''+s[j:])
p='acp/session/requests.go'
sub(p,'s.recorderOf(l, from)}','s.recorderOf(from), child: from}'); sub(p,'s.childOf(l, from).title','ChildName(s.tree.of(from).Child)'); sub(p,'	in   *recorder\n','	in   *recorder\n	child string\n')
p='acp/session/events.go'
sub(p,'	to := s.recorderOf(l, from)\n','''	if from != "" {
		s.heardFrom(from, event)
	}
	to := s.recorderOf(from)
''')
sub(p,'s.childChanged(l, to, e)','s.childChanged(l, from, e)')
sub(p,'if e.Kind == transcript.KindUser || e.Text == "" {','if e.Kind == transcript.KindUser && from == "" || e.Text == "" {')
sub(p,'	case transcript.TurnFailing:','''	case transcript.Activity:
		// The harness's word is better than waiting for quiet.
		if l.active = bool(e); !l.active && s.turn == nil {
			l.stopSettling()
			s.root.closeMessage()
		}
	case transcript.TurnFailing:''')
p='acp/session/status.go'
sub(p,'l.settling != nil || l.childrenWorking()','l.working() || s.tree.agents > 0')
sub(p,'	Plan    []transcript.Step\n','	Plan    []transcript.Step\n	// Tree is what runs, or ran, below the session, in the order it appeared. RunningBelow counts what runs, shells too.\n	Tree []transcript.Child\n	RunningBelow int\n')
sub(p,'	status.Outside = s.outside\n','	status.Outside = s.outside\n	s.describeTree(&status)\n')
sub('acp/session/turn.go','func (l *link) stopSettling','// working reports whether the agent works, or may, although no turn is open.\nfunc (l *link) working() bool { return l.active || l.settling != nil || l.turnsChecked < l.turnsEnded }\n\nfunc (l *link) stopSettling')
sub('acp/session/turn.go','	s.root.plans = nil\n','	s.root.plans = nil\n	s.link.checkBelow()\n')
sub('acp/session/console_watch.go','	s.tally.closeShare(t, &end)\n','	s.tally.closeShare(t, &end)\n	s.link.checkBelow()\n')
sub('acp/session/console.go','case s.turn != nil || c.sight.State == harness.ConsoleWorking:','case s.turn != nil || c.sight.State == harness.ConsoleWorking || s.link.working() || s.tree.agents > 0:')
p='acp/session/save.go'
sub(p,'s.unsentWrites())','s.unsentWrites(), s.treeWrites())'); sub(p,'	// ownDraft is','	tree int\n	// ownDraft is'); sub(p,'	record := s.record\n	record.Saves','	s.record.Below = len(s.tree.nodes)\n	record := s.record\n	record.Saves')
p='acp/session/reload.go'
sub(p,'''
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, entry''','''	tree, err := s.manager.registry.Tree(record.ID)
	if err != nil {
		return err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.restoreTree(tree)
	for i, entry''')
sub('acp/session/manager.go','	return m.adopt(s), nil','	s = m.adopt(s)\n	m.background(s.recallBelow)\n	return s, nil')
sub('acp/session/secrets.go','		for i, q := range s.queue {','''		for _, n := range s.tree.nodes {
			child := n.Child
			child.Title, child.Phase = s.manager.maskTitle(child.Title), s.manager.maskTitle(child.Phase)
			for seq := 0; n.talk != nil && seq < n.talk.Len(); seq++ {
				n.talk.remask(seq)
			}
			s.tree.put(n, child)
		}
		for i, q := range s.queue {''')
p='store/registry/erase.go'
sub(p,'var was [3]string','var was [4]string'); sub(p,'draft, queue FROM','draft, queue, tree FROM'); sub(p,'&was[2])','&was[2], &was[3])')
sub(p,'	now := [3]string{s.Title(was[0]), draft, queue}','''	tree, treeErr := recode(was[3], func(tree *[]transcript.Child) {
		for i, child := range *tree {
			(*tree)[i].Title, (*tree)[i].Phase = s.Title(child.Title), s.Title(child.Phase)
		}
	})
	now := [4]string{s.Title(was[0]), draft, queue, tree}''')
sub(p,'draftErr, queueErr)','draftErr, queueErr, treeErr)'); sub(p,'queue = ?, stamp','queue = ?, tree = ?, stamp'); sub(p,'now[2], session','now[2], now[3], session')
sub('acp/session/events.go','	l.heard = time.Now()\n','	l.heard = time.Now()\n	if from != "" {\n		from = s.root.text(from) // a child\'s id is stored\n	}\n')
