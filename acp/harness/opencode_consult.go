package harness

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"battlelab/acp"
)

var opencodeConsultant = &consultant{programs: [][]string{{"opencode"}}, ask: opencodeAsk}

const opencodeAgent = "battlelab-consult"

func opencodeAsk(ctx context.Context, c *consultation) (string, error) {
	c.env = append(c.env, "OPENCODE_PURE=1", "OPENCODE_AUTO_SHARE=0", "OPENCODE_DISABLE_PROJECT_CONFIG=1", "OPENCODE_DISABLE_AUTOUPDATE=1",
		"OPENCODE_DISABLE_CLAUDE_CODE=1", "OPENCODE_DISABLE_EXTERNAL_SKILLS=1", `OPENCODE_PERMISSION={"*":"deny"}`)
	recorded := opencodeDatabase(c.env).mayHoldLogin(ctx)
	if !recorded {
		c.env = append(c.env, "OPENCODE_DB=:memory:")
	}
	settings, err := opencodeAllOff(ctx, c)
	if err != nil {
		return "", err
	}
	c.env = append(c.env, "OPENCODE_CONFIG_CONTENT="+settings)
	printed, err := c.put(ctx, c.Input, "run", "--pure", "--format=json", "--agent="+opencodeAgent, "--title=battlelab")
	var reply, conversation string
	for line := range bytes.Lines(printed) {
		event := acp.Peek[struct {
			Type, SessionID string
			Part            struct{ Text string }
			Error           struct {
				Name string
				Data struct{ Message string }
			}
		}](line)
		switch conversation = cmp.Or(event.SessionID, conversation); event.Type {
		case "text":
			reply = event.Part.Text
		case "error":
			err = errors.New(cmp.Or(event.Error.Data.Message, event.Error.Name))
		}
	}
	if recorded && plainID().MatchString(conversation) {
		ctx, done := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer done()
		_, _ = c.run(ctx, "", "session", "delete", conversation) // if it stays, its folder keeps it out of our lists
	}
	return reply, err
}

// mayHoldLogin reports whether OpenCode may need its database to sign in. Most logins are in a file beside it.
func (path opencodeDB) mayHoldLogin(ctx context.Context) (found bool) {
	const logins = "SELECT 1 FROM account UNION SELECT 1 FROM control_account UNION SELECT 1 FROM credential"
	err := path.query(ctx, logins, "", func(*sql.Rows) error {
		found = true
		return nil
	})
	return found || err != nil
}

// opencodeAllOff gives settings that go over the user's: an agent that has no tools, and each MCP server disabled by name.
func opencodeAllOff(ctx context.Context, c *consultation) (string, error) {
	printed, err := c.run(ctx, "", "debug", "config")
	var resolved struct{ MCP map[string]struct{} }
	if err == nil {
		err = json.Unmarshal(printed, &resolved)
	}
	if err != nil {
		return "", fmt.Errorf(serversUnknown, err)
	}
	var servers []string
	for name := range resolved.MCP {
		servers = append(servers, quoted(name)+`:{"enabled":false}`)
	}
	settings := map[string]json.RawMessage{}
	if theirs := c.env.get("OPENCODE_CONFIG_CONTENT"); theirs != "" && (json.Unmarshal([]byte(theirs), &settings) != nil || settings == nil) {
		return "", errors.New("nothing was sent, as OPENCODE_CONFIG_CONTENT is not a plain JSON object; take out its comments and trailing commas")
	}
	settings["mcp"] = []byte("{" + strings.Join(servers, ",") + "}")
	settings["share"], settings["snapshot"] = []byte(`"disabled"`), []byte("false")
	settings["agent"] = fmt.Appendf(nil, `{%q:{"mode":"primary","permission":{"*":"deny"},"prompt":%s}}`, opencodeAgent, quoted("{file:"+c.instructions+"}"))
	text, err := json.Marshal(settings)
	return string(text), err
}
