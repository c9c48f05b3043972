package assist

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzObjectIn(f *testing.F) {
	for _, seed := range []string{"", "Sure:\n```json\n", `{"a": [1, {"text": 2}]} {oops} `, `<think>{"text": "first"}</think>`, `{"text": "cut`} {
		f.Add(seed, "it {is} \"so\"")
	}
	f.Fuzz(func(t *testing.T, prose, text string) {
		type reply struct{ Text string }
		same := func(text string) string { return text }
		if got, err := objectIn[reply](prose, same); (err == nil) == (got == reply{}) {
			t.Errorf("%+v came with %v", got, err)
		}
		want := reply{"x" + strings.ToValidUTF8(text, "")}
		object, _ := json.Marshal(want)
		// A line of prose ends whatever was left open before it.
		if got, err := objectIn[reply](prose+"\nHere it is:\n"+string(object), same); err != nil || got != want {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}
