package assist

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"battlelab/redact"
)

var errCutOff = errors.New("the reply was cut off; try again, or choose a model with more room")

// objectIn finds the last JSON object that has something of T's, as models put one in a fence, in prose or after their reasoning.
func objectIn[T any](reply string, mask func(string) string) (last T, err error) {
	err = fmt.Errorf("the reply is not the JSON that was asked for: %q", excerpt(mask(reply)))
	for rest := reply; strings.Contains(rest, "{"); {
		rest = rest[strings.IndexByte(rest, '{'):]
		var raw json.RawMessage
		fault := json.NewDecoder(strings.NewReader(rest)).Decode(&raw)
		if syntax, broken := errors.AsType[*json.SyntaxError](fault); broken {
			rest = rest[max(syntax.Offset-1, 1):]
			continue
		}
		if errors.Is(fault, io.ErrUnexpectedEOF) {
			return *new(T), errCutOff
		}
		rest = rest[max(len(raw), 1):]
		var found T
		if masked, fault := redact.InJSON(raw, mask); fault == nil && json.Unmarshal(masked, &found) == nil && !reflect.ValueOf(found).IsZero() {
			last, err = found, nil
		}
	}
	return last, err
}

// excerpt is the start of a text that is masked already, on one line.
func excerpt(text string) string { return Shorten(OneLine(text), 200) }

// OneLine makes each run of white space a single space.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Shorten cuts a text to a number of characters, marking the cut. Mask it first.
func Shorten(text string, most int) string {
	count, cut := 0, 0
	for at := range text {
		if count++; count == most {
			cut = at
		} else if count > most {
			return text[:cut] + "…"
		}
	}
	return text
}
