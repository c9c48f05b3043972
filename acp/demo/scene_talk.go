package demo

import (
	"crypto/rand"
	_ "embed"
	"fmt"

	sdk "github.com/coder/acp-go-sdk"
)

//go:embed script/tour.md
var tour string

func showMarkdown(t *turn) { t.say(tour) }

// releaseForm's names sort in the order of asking, which is the order in which a map is encoded.
var releaseForm = sdk.ElicitationSchema{
	Type:     "object",
	Required: []string{"channel"},
	Properties: map[string]sdk.ElicitationPropertySchema{
		"channel": {String: &sdk.ElicitationPropertySchemaString{Title: new("Channel"), OneOf: []sdk.EnumOption{
			{Const: "beta", Title: "Beta", Description: new("A tenth of the customers")},
			{Const: "stable", Title: "Stable", Description: new("Everyone")},
		}}},
		"headline": {String: &sdk.ElicitationPropertySchemaString{Title: new("Headline"), Description: new("One line for the changelog")}},
		"notify":   {Boolean: &sdk.ElicitationPropertySchemaBoolean{Title: new("Notify the team"), Default: new(true)}},
	},
}

func askQuestions(t *turn) {
	if t.client.Elicitation == nil || t.client.Elicitation.Form == nil {
		t.say("This scripted scene needs a client that can show forms.")
		return
	}
	t.say("I need three answers before I plan the release.")
	if t.over() {
		return
	}
	var answer sdk.CreateElicitationResponse
	answer, t.err = t.conn.CreateElicitation(t.ctx, sdk.CreateElicitationRequest{Form: &sdk.CreateElicitationForm{
		Mode: "form", Message: "How should this release go out?", RequestedSchema: releaseForm,
		Session: &sdk.ElicitationSessionScope{SessionId: t.id},
	}})
	if answer.Accept == nil {
		t.say("Understood: you declined to answer, so this scripted scene ends here.")
		return
	}
	given := answer.Accept.Content
	t.say(fmt.Sprintf("You answered:\n\n- Channel: %s\n- Headline: %s\n- Notify the team: %s\n\nThis scene is scripted, so nothing is released.",
		shown(given["channel"]), shown(given["headline"]), shown(given["notify"])))
}

func shown(value sdk.ElicitationContentValue) string {
	switch {
	case value.String != nil && *value.String != "":
		return string(*value.String)
	case value.Boolean == nil:
		return "not given"
	case bool(*value.Boolean):
		return "yes"
	}
	return "no"
}

func compact(t *turn) {
	var takes sdk.ClientSessionCapabilities
	if t.client.Session != nil {
		takes = *t.client.Session
	}
	if takes.Notices != nil {
		t.update(sdk.SessionUpdate{Notice: &sdk.SessionUpdateNotice{
			Severity: sdk.NoticeSeverityWarning, Title: "The context is filling up", Description: new("A scripted notice: nothing is wrong."),
		}})
	}
	if takes.Compaction != nil {
		running := sdk.SessionCompactionUpdate{CompactionId: sdk.CompactionId(rand.Text()), Status: sdk.CompactionStatusInProgress}
		t.send(t.lasting(), sdk.SessionUpdate{CompactionUpdate: &running})
		t.pause(4 * beat)
		ended := sdk.SessionCompactionUpdate{CompactionId: running.CompactionId, Status: sdk.CompactionStatusCancelled}
		if !t.over() {
			ended.Status = sdk.CompactionStatusCompleted
			ended.Summary = sdk.PatchSet([]sdk.ContentBlock{sdk.TextBlock("The user is trying out battlelab on a sample shop.")})
		}
		t.send(t.lasting(), sdk.SessionUpdate{CompactionUpdate: &ended})
	}
	if !t.over() {
		t.tokens = 0
	}
	t.say("The context is compacted, as far as a scripted agent has one.")
}
