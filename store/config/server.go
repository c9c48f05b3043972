package config

import (
	"errors"
	"strings"
)

// A Server is an MCP server: a program with its environment, or a URL with its headers.
type Server struct {
	Command []string `json:"command,omitempty"`
	Env     Env      `json:"env,omitempty"`
	URL     string   `json:"url,omitempty"`
	Headers Env      `json:"headers,omitempty"`
}

func (s *Server) read(v value) {
	sound := v.fields(fields{
		"command": command(&s.Command),
		"env":     func(v value) { s.Env.readNamed(v, checkPlainVariable) },
		"url":     checked(&s.URL, checkServerURL),
		"headers": func(v value) { s.Headers.readNamed(v, checkHeader) },
	})
	switch {
	case !sound:
	case (s.Command == nil) == (s.URL == ""):
		v.fail(`a server needs either a command, such as command = ["my-server", "--stdio"], or a url`)
	case s.URL != "" && len(s.Env) > 0:
		v.fail("env is for a server with a command; one with a url takes headers")
	case s.URL == "" && len(s.Headers) > 0:
		v.fail("headers are for a server with a url; one with a command takes env")
	}
}

func (s Server) changes(name string) []Change {
	set := func(key string, v Value) Change { return Set(v.OmitEmpty(), "mcp", name, key) }
	// The url is first set even if it is empty, so that the table is never left with no key and lost.
	return []Change{
		Set(Text(s.URL), "mcp", name, "url"), set("command", Texts(s.Command...)), set("url", Text(s.URL)),
		set("env", s.Env.value()), set("headers", s.Headers.value()),
	}
}

func checkServerURL(address string) error {
	if CheckBaseURL(address) != nil {
		return errors.New("must be an http or https URL with no user or password, such as https://host/mcp")
	}
	return nil
}

func isWord(name, also string) bool {
	return name != "" && strings.Trim(name, wordCharacters+also) == ""
}

func checkPlainVariable(name string) error {
	if !isWord(name, "") || name[0] <= '9' {
		return errors.New("must be named with letters, digits and _, and not begin with a digit")
	}
	return nil
}

func checkHeader(name string) error {
	if !isWord(name, "-") {
		return errors.New("is not a possible name for a header")
	}
	return nil
}
