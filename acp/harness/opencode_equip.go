package harness

import (
	"cmp"
	"encoding/json"

	"battlelab/acp"
)

const opencodeInline = "OPENCODE_CONFIG_CONTENT"

// OpenCode joins the lists of instruction files from all of its settings.
var opencodeInstructs = &means{
	how: "added to its instruction files",
	taken: func(f *fitting) bool {
		_, err := f.env.object(opencodeInline) // it also takes comments there
		return err != nil
	},
	apply: func(f *fitting) error {
		settings, err := f.env.object(opencodeInline)
		if err != nil {
			return err
		}
		if settings["instructions"], err = json.Marshal(append(acp.Peek[[]string](settings["instructions"]), f.File)); err != nil {
			return err
		}
		return cmp.Or(f.setObject(opencodeInline, settings), f.writeFile())
	},
}

var opencodeOutfitter = outfitter{acp: opencodeInstructs, terminal: opencodeInstructs, homes: []string{"XDG_DATA_HOME", "OPENCODE_DB"}}

// object reads a variable that holds a JSON object, or nothing.
func (e environ) object(name string) (map[string]json.RawMessage, error) {
	var members map[string]json.RawMessage
	err := json.Unmarshal([]byte(cmp.Or(e.get(name), "{}")), &members)
	if members == nil {
		members = map[string]json.RawMessage{}
	}
	return members, err
}

func (f *fitting) setObject(name string, members map[string]json.RawMessage) error {
	text, err := json.Marshal(members)
	f.env = append(f.env, name+"="+string(text))
	return err
}
