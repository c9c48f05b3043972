package workflow_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/store/registry"
	"battlelab/store/transcript"
)

var twoSteps = "[input.task]\n" + phase("One") + member("a", "do {{task}}") + phase("Two") + member("b", "{{a}} for {{task}}")

var taskX = map[string]string{"task": "x"}

func TestPhasesRunInOrderWithinTheLimitAndValuesStayText(t *testing.T) {
	c := newScene(t, "parallel = 2\n[input.task]\n"+phase("Fan")+member("a", "a {{task}}")+member("b", "b")+member("c", "c")+
		phase("Sum")+member("sum", "{{a}}|{{b}}|{{c}}"))
	must(t, c.start(map[string]string{"task": "{{b}}"}))
	first := c.hears("a {{b}}", "b")
	c.is("running: running running waiting waiting")
	first[0].answer("/compact {{task}}")
	third := c.hears("c")[0]
	if live := c.sessions.Live(); len(live) != 2 {
		t.Errorf("%d sessions are live", len(live))
	}
	first[1].answer("B")
	third.answer("C")
	c.hears("\u200b/compact {{task}}|B|C")[0].answer("All told.")
	run := c.is("done: done done done done")
	if result := run.Result(); len(result) != 1 || result[0].Answer != "All told." || len(c.sessions.Live()) != 0 {
		t.Errorf("the result is %+v, and live are %v", result, c.sessions.Live())
	}

	later := c.another()
	parent, err := later.sessions.Open(run.Session)
	must(t, err)
	tree := parent.Status().Tree
	if len(tree) != 5 || tree[0].Kind != transcript.ChildRun || tree[0].Status != transcript.Completed ||
		tree[4].Parent != run.ID || tree[4].Phase != "Sum" || tree[4].Session != run.Members[3].Session {
		t.Errorf("the stored tree is %+v", tree)
	}
	last, err := later.sessions.Open(run.Members[3].Session)
	must(t, err)
	if author := last.Entries()[0].Author; author != transcript.ByWorkflow {
		t.Errorf("the prompt is by %q", author)
	}
	refused(t, c.goOn(""), "is done")
}

func TestAFailedMemberIsRetriedBesideTheOthersAndAfterThem(t *testing.T) {
	c := newScene(t, phase("One")+member("a", "a")+member("b", "b")+phase("Two")+member("c", "{{a}}{{b}}"))
	must(t, c.start(nil))
	jobs := c.hears("a", "b")
	jobs[0].Stderr("out of credit\n")
	jobs[0].Exit(3)
	if cause := c.is("running: failed running waiting").Members[0].Cause; !strings.Contains(cause, "out of credit") {
		t.Errorf("the cause is %q", cause)
	}
	refused(t, c.goOn("b"), "b is running")
	must(t, c.goOn("a"))
	c.hears("a")[0].Exit(3)
	jobs[1].answer("B")
	c.is("failed: failed done waiting")
	must(t, c.goOn("a"))
	c.hears("a")[0].answer("A")
	c.hears("AB")[0].answer("C")
	c.is("done: done done done")
}

func TestOneProcessDrivesARunAndTheNextGoesOnFromWhatItStartedWith(t *testing.T) {
	c := newScene(t, twoSteps)
	must(t, c.start(taskX))
	c.hears("do x")[0].answer("A")
	c.hears("A for x")
	next := c.another()
	if !next.is("running: done running").Elsewhere {
		t.Error("it is not shown as driven elsewhere")
	}
	refused(t, next.goOn(""), "another battlelab window")
	refused(t, next.runs.Cancel(c.id), "another battlelab window")

	c.close()
	next.define("no longer a workflow")
	next.is("paused: done paused")
	must(t, next.goOn(""))
	next.hears("A for x")[0].answer("B")
	next.is("done: done done")
}

func TestACancelEndsTheMembersAndLosesNothing(t *testing.T) {
	c := newScene(t, twoSteps)
	must(t, c.start(taskX))
	c.hears("do x")
	must(t, c.runs.Cancel(c.id))
	c.is("cancelled: cancelled waiting")
	if live := c.sessions.Live(); len(live) > 0 {
		t.Errorf("still live: %v", live)
	}
	must(t, c.goOn(""))
	c.hears("do x")
}

func TestNothingStartsUnlessEverythingIsInOrder(t *testing.T) {
	c := newScene(t, twoSteps)
	c.home.StoreSecret("token", "tok-0123456789abcdef")
	refused(t, c.start(nil), `"task" is required`)
	refused(t, c.start(map[string]string{"task": "x", "tsak": "y"}), "its inputs are: task")
	refused(t, c.start(map[string]string{"task": "use tok-0123456789abcdef"}), "holds a stored secret")
	for last, want := range map[string]string{
		"loadout = 'nobody'":                "line 12: phase[2].member[1].loadout: no loadout or harness",
		"loadout = 'absent'":                "no-such-agent",
		"loadout = 'shell'":                 "would run the message as a command",
		"loadout = 'mock'\nworktree = true": "not in a git repository",
	} {
		c.define(phase("One") + member("a", "a") + phase("Two") + "[[phase.member]]\nname = 'b'\n" + last + "\nprompt = 'b'")
		refused(t, c.start(nil), want)
	}
	if runs, err := c.runs.All(); err != nil || len(runs)+len(c.jobs) > 0 {
		t.Errorf("%d runs and %d prompts; %v", len(runs), len(c.jobs), err)
	}
}

func TestAWorktreeOutlastsARetryAndIsSharedWithALaterMember(t *testing.T) {
	c := newScene(t, phase("One")+member("a", "a", "worktree = true")+member("b", "b", "worktree = true")+phase("Two")+member("c", "c", "worktree = 'a'"))
	git := exec.CommandContext(c.ctx, "sh", "-c", "git init -q && git -c user.name=T -c user.email=t@example.com commit -q --allow-empty -m first")
	git.Dir, git.Env = c.dir, []string{"HOME=" + c.sessions.Paths.Home, "PATH=/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM=1"}
	must(t, git.Run())
	must(t, c.start(nil))
	jobs := c.hears("a", "b")
	jobs[0].Exit(1)
	jobs[1].answer("B")
	first := c.is("failed: failed done waiting").Members[0].Dir
	must(t, c.goOn(""))
	c.hears("a")[0].answer("A")
	c.hears("c")[0].answer("C")
	for _, m := range c.is("done: done done done").Members {
		s, err := c.sessions.Open(m.Session)
		must(t, err)
		if dir := s.Status().Dir; dir == c.dir || (dir == first) != (m.Name != "b") {
			t.Errorf("%s worked in %s, and the first attempt in %s", m.Name, dir, first)
		}
	}
}

func TestAProjectWithoutTranscriptsStoresNoInputOrAnswer(t *testing.T) {
	c := newScene(t, twoSteps)
	must(t, c.sessions.ChangeProject(c.dir, func(p *registry.Project) { p.Unlogged = true }))
	must(t, c.start(map[string]string{"task": "quince"}))
	c.hears("do quince")[0].answer("medlar")
	c.hears("medlar for quince")[0].Exit(1)
	c.is("failed: done failed")
	must(t, c.goOn("b"))
	c.hears("medlar for quince")
	c.close()
	refused(t, c.another().goOn(""), "keeps no transcripts")
	must(t, filepath.WalkDir(c.sessions.Paths.State, func(path string, _ os.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "quince") || strings.Contains(string(data), "medlar") {
			t.Errorf("%s has the run's text", path)
		}
		return err
	}))
}
