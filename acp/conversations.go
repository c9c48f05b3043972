package acp

import (
	"context"
	"errors"
	"time"

	sdk "github.com/coder/acp-go-sdk"
)

// Listed is a conversation that a harness has. Its title is raw, and may be "".
type Listed struct {
	ID, Dir, Title string
	Updated        time.Time
}

// List gives the harness's conversations, in whatever directory.
func (c *Client) List(ctx context.Context) ([]Listed, error) {
	var all []Listed
	var params sdk.ListSessionsRequest
	for {
		var page sdk.ListSessionsResponse
		if err := call(ctx, &c.wire, sdk.AgentMethodSessionList, params, func(r sdk.ListSessionsResponse) { page = r }); err != nil {
			return nil, err
		}
		for _, one := range page.Sessions {
			updated, _ := time.Parse(time.RFC3339, value(one.UpdatedAt)) // it is optional
			all = append(all, Listed{ID: string(one.SessionId), Dir: one.Cwd, Title: value(one.Title), Updated: updated})
		}
		if next := value(page.NextCursor); next == "" || next == value(params.Cursor) {
			return all, nil
		}
		params.Cursor = page.NextCursor
	}
}

// Fork copies a conversation, and gives the copy's id. The conversation need not be open in this process.
func (c *Client) Fork(ctx context.Context, conversation string) (string, error) {
	params := sdk.UnstableForkSessionRequest{SessionId: sdk.SessionId(conversation), Cwd: c.config.Command.Dir}
	var fork opened
	if err := call(ctx, &c.wire, sdk.AgentMethodSessionFork, params, func(answer opened) { fork = answer }); err != nil {
		return "", err
	}
	if fork.SessionID == "" || fork.SessionID == conversation {
		return "", errors.New("it gave the fork no id of its own")
	}
	return fork.SessionID, nil
}
