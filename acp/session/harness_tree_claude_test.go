//go:build harness

package session_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

const claudeWorkflow = `export const meta = {name: 'probe', description: 'Run a probe', phases: [{title: 'Scan'}, {title: 'Sum'}]}
phase('Scan')
await parallel([() => agent('@scan', {label: 'scanner'}), () => agent('@quick', {label: 'quick'})])
phase('Sum')
return await agent('@sum', {label: 'adder'})`

// claudeTree is a real Claude Code whose model is held wherever the test looks at the tree.
type claudeTree struct {
	*tab
	lab
	inner, later, woken, sum *model.Hold
}

func newClaudeTree(t *testing.T, terminal bool) (*claudeTree, *window) {
	t.Parallel()
	c := &claudeTree{lab: lab{rig.New(t, "claude", rig.Asking), "claude"}}
	c.inner, c.later, c.woken, c.sum = model.NewHold("deep."), model.NewHold("late."), model.NewHold("back."), model.NewHold("up.")
	type background struct {
		Description string `json:"description"`
		Prompt      string `json:"prompt,omitempty"`
		Command     string `json:"command,omitempty"`
		Background  bool   `json:"run_in_background"`
	}
	started, on := model.Step{Text: "Started."}, c.Model.On
	on("@nest", model.Step{Calls: model.Subagent("Outer", "@outer")}, model.Step{Text: "Nested."})
	on("@outer", model.Step{Calls: model.Subagent("Inner", "@inner")}, model.Step{Text: "Outer report."})
	on("@inner", model.Step{Calls: model.Shell("touch inner.txt")}, model.Step{Text: "Dug ", Hold: c.inner})
	on("@leave", model.Step{Calls: model.Raw("Agent", background{"Later", "@later", "", true})}, started, model.Step{Text: "It is ", Hold: c.woken})
	on("@later", model.Step{Text: "Working ", Hold: c.later})
	on("@strand", model.Step{Calls: model.Raw("Agent", background{"Endless", "@endless", "", true})}, started)
	on("@endless", model.Step{Text: "For ", Hold: model.NewHold("ever.")})
	on("@serve", model.Step{Calls: model.Raw("Bash", background{"Server", "", "echo up; until rm quit 2>/dev/null; do sleep 0.1; done; echo down", true})}, started)
	on("@flow", model.Step{Calls: model.Raw("Workflow", map[string]string{"script": claudeWorkflow})}, started)
	on("@scan", model.Step{Calls: model.Shell("touch scanned.txt")}, model.Step{Text: "Scanned."})
	on("@quick", model.Step{Text: "Quick."})
	on("@sum", model.Step{Text: "Added ", Hold: c.sum})

	w := c.window(t)
	s, err := w.Launch(session.Spec{Dir: c.Project, Harness: "claude", Terminal: terminal})
	must(t, err)
	c.tab = w.follow(s)
	c.reaches(session.Idle)
	return c, w
}

// rows gives each child as "parent/title [phase] status".
func (c *claudeTree) rows() (rows []string) {
	titles := map[string]string{}
	for _, child := range c.Status().Tree {
		titles[child.ID] = child.Title
		rows = append(rows, strings.Join(strings.Fields(fmt.Sprint(titles[child.Parent], "/", child.Title, " ", child.Phase, " ", child.Status)), " "))
	}
	return rows
}

func (c *claudeTree) has(want ...string) {
	c.t.Helper()
	ctx, done := context.WithTimeout(c.t.Context(), 30*time.Second)
	defer done()
	for slices.ContainsFunc(want, func(row string) bool { return !slices.Contains(c.rows(), row) }) {
		if c.look(ctx) != nil {
			c.t.Fatalf("the tree has %q, and lacks some of %q; it is %s\n%s", c.rows(), want, c.status.State, strings.Join(c.lines(), "\n"))
		}
	}
}

// child is the latest with a title.
func (c *claudeTree) child(title string) (found transcript.Child) {
	for _, child := range c.Status().Tree {
		if child.Title == title {
			found = child
		}
	}
	return found
}

// opens follows a child until it shows just these lines, ends of turns aside.
func (c *claudeTree) opens(title string, want ...string) {
	c.t.Helper()
	ctx, done := context.WithTimeout(c.t.Context(), 20*time.Second)
	defer done()
	var entries, got []string
	for view := c.View(c.child(title).ID); !slices.Equal(got, want); {
		update, err := view.Next(ctx)
		if err != nil {
			c.t.Fatalf("%s shows %q, and not %q", title, got, want)
		}
		for _, entry := range update.Entries {
			entries = append(entries, make([]string, max(entry.Seq+1-len(entries), 0))...)
			entries[entry.Seq], _, _ = strings.Cut(describe(entry), map[bool]string{true: "]", false: "\n"}[entry.Tool != nil])
		}
		got = slices.DeleteFunc(slices.Concat(entries, strings.Split(update.Output, "\n")), func(line string) bool {
			return line == "" || strings.HasPrefix(line, "--")
		})
	}
}

// allows answers the next request, and gives the child that it names.
func (c *claudeTree) allows() string {
	c.t.Helper()
	request := c.asks(1)[0]
	c.choose(request, transcript.AllowOnce, "")
	c.until("it is answered", func() bool {
		return !slices.ContainsFunc(c.status.Requests, func(r transcript.Request) bool { return r.ID == request.ID })
	})
	return request.From
}

