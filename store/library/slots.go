package library

// Slots lists the names of a text's {{slots}}, in order of first appearance.
func Slots(text string) []string { return Template{Body: text}.Undeclared() }

// Fill puts values in a text's slots, as for a template: literally, and without searching a value for slots.
func Fill(text string, values map[string]string) (string, error) {
	filled, tooLong := fill(text, values)
	if tooLong != nil {
		return "", tooLong
	}
	return filled, nil
}
