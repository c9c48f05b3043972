package overview

import "battlelab/store/transcript"

// Money writes a cost as the card does, or "" for an unknown one.
func Money(cost *transcript.Cost) string { return money(cost) }
