package config

import (
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// AI says which model answers battlelab's own questions: a harness, or an OpenAI-compatible endpoint.
type AI struct {
	Harness      string
	BaseURL      string
	Model        string
	CheapModel   string
	APIKeyEnv    string // the name of an environment variable
	APIKeySecret string // the name of a stored secret
	Timeout      int    // in seconds, or 0 for the default
}

func (a *AI) read(v value) {
	v.fields(fields{
		"harness":        text(&a.Harness),
		"base_url":       checked(&a.BaseURL, CheckBaseURL),
		"model":          text(&a.Model),
		"cheap_model":    text(&a.CheapModel),
		"api_key_env":    checked(&a.APIKeyEnv, CheckKeyVariable),
		"api_key_secret": text(&a.APIKeySecret),
		"timeout":        count(&a.Timeout),
	})
	if a.Harness != "" && a.BaseURL != "" {
		v.fail("set either harness or base_url, not both")
	}
	if a.APIKeyEnv != "" && a.APIKeySecret != "" {
		v.fail("set either api_key_env or api_key_secret, not both")
	}
}

// Changes makes the [ai] table say this and nothing else.
func (a AI) Changes() []Change {
	if a == (AI{}) {
		return []Change{Remove("ai")}
	}
	set := func(name string, v Value) Change { return Set(v.OmitEmpty(), "ai", name) }
	return []Change{
		set("harness", Text(a.Harness)),
		set("base_url", Text(a.BaseURL)),
		set("model", Text(a.Model)),
		set("cheap_model", Text(a.CheapModel)),
		set("api_key_env", Text(a.APIKeyEnv)),
		set("api_key_secret", Text(a.APIKeySecret)),
		set("timeout", Number(a.Timeout)),
	}
}

// ExposesKey reports whether a key would leave this machine unencrypted.
func (a AI) ExposesKey() bool {
	base, err := url.Parse(a.BaseURL)
	if err != nil || base.Scheme != "http" || a.APIKeyEnv+a.APIKeySecret == "" {
		return false
	}
	address, _ := netip.ParseAddr(base.Hostname()) // a name is no loopback address
	return !address.IsLoopback() && !strings.EqualFold(base.Hostname(), "localhost")
}

// CheckBaseURL says what is wrong with an endpoint's address, without quoting it.
func CheckBaseURL(address string) error {
	switch base, err := url.Parse(address); {
	case err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "":
		return errors.New("must be an http or https URL, such as https://host/v1")
	case base.User != nil:
		return errors.New("must hold no user or password; give the key as an environment variable or a stored secret")
	}
	return nil
}

// CheckKeyVariable refuses what is not the name of an environment variable. It may be the key itself, so it is not quoted.
func CheckKeyVariable(name string) error {
	const digits, longestWord = "0123456789", 19
	random := func(word string) bool {
		mixedCase := word != strings.ToUpper(word) && word != strings.ToLower(word)
		return len(word) > longestWord && (mixedCase || strings.ContainsAny(word, digits))
	}
	if name == "" || strings.Trim(name, wordCharacters) != "" || strings.ContainsAny(name[:1], digits) || slices.ContainsFunc(strings.Split(name, "_"), random) {
		return errors.New("must be the name of an environment variable, such as OPENAI_API_KEY, and not the key itself")
	}
	return nil
}
