package battle_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/acptest/mock"
	"battlelab/acp/acptest/rig"
	"battlelab/acp/assist"
	"battlelab/acp/crew/battle"
	"battlelab/acp/crew/worktree"
	"battlelab/acp/session"
	"battlelab/store/registry"
)

func TestMain(m *testing.M) { rig.Main(m) }

// scene is a repository, and loadouts whose names say how their scripted agent behaves.
type scene struct {
	*battle.Battles
	t        *testing.T
	ctx      context.Context
	home     *endpoint.Home
	sessions *session.Manager
	dir      string
}

func newScene(t *testing.T) *scene {
	t.Parallel()
	program := mock.New(t)
	program.Serve(func(a *mock.Agent) {
		a.Open()
		heard, part := a.Prompt().Text(), a.Getenv("PART")
		_ = os.WriteFile(filepath.Join(a.Dir, "total.txt"), []byte(part+"\n"), 0o600) // the tests read it
		a.Say(part + " heard " + heard)
		switch part {
		case "dies":
			a.Exit(3)
		case "asks":
			a.Ask(1, `{"toolCallId": "1", "title": "Run it"}`)
		case "deaf":
		default:
			a.EndTurn("end_turn")
		}
	})
	var command []string
	for _, arg := range program.Command() {
		command = append(command, mock.Quote(arg))
	}
	settings := "[harness.mock]\nacp = [" + strings.Join(command, ",") + "]\n[harness.absent]\nacp = ['no-such-agent']\n"
	for _, part := range []string{"good", "wrong", "dies", "asks", "deaf"} {
		settings += fmt.Sprintf("[loadout.%s]\nharness = 'mock'\nenv = {PART = %[1]q}\n", part)
	}
	ctx, done := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(done)
	c := &scene{t: t, ctx: ctx, dir: t.TempDir()}
	c.home = endpoint.NewHome(t, settings, "PATH=/usr/bin:/bin", "SHELL=/bin/sh", "GIT_CONFIG_NOSYSTEM=1")
	c.git("init", "--initial-branch=main")
	c.commit("total.txt", "old\n")
	return c.window()
}

// window is the same home in another process.
func (c *scene) window() *scene {
	next := *c
	next.sessions = session.NewManager(c.home.Sessions.Config)
	next.Battles = battle.New(assist.New(next.sessions))
	c.t.Cleanup(func() {
		next.Close()
		_ = next.sessions.Close()
	})
	return &next
}

func (c *scene) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *scene) refused(err error, because string) {
	c.t.Helper()
	if err == nil || !strings.Contains(err.Error(), because) {
		c.t.Fatalf("the error is %v, not about %q", err, because)
	}
}

func want[T comparable](t *testing.T, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Fatalf("got %v, want %v", got, wanted)
	}
}

func (c *scene) git(args ...string) {
	c.t.Helper()
	cmd := exec.CommandContext(c.ctx, "git", append([]string{"-c", "user.name=T", "-c", "user.email=t@example.com"}, args...)...)
	cmd.Dir, cmd.Env = c.dir, c.home.Sessions.Env
	c.must(cmd.Run())
}

func (c *scene) write(path, text string) { c.must(os.WriteFile(path, []byte(text), 0o600)) }

func (c *scene) commit(name, text string) {
	c.write(filepath.Join(c.dir, name), text)
	c.git("add", ".")
	c.git("commit", "-m", name)
}

func (c *scene) total() string {
	content, err := os.ReadFile(filepath.Join(c.dir, "total.txt"))
	c.must(err)
	return string(content)
}

func (c *scene) order(names ...string) battle.Order {
	order := battle.Order{Dir: c.dir, Message: session.Typed("fix it"), Check: "cat total.txt; grep -q good total.txt"}
	for _, name := range names {
		spec, err := c.sessions.Loadout(name)
		c.must(err)
		order.Specs = append(order.Specs, spec)
	}
	return order
}

func (c *scene) start(order battle.Order) string {
	c.t.Helper()
	plan, err := c.Prepare(c.ctx, order)
	c.must(err)
	b, err := c.Start(plan)
	c.must(err)
	return b.ID
}

// reaches waits for the contenders to be in some states.
func (c *scene) reaches(id string, states ...battle.State) (b battle.Battle) {
	c.t.Helper()
	for watch := c.Watch(id); !slices.EqualFunc(b.Contenders, states, func(c battle.Contender, s battle.State) bool { return c.State == s }); {
		next, err := watch.Next(c.ctx)
		if err != nil {
			c.t.Fatalf("%v; the battle is %+v", err, b)
		}
		b = next
	}
	return b
}

func (c *scene) fought(order battle.Order) battle.Battle {
	b, err := c.Wait(c.ctx, c.start(order))
	c.must(err)
	return b
}

func (c *scene) worktrees() int {
	all, err := worktree.All(c.sessions)
	c.must(err)
	return len(all)
}

func (c *scene) scores() string {
	all, err := c.List(c.dir)
	c.must(err)
	return fmt.Sprint(battle.Scoreboard(all))
}