// begins sends a message. Calling the result waits for the halt, and checks that the session did not halt before.
func (c *claudeTree) begins(text string) (lastStep func(release func())) {
	c.send(text)
	var due atomic.Bool
	early := make(chan bool, 1)
	go func() {
		_, _ = c.Await(c.t.Context(), session.Status.Halted)
		early <- !due.Load()
	}()
	return func(release func()) {
		c.t.Helper()
		due.Store(true)
		release()
		c.reaches(session.Idle)
		equal(c.t, <-early, false)
	}
}

func (c *claudeTree) runsEverything() {
	const quoted = `[execute completed`
	terminal := c.Status().Terminal
	named := func(want string) { equal(c.t, c.allows(), want) }
	ends := c.begins("@nest")
	named("Inner")
	c.inner.WaitReached(c.t)
	c.has("Outer/Inner in_progress")
	equal(c.t, c.child("Outer").Running() || terminal, true) // in its own UI, no agent waits for another
	ends(c.inner.Release)
	c.has("/Outer completed", "Outer/Inner completed")
	c.opens("Inner", "user: @inner", quoted, "agent: Dug deep.")
	if !terminal {
		c.opens("Outer", "user: @outer", "[think completed", "agent: Outer report.")
	}

	c.send("@serve")
	named("")
	c.has("/Server in_progress")
	equal(c.t, c.reaches(session.Idle).RunningBelow, 1)
	c.opens("Server", "up")

	ends = c.begins("@leave")
	c.later.WaitReached(c.t)
	c.has("/Later in_progress")
	mock.Eventually(c.t, "the turn has replied", func() bool {
		c.catchUp()
		said := c.lines()
		if terminal { // there the turn lasts as long as its agents
			said = c.Status().Screen.Text()
		}
		return strings.Count(strings.Join(said, "\n"), "Started.") == 2
	})
	c.later.Release()
	c.woken.WaitReached(c.t)
	c.has("/Later completed")
	ends(c.woken.Release)
	c.opens("Later", "user: @later", "agent: Working late.")

	ends = c.begins("use a workflow @flow")
	named("")
	c.has("/Run a probe Scan in_progress", "Run a probe/scanner Scan in_progress", "Run a probe/quick Scan completed")
	if from := c.allows(); terminal || from != "Run a probe" {
		equal(c.t, from, "scanner")
	}
	c.has("/Run a probe Sum in_progress", "Run a probe/adder Sum in_progress")
	c.opens("scanner", "user: @scan", quoted, "agent: Scanned.")
	ends(c.sum.Release)
	lacks(c.t, strings.Join(c.lines(), "\n"), "$ touch scanned.txt")

	c.WriteFile(c.Path("quit"), "")
	c.has(claudeFinished...)
	c.opens("Server", "up", "down", "[exited with code 0]")
	equal(c.t, len(c.rows()), len(claudeFinished))
	for _, child := range c.reaches(session.Idle).Tree {
		equal(c.t, child.Tokens > 0, child.Kind != transcript.ChildShell)
	}
}

var claudeFinished = []string{
	"/Outer completed", "Outer/Inner completed", "/Server completed", "/Later completed", "/Run a probe Sum completed",
	"Run a probe/scanner Scan completed", "Run a probe/quick Scan completed", "Run a probe/adder Sum completed",
}

func TestRealClaudeTreeIsFollowedAndFoundAgain(t *testing.T) {
	c, w := newClaudeTree(t, false)
	c.runsEverything()
	c.stop()

	stranger := c.window(t)
	found, _ := stranger.foreign(c.Project)
	id := c.ID()
	for _, c.tab = range []*tab{stranger.imports(found[0]), w.restarted().open(id)} {
		c.has(claudeFinished...)
		c.opens("Inner", "user: @inner", "[execute completed", "agent: Dug deep.")
		c.opens("adder", "user: @sum", "agent: Added up.")
	}
	before := c.said()
	c.Start(session.Choices{})
	c.reaches(session.Idle)
	equal(t, c.said(), before)
	c.send("@strand")
	c.has("/Endless in_progress")
	equal(t, len(c.rows()), len(claudeFinished)+1)
}

func TestRealClaudeTreeOnTheTerminalRoute(t *testing.T) {
	c, _ := newClaudeTree(t, true)
	c.runsEverything()
}

func TestRealClaudeChildrenAreStopped(t *testing.T) {
	c, _ := newClaudeTree(t, false)
	strand := func() {
		c.send("@strand")
		c.until("the turn has left it running", func() bool {
			return c.child("Endless").Stoppable && c.child("Endless").Running() && c.entries[len(c.entries)-1].End != nil
		})
		equal(t, c.Status().Halted(), false)
	}
	strand()
	c.StopChild(c.child("Endless").ID)
	c.reaches(session.Idle)
	equal(t, c.rows(), []string{"/Endless cancelled"})

	c.send("@nest")
	c.allows()
	c.inner.WaitReached(t)
	c.Cancel()
	c.reaches(session.Idle)
	c.has("/Outer cancelled", "Outer/Inner cancelled")

	c.send("use a workflow @flow")
	c.allows()
	c.allows()
	c.has("Run a probe/adder Sum in_progress")
	c.Cancel()
	c.reaches(session.Idle)
	c.has("/Run a probe Sum cancelled", "Run a probe/adder Sum cancelled")

	c.send("@serve")
	c.allows()
	c.has("/Server in_progress")
	c.reaches(session.Idle)
	strand()
	c.stop()
	equal(t, c.Status().RunningBelow, 0)
	c.Start(session.Choices{})
	c.reaches(session.Idle)
	c.exchange(session.Typed("@quick"))
	equal(t, c.Status().RunningBelow, 0)
}
