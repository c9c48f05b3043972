package config

import (
	"errors"
	"fmt"
	"strings"
)

// maxEnvValue stays below the 128 KiB that Linux allows one setting.
const maxEnvValue = 64 << 10

// Env is environment variables, or HTTP headers, by name.
type Env map[string]EnvValue

// An EnvValue is a text, or the name of a stored secret.
type EnvValue struct {
	Text   string `json:"text,omitempty"`
	Secret string `json:"secret,omitempty"`
}

func (e *Env) read(v value) { e.readNamed(v, checkVariable) }

func (e *Env) readNamed(v value, checkName func(string) error) {
	*e = Env{}
	v.each(func(name string, v value) {
		v.check(checkName(name))
		var one EnvValue
		one.read(v)
		(*e)[name] = one
	})
}

func (e *EnvValue) read(v value) {
	var isText bool
	e.Text, isText = v.raw.(string)
	switch {
	case strings.Contains(e.Text, "\x00") || len(e.Text) > maxEnvValue:
		v.fail(fmt.Sprintf("must hold no NUL and at most %d bytes", maxEnvValue))
	case isText:
	case !v.isTable() || v.fields(fields{"secret": text(&e.Secret)}) && e.Secret == "":
		v.fail(`must be text in quotes, or { secret = "name" }`)
	}
}

func (e Env) value() Value {
	values := map[string]Value{}
	for name, one := range e {
		if values[name] = Text(one.Text); one.Secret != "" {
			values[name] = Table(map[string]Value{"secret": Text(one.Secret)})
		}
	}
	return Table(values).OmitEmpty()
}

func checkVariable(name string) error {
	if name == "" || strings.ContainsAny(name, "=\x00") {
		return errors.New("is not a possible name for an environment variable")
	}
	return nil
}