func TestTheWinnerIsMergedAndScoredAfterARestart(t *testing.T) {
	c := newScene(t)
	c.write(filepath.Join(c.dir, "notes.txt"), "uncommitted")
	id := c.fought(c.order("wrong", "dies", "good")).ID
	c.must(c.sessions.Close())

	c = c.window()
	b := c.reaches(id, battle.Done, battle.Failed, battle.Done)
	wrong, dies, good := b.Contenders[0], b.Contenders[1], b.Contenders[2]
	want(t, fmt.Sprint(b.Message, b.LeftOut), "fix it1")
	want(t, good.Answer, "good heard fix it")
	want(t, fmt.Sprint(good.Diff.Files, good.Diff.Added, good.Diff.Removed, good.Check.Passed, good.Tokens, good.Cost), "[total.txt] 1 1 true 0 <nil>")
	want(t, *wrong.Check, battle.Verdict{Outcome: "exit status 1", Output: "wrong"})
	want(t, dies.Problem != "" && dies.Check == nil, true)
	want(t, c.total()+c.scores(), "old\n[]")

	_, err := c.Keep(c.ctx, id, 2)
	c.must(err)
	want(t, c.total()+c.scores(), "good\n[{good 1 1} {dies 0 1} {wrong 0 1}]")
	_, err = c.Keep(c.ctx, id, 0)
	c.refused(err, "good has won already")
	want(t, c.worktrees(), 3)

	c.write(filepath.Join(good.Dir, "later.txt"), "not merged")
	c.refused(c.Clear(c.ctx, id), "the worktree of good stays")
	want(t, c.worktrees(), 1)
}

func TestARefusedMergeChangesNothing(t *testing.T) {
	c := newScene(t)
	id := c.fought(c.order("good", "good")).ID
	c.write(filepath.Join(c.dir, "total.txt"), "mine\n")
	_, err := c.Keep(c.ctx, id, 1)
	c.refused(err, "uncommitted changes")
	c.commit("total.txt", "mine\n")
	_, err = c.Keep(c.ctx, id, 1)
	c.refused(err, "conflicts")
	want(t, c.total()+c.scores(), "mine\n[]")

	c.commit("total.txt", "old\n")
	_, err = c.Keep(c.ctx, id, 1)
	c.must(err)
	want(t, c.scores(), "[{good 1 1}]")
	c.must(c.Clear(c.ctx, id))
	want(t, c.worktrees(), 0)
}

func TestNothingStartsUnlessAllCan(t *testing.T) {
	c := newScene(t)
	empty, elsewhere := c.order("good", "wrong"), c.order("good", "wrong")
	empty.Message, elsewhere.Dir = session.Typed(" "), t.TempDir()
	for because, order := range map[string]battle.Order{
		"2 to 12": c.order("good"), "absent": c.order("good", "absent"), "nothing to send": empty, "not in a git repository": elsewhere,
	} {
		_, err := c.Prepare(c.ctx, order)
		c.refused(err, because)
	}
	want(t, c.worktrees()+len(c.sessions.Live()), 0)
}

func TestKeepingAWinnerStopsTheRest(t *testing.T) {
	c := newScene(t)
	id := c.start(c.order("asks", "deaf", "good"))
	b := c.reaches(id, battle.NeedsYou, battle.Working, battle.Done)
	want(t, b.Contenders[0].Answer, "asks heard fix it")
	_, err := c.Keep(c.ctx, id, 1)
	c.refused(err, "has not finished")

	other := c.window()
	other.reaches(id, battle.Working, battle.Working, battle.Done)
	c.refused(other.Clear(c.ctx, id), "another battlelab window")

	_, err = c.Keep(c.ctx, id, 2)
	c.must(err)
	other.reaches(id, battle.Cancelled, battle.Cancelled, battle.Done)
	want(t, len(c.sessions.Live()), 1)
}

func TestClosingInterruptsAndKeepsTheWork(t *testing.T) {
	c := newScene(t)
	id := c.start(c.order("asks", "good"))
	c.reaches(id, battle.NeedsYou, battle.Done)
	c.Close()
	b := c.window().reaches(id, battle.Interrupted, battle.Done)
	want(t, len(b.Contenders[0].Diff.Files), 1)
}

func TestLaterWorkMakesACheckStale(t *testing.T) {
	c := newScene(t)
	b := c.fought(c.order("good", "wrong"))
	c.write(filepath.Join(b.Contenders[0].Dir, "more.txt"), "more\n")
	b, err := c.Find(c.ctx, b.ID[:4])
	c.must(err)
	want(t, fmt.Sprint(b.Contenders[0].Check.Stale, b.Contenders[1].Check.Stale, b.Contenders[0].Diff.Files), "true false [more.txt total.txt]")

	c.write(filepath.Join(b.Contenders[1].Dir, "total.txt"), "as many lines\n")
	before := b.Contenders[1].Diff
	b, err = c.Find(c.ctx, b.ID)
	c.must(err)
	after := b.Contenders[1].Diff
	want(t, fmt.Sprint(after.Files, after.Added, after.Removed), fmt.Sprint(before.Files, before.Added, before.Removed))
	want(t, b.Contenders[1].Check.Stale, true)
}

func TestWordsAreMaskedAndGoWithTheirSessions(t *testing.T) {
	c := newScene(t)
	c.home.StoreSecret("token", "hunter2-hunter2")
	order := c.order("good", "wrong")
	order.Message = session.Typed("use hunter2-hunter2")
	b := c.fought(order)
	stored := func() string {
		b, err := c.window().Find(c.ctx, b.ID)
		c.must(err)
		return b.Message + "|" + b.Contenders[0].Answer + "|" + b.Contenders[0].Check.Output
	}
	want(t, stored(), "use [secret]|good heard use [secret]|good")
	for _, contender := range b.Contenders {
		c.must(c.sessions.Delete(c.ctx, contender.Session))
	}
	want(t, stored(), "||")

	c.must(c.sessions.ChangeProject(c.dir, func(p *registry.Project) { p.Unlogged = true }))
	b = c.fought(c.order("good", "wrong"))
	want(t, b.Contenders[0].Answer, "good heard fix it")
	want(t, stored(), "||")
}
