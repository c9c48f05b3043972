package typed

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"battlelab/acp/session"
	"battlelab/store"
)

const (
	maxMetadataSize = 64 << 20
	lockPatience    = 5 * time.Second
)

func metadataPath(sessions *session.Manager) string {
	path := filepath.Join(sessions.Paths.Home, ".config", "agent-sessions", "metadata.json")
	for _, variable := range sessions.Env {
		if value, set := strings.CutPrefix(variable, "AGENT_SESSIONS_METADATA="); set && value != "" {
			path = value
		}
	}
	return path
}

// putAway gives the conversations, as "harness:id", that the user has archived in the web app or kept from its model.
func putAway(ctx context.Context, path string) (map[string]bool, error) {
	ctx, done := context.WithTimeout(ctx, lockPatience)
	defer done()
	// The web app empties the file and writes it again, under this lock.
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	var text string
	_, err := lock.TryRLockContext(ctx, 20*time.Millisecond)
	if err == nil {
		text, err = store.ReadText(path, maxMetadataSize)
	}
	var rows map[string]struct {
		Archived bool `json:"archived"`
		Excluded bool `json:"review_excluded"`
	}
	// A conversation may be filed under the name that it had before its harness gave it an id.
	var names struct {
		Aliases map[string]string `json:"__aliases__"`
	}
	if err == nil && text != "" {
		err = errors.Join(json.Unmarshal([]byte(text), &rows), json.Unmarshal([]byte(text), &names))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("which sessions the web app has archived is not known: mend or remove %s: %w", path, err)
	}
	away := map[string]bool{}
	for key, row := range rows {
		if !strings.Contains(key, ":") {
			key = "claude:" + key // from before it knew other harnesses
		}
		if row.Archived || row.Excluded {
			away[key], away[names.Aliases[key]] = true, true
		}
	}
	return away, nil
}
