package session_test

import (
	"os"
	"path/filepath"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

func TestQueuedMessagesGoInOrderUnlessTakenBack(t *testing.T) {
	s, agent := newWindow(t).starting()
	s.send("one", "two", "three")
	id := s.Status().Queue[1].ID
	message, waiting := s.Unqueue(id)
	equal(t, message.Text, "two")
	_, again := s.Unqueue(id)
	equal(t, []bool{waiting, again}, []bool{true, false})

	agent.Open()
	for _, want := range []string{"one", "three"} {
		equal(t, agent.Prompt().Text(), want)
		agent.Sync()
		agent.EndTurn("end_turn")
	}
	s.reaches(session.Idle)
	s.shows("user: one", "-- end_turn", "user: three", "-- end_turn")
}

func TestTheQueuePausesAfterTrouble(t *testing.T) {
	for name, trouble := range map[string]func(*tab, *mock.Agent, mock.Message){
		"a cancel": func(s *tab, a *mock.Agent, _ mock.Message) {
			s.Cancel()
			a.Expect("session/cancel")
			a.EndTurn("cancelled")
		},
		"a rejection": func(s *tab, a *mock.Agent, _ mock.Message) {
			a.Ask(0, `{"toolCallId":"t"}`)
			must(s.t, s.Decline(s.asks(1)[0].ID))
			a.Answer(0)
			a.EndTurn("end_turn")
		},
		"an error":  func(_ *tab, a *mock.Agent, prompt mock.Message) { a.Refuse(prompt, `{"code":1,"message":"no"}`) },
		"a refusal": func(_ *tab, a *mock.Agent, _ mock.Message) { a.EndTurn("refusal") },
	} {
		t.Run(name, func(t *testing.T) {
			s, agent := newWindow(t).idle()
			s.send("go", "next")
			trouble(s, agent, agent.Prompt())
			s.reaches(session.Idle)
			equal(t, s.queue(), []string{"next (paused)"})
			s.ResumeQueue()
			equal(t, agent.Prompt().Text(), "next")
		})
	}
}

func TestARejectionsReasonGoesNextAndAlone(t *testing.T) {
	for _, ending := range []string{"end_turn", "cancelled"} {
		s, agent := newWindow(t).working()
		s.send("queued")
		agent.Ask(0, `{"toolCallId":"t"}`)
		s.choose(s.asks(1)[0], transcript.RejectOnce, "use make")
		equal(t, agent.Chosen(0), "reject")
		agent.EndTurn(ending)
		equal(t, agent.Prompt().Text(), "use make")
		agent.EndTurn("end_turn")
		s.reaches(session.Idle)
		equal(t, s.queue(), []string{"queued (paused)"})
	}
}

func TestSendNowJoinsTheTurnOrLosesNothing(t *testing.T) {
	s, agent := newWindow(t).working()
	s.send("joins", "refused", "late")
	steer := func() mock.Message {
		queue := s.Status().Queue
		s.SendNow(queue[len(queue)-1].ID)
		return agent.Expect("_session/steering")
	}
	queued := func(count int) {
		s.catchUp()
		s.until("the message is back", func() bool { return len(s.status.Queue) == count })
	}
	agent.Reply(steer(), `{"outcome":"promptRequired"}`)
	queued(3)
	agent.Refuse(steer(), `{"code":1,"message":"busy"}`)
	queued(3)
	call := steer()
	equal(t, call.Text(), "joins")
	agent.Say("Before.")
	agent.Reply(call, `{"outcome":"injected"}`)
	agent.Say("After.")
	agent.Sync()
	equal(t, s.queue(), []string{"refused (paused)", "late"})
	s.shows("user: go", "notice error: The message could not join the turn, and is back in the queue: busy", "agent: Before.", "user: joins", "agent: After.")
}

func TestSendNowOnlyMovesAMessageUpWhereNothingSteers(t *testing.T) {
	s, agent := newWindow(t).starting()
	agent.Hello()
	agent.Begin()
	s.send("go", "one", "two")
	agent.Prompt()
	s.SendNow(s.Status().Queue[1].ID)
	agent.EndTurn("end_turn")
	equal(t, agent.Prompt().Text(), "two")
}

func TestOnlyTheUsersOwnLeadingSlashIsACommand(t *testing.T) {
	s, agent := newWindow(t).idle()
	for _, c := range []struct {
		message session.Message
		want    string
	}{
		{session.Typed("/compact"), "/compact"},
		{session.Message{Text: "/logout"}, "\u200b/logout"},
		{session.Message{Text: "\ufeff\n !rm x"}, "\u200b\ufeff\n !rm x"},
		{session.Message{Text: "a/b!"}, "a/b!"},
	} {
		must(t, s.Send(c.message))
		equal(t, agent.Prompt().Text(), c.want)
		agent.EndTurn("end_turn")
	}
	contains(t, s.Send(session.Typed(" \n")).Error(), "nothing to send")
}

func TestPicturesAreAttachedOrSaidNotToBe(t *testing.T) {
	picture := transcript.Image{Name: "shot", Path: filepath.Join(t.TempDir(), "shot.png")}
	must(t, os.WriteFile(picture.Path, []byte("\x89PNG\r\n\x1a\n"), 0o600))
	w := newWindow(t)

	s, agent := w.idle()
	must(t, s.Send(session.Typed("look", picture, transcript.Image{Name: "lost", Path: picture.Path + ".gone"})))
	contains(t, agent.Prompt().Param("prompt"), `"text":"look"`, `"data":"iVBORw0KGgo="`, `"mimeType":"image/png"`)
	s.catchUp()
	contains(t, s.lines()[1], "warning: lost was not attached")

	s, agent = w.starting()
	agent.Hello()
	agent.Begin()
	must(t, s.Send(session.Typed("look", picture)))
	equal(t, agent.Prompt().Text(), "look "+picture.Path)
	s.catchUp()
	contains(t, s.lines()[1], "takes no pictures")
}

func TestAMessageRefusedForWantOfSignInIsKept(t *testing.T) {
	s, agent := newWindow(t).idle()
	s.send("go")
	agent.Refuse(agent.Prompt(), `{"code":-32000,"message":"Authentication required"}`)
	s.reaches(session.Idle)
	contains(t, s.lines()[1], "-- error", "not signed in")
	equal(t, s.queue(), []string{"go (paused)"})
	equal(t, s.status.Prompted, false)
}
