package battle

import (
	"cmp"
	"slices"
)

// Score is how a loadout has done in the battles that have a winner.
type Score struct {
	Name    string `json:"name"`
	Wins    int    `json:"wins"`
	Battles int    `json:"battles"`
}

// Scoreboard ranks the loadouts by their wins, and then by how few battles those took.
func Scoreboard(battles []Battle) (scores []Score) {
	for _, battle := range battles {
		counted := map[string]bool{}
		for _, c := range battle.Contenders {
			if battle.Winner == "" {
				break
			}
			i := slices.IndexFunc(scores, func(s Score) bool { return s.Name == c.Loadout })
			if i < 0 {
				i, scores = len(scores), append(scores, Score{Name: c.Loadout})
			}
			if !counted[c.Loadout] {
				counted[c.Loadout] = true
				scores[i].Battles++
			}
			if c.Name == battle.Winner {
				scores[i].Wins++
			}
		}
	}
	slices.SortFunc(scores, func(a, b Score) int { return cmp.Or(b.Wins-a.Wins, a.Battles-b.Battles, cmp.Compare(a.Name, b.Name)) })
	return scores
}
