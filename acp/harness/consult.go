package harness

// Question is put to a model, which has nothing else to go by.
type Question struct {
	Instructions, Input string
	// Model is "" for the default.
	Model string
}
