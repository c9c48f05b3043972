package acp

import (
	"bytes"
	"encoding/json"
	"errors"
	"iter"

	jsonv2 "github.com/go-json-experiment/json"
)

// decode fills a struct whose fields are all tagged. A member of another shape leaves the rest decoded.
func decode[T any](data []byte, into *T) error {
	// This takes one pass and a fraction of the time, but stops at anything unusual.
	if jsonv2.Unmarshal(data, into) == nil {
		return nil
	}
	*into = *new(T)
	err := json.Unmarshal(data, into)
	if _, otherShape := errors.AsType[*json.UnmarshalTypeError](err); otherShape {
		return nil
	}
	return err
}

// Peek reads the part of some JSON that fits T. What is absent or of another shape stays zero.
func Peek[T any](raw json.RawMessage) (value T) {
	if len(raw) > 0 {
		_ = json.Unmarshal(raw, &value)
	}
	return value
}

// paramsOf decodes a message's params in full.
func paramsOf[T any](line []byte) (T, error) {
	var message struct{ Params T }
	err := json.Unmarshal(line, &message)
	return message.Params, err
}

// given reports whether a member was there and not null.
func given(raw json.RawMessage) bool { return len(raw) > 0 && string(raw) != "null" }

// plain gives a JSON string's text, and any other value as it is written.
func plain(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

// Members walks a JSON object in the order it was written, which a map would lose.
func Members(object json.RawMessage) iter.Seq2[string, json.RawMessage] {
	return func(yield func(string, json.RawMessage) bool) {
		decoder := json.NewDecoder(bytes.NewReader(object))
		if open, _ := decoder.Token(); open != json.Delim('{') {
			return
		}
		for decoder.More() {
			key, _ := decoder.Token()
			name, _ := key.(string)
			var raw json.RawMessage
			if decoder.Decode(&raw) != nil || !yield(name, raw) {
				return
			}
		}
	}
}
