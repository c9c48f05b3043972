package battle

import (
	"crypto/sha256"
	"fmt"

	"battlelab/acp/session"
	"battlelab/store/registry"
)

// Lineup is what the form for a project's next battle starts out with.
type Lineup struct {
	Loadouts []string `json:"loadouts"`
	Check    string   `json:"check"`
}

func lineups(sessions *session.Manager, dir string) (all registry.Records[Lineup], key string, err error) {
	project, err := session.ProjectOf(dir)
	return registry.RecordsOf[Lineup](sessions.Registry(), "battle-lineup"), fmt.Sprintf("%x", sha256.Sum256([]byte(project))), err
}

// LastLineup is the one saved for a directory's project.
func LastLineup(sessions *session.Manager, dir string) (Lineup, error) {
	all, key, err := lineups(sessions, dir)
	if err != nil {
		return Lineup{}, err
	}
	lineup, _, err := all.Get(key)
	return lineup, err
}

// SaveLineup remembers a lineup for a directory's project, but for a check that holds a secret.
func SaveLineup(sessions *session.Manager, dir string, lineup Lineup) error {
	all, key, err := lineups(sessions, dir)
	if err != nil {
		return err
	}
	if sessions.Redactor.Mask(lineup.Check) != lineup.Check {
		lineup.Check = ""
	}
	return all.Put(key, lineup)
}
