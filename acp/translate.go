package acp

import (
	"encoding/base64"
	"fmt"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"battlelab/store/transcript"
)

// translate gives the event for an update, or nil for one that we have no use for.
func (c *Client) translate(session string, u sdk.SessionUpdate) transcript.Event {
	switch {
	case u.AgentMessageChunk != nil:
		return content(u.AgentMessageChunk.Content, string(value(u.AgentMessageChunk.MessageId)))
	case u.Plan != nil:
		return transcript.Plan{Steps: steps(u.Plan.Entries)}
	case u.PlanUpdate != nil && u.PlanUpdate.Plan.Items != nil:
		return transcript.Plan{ID: string(u.PlanUpdate.Plan.Items.PlanId), Steps: steps(u.PlanUpdate.Plan.Items.Entries)}
	case u.PlanUpdate != nil && u.PlanUpdate.Plan.Markdown != nil:
		return transcript.Plan{ID: string(u.PlanUpdate.Plan.Markdown.PlanId), Markdown: u.PlanUpdate.Plan.Markdown.Content}
	case u.PlanRemoved != nil:
		return transcript.Plan{ID: string(u.PlanRemoved.PlanId)}
	case u.AvailableCommandsUpdate != nil:
		return commands(u.AvailableCommandsUpdate.AvailableCommands)
	case u.CurrentModeUpdate != nil:
		return transcript.ModeChanged(u.CurrentModeUpdate.CurrentModeId)
	case u.ConfigOptionUpdate != nil && (c.Conversation() == session || c.Conversation() == ""):
		return c.change(func(s *settings) { s.replace(u.ConfigOptionUpdate.ConfigOptions) })
	case u.SessionInfoUpdate != nil && set(u.SessionInfoUpdate.Title) != "":
		return transcript.Title(set(u.SessionInfoUpdate.Title))
	case u.UsageUpdate != nil:
		usage := transcript.Usage{Used: int(u.UsageUpdate.Used), Size: int(u.UsageUpdate.Size)}
		if cost := u.UsageUpdate.Cost; cost != nil {
			usage.Cost = &transcript.Cost{Amount: cost.Amount, Currency: cost.Currency}
		}
		return usage
	case u.Notice != nil:
		return transcript.Notice{
			Level: transcript.Level(u.Notice.Severity),
			Text:  strings.TrimSpace(u.Notice.Title + "\n" + value(u.Notice.Description)),
		}
	case u.CompactionUpdate != nil:
		return transcript.Compaction{
			ID: string(u.CompactionUpdate.CompactionId), Status: transcript.Status(u.CompactionUpdate.Status),
			Summary: describe(set(u.CompactionUpdate.Summary)...) + set(u.CompactionUpdate.Error),
		}
	case u.CompactionSummaryChunk != nil:
		return transcript.Compaction{ID: string(u.CompactionSummaryChunk.CompactionId), More: describe(u.CompactionSummaryChunk.Content)}
	case u.SubagentUpdate != nil:
		return child(u.SubagentUpdate)
	case u.SessionMessage != nil && string(set(u.SessionMessage.RecipientSessionId)) == session && session != c.Conversation():
		return transcript.Chunk{Kind: transcript.KindUser, Message: string(u.SessionMessage.MessageId), Text: describe(set(u.SessionMessage.Content)...)}
	}
	return nil
}

// value is what a pointer points to, or the zero value.
func value[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

// set is what a patch sets, or the zero value.
func set[T any](patch sdk.Patch[T]) T { return value(patch.Ptr()) }

func content(block sdk.ContentBlock, message string) transcript.Event {
	if block.Image != nil {
		if data, err := base64.StdEncoding.DecodeString(block.Image.Data); err == nil && len(data) > 0 {
			return transcript.Picture{MIME: block.Image.MimeType, Data: data}
		}
	}
	return transcript.Chunk{Kind: transcript.KindAgent, Message: message, Text: describe(block)}
}

// describe gives content as text, naming what has none.
func describe(blocks ...sdk.ContentBlock) string {
	var parts []string
	for _, block := range blocks {
		switch {
		case block.Text != nil:
			parts = append(parts, block.Text.Text)
		case block.Image != nil:
			parts = append(parts, "["+block.Image.MimeType+"]")
		case block.Audio != nil:
			parts = append(parts, "["+block.Audio.MimeType+"]")
		case block.ResourceLink != nil:
			parts = append(parts, fmt.Sprintf("[%s](%s)", block.ResourceLink.Name, block.ResourceLink.Uri))
		case block.Resource != nil && block.Resource.Resource.TextResourceContents != nil:
			parts = append(parts, block.Resource.Resource.TextResourceContents.Text)
		case block.Resource != nil && block.Resource.Resource.BlobResourceContents != nil:
			parts = append(parts, "["+block.Resource.Resource.BlobResourceContents.Uri+"]")
		}
	}
	return strings.Join(parts, "\n")
}

func steps(entries []sdk.PlanEntry) []transcript.Step {
	var list []transcript.Step
	for _, entry := range entries {
		list = append(list, transcript.Step{Text: entry.Content, Status: transcript.Status(entry.Status)})
	}
	return list
}

func commands(offered []sdk.AvailableCommand) transcript.Commands {
	var list transcript.Commands
	for _, command := range offered {
		hint := value(value(command.Input).Unstructured).Hint
		list = append(list, transcript.Command{Name: command.Name, Description: command.Description, Hint: hint})
	}
	return list
}

func child(update *sdk.SessionSubagentUpdate) transcript.Child {
	event := transcript.Child{ID: string(update.SessionId), Title: set(update.Title), Streams: true, Stoppable: set(update.Capabilities).Cancel != nil}
	switch state := set(update.State); {
	case state.Running != nil || state.RequiresAction != nil:
		event.Status = transcript.InProgress
	case state.Idle != nil && state.Idle.Cancelled != nil:
		event.Status = transcript.Cancelled
	case state.Idle != nil && state.Idle.Error != nil:
		event.Status = transcript.Failed
	case state.Idle != nil:
		event.Status = transcript.Completed
	case state.Unknown != nil:
		event.Status = transcript.Pending
	}
	return event
}
