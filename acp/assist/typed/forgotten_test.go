package typed_test

import (
	"testing"

	"battlelab/store/registry"
)

func TestConversationsOutliveOurRecordOfThem(t *testing.T) {
	for name, lose := range map[string]func(home){
		"deleted": func(h home) { must(h.t, h.Sessions.Delete(h.t.Context(), "a")) },
		"left for another, then archived": func(h home) {
			s, err := h.Sessions.Registry().Find("a")
			must(h.t, err)
			s.Conversation = "b"
			must(h.t, h.Sessions.Registry().Save(s, nil))
			must(h.t, h.Sessions.Registry().SetArchived("a", true))
		},
		"not kept for a while": func(h home) {
			for _, unlogged := range []bool{true, false} {
				must(h.t, h.Sessions.Registry().ChangeProject(h.path("project"), func(p *registry.Project) { p.Unlogged = unlogged }))
				h.ours("claude", "a", h.ago(5), said(h.ago(9), byUser, foreign))
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.ours("claude", "a", h.ago(5), said(h.ago(9), byUser, first))
			h.claude("a", h.user(h.ago(9), first), h.user(h.ago(8), foreign))
			equal(t, counts(h.gather()), []string{"1/1 " + first})
			lose(h)
			equal(t, counts(h.gather()), nil)
		})
	}
}
