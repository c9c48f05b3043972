package main

import "testing"

func TestTheDemoSaysWhyItOffersNoModel(t *testing.T) {
	w := newUser(t).openSized(80, 24, "demo")
	w.WaitFor("Message Scripted agent", "Default mode")
	w.send("/nohalt tidy up")
	w.WaitFor("Choose a model", "a script, not a model", "An OpenAI-compatible endpoint")
}
