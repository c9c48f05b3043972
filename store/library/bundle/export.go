package bundle

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"battlelab/redact"
	"battlelab/store/library"
	"battlelab/store/library/importer"
	"battlelab/vault"
)

// Exporter writes a library out.
type Exporter struct {
	Library  *library.Library
	Snapshot *library.Snapshot
	// Redactor masks a secret that was pasted into a template or a text variable.
	Redactor *redact.Redactor
	// Passphrase seals the secrets. Without one, only their definitions are written.
	Passphrase *vault.Secret
}

// Summary is what an export holds.
type Summary struct {
	Templates   int `json:"templates"`
	Images      int `json:"images"`
	Variables   int `json:"variables"`
	Secrets     int `json:"secrets"`
	Collections int `json:"collections"`
	// Notes says what was left out or masked.
	Notes []string `json:"notes,omitempty"`
}

type export struct {
	Exporter
	manifest
	summary Summary
	archive *zip.Writer
	written map[string]bool
	size    int64
}

// Export writes the archive to out.
func (e Exporter) Export(out io.Writer) (Summary, error) {
	x := export{Exporter: e, manifest: manifest{Version: version}, archive: zip.NewWriter(out), written: map[string]bool{}}
	if err := x.addVariables(); err != nil {
		return Summary{}, err
	}
	x.addCollections()
	// In reverse, so that saving them in turn gives the same order on display.
	for _, t := range slices.Backward(e.Snapshot.Templates) {
		if err := x.addTemplate(t); err != nil {
			return Summary{}, err
		}
	}
	data, err := json.MarshalIndent(x.manifest, "", "  ")
	if err != nil {
		return Summary{}, err
	}
	x.summary.Templates, x.summary.Variables, x.summary.Collections = len(x.Templates), len(x.Variables), len(x.Collections)
	return x.summary, errors.Join(x.write(manifestName, zip.Deflate, data), x.archive.Close())
}

func (x *export) write(name string, method uint16, data []byte) error {
	header := &zip.FileHeader{Name: name, Method: method, Modified: time.Now()}
	header.SetMode(0o600)
	entry, err := x.archive.CreateHeader(header)
	if err == nil {
		_, err = entry.Write(data)
	}
	return err
}

func (x *export) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(x.summary.Notes, note) {
		x.summary.Notes = append(x.summary.Notes, note)
	}
}

// masker returns a function that masks the texts of one record, and notes that it had to.
func (x *export) masker(record string) func(string) string {
	return func(text string) string {
		masked := x.Redactor.Mask(text)
		if masked != text {
			x.note("a secret in the text of %q is written as %s", record, redact.Placeholder)
		}
		return masked
	}
}

func (x *export) addTemplate(t library.Template) error {
	t = importer.Masked(t, x.masker(t.Name))
	out := template{Name: t.Name, Description: t.Description, Tags: t.Tags, Body: t.Body, Fields: t.Fields}
	for _, image := range t.Images {
		data, entry, err := readPicture(image.Path)
		if err != nil {
			x.note("an image of %q is left out: %v", t.Name, err)
			continue
		}
		out.Pictures = append(out.Pictures, picture{Name: image.Name, Entry: entry})
		x.summary.Images++
		if x.size += int64(len(data)); x.size > maxPictures {
			return fmt.Errorf("the images come to more than %d GiB; remove some", maxPictures>>30)
		}
		if !x.written[entry] {
			x.written[entry] = true
			if err := x.write(entry, zip.Store, data); err != nil {
				return err
			}
		}
	}
	x.Templates = append(x.Templates, out)
	return nil
}

func isPortable(v library.Variable) bool {
	return v.Scope == library.Global && v.Kind != library.KindSecretFile
}

func (x *export) addVariables() (err error) {
	secrets := map[string]vault.Secret{}
	for _, v := range x.Snapshot.Variables {
		if !isPortable(v) {
			x.note("the web app's project bindings and secret files are left out")
			continue
		}
		mask := x.masker(v.Name)
		x.Variables = append(x.Variables, variable{Name: v.Name, Kind: v.Kind, Definition: maskDefinition(v.Definition, mask), Value: mask(v.Value)})
		switch {
		case v.Secret == nil:
		case x.Passphrase == nil:
			x.note("the values of secrets are left out; --with-secrets adds them")
		case x.Snapshot.NeedsReentry(v):
			x.note("the secret %s needs re-entry, so its value is left out", v.Name)
		default:
			if secrets[v.Name], err = x.Library.OpenSecret(v.Name); err != nil {
				return err
			}
		}
	}
	if x.summary.Secrets = len(secrets); len(secrets) > 0 {
		x.Secrets, err = vault.SealBundle(secrets, *x.Passphrase)
	}
	return err
}

func maskDefinition(d library.Definition, mask func(string) string) library.Definition {
	literal := func(l *library.Literal) *library.Literal {
		if l == nil {
			return nil
		}
		masked := mask(l.Text)
		return &library.Literal{Text: masked, Bare: l.Bare && masked == l.Text}
	}
	d.Label, d.Help, d.Pattern, d.Choices = mask(d.Label), mask(d.Help), mask(d.Pattern), slices.Clone(d.Choices)
	for i, choice := range d.Choices {
		d.Choices[i] = mask(choice)
	}
	d.Default, d.Example = literal(d.Default), literal(d.Example)
	return d
}

func (x *export) addCollections() {
	for _, c := range x.Snapshot.Collections {
		x.Collections = append(x.Collections, collection{Name: x.masker(c.Name)(c.Name), Variables: members(x.Snapshot, c)})
	}
}

func members(snapshot *library.Snapshot, c library.Collection) (names []string) {
	for _, v := range snapshot.Variables {
		if isPortable(v) && slices.Contains(c.VariableIDs, v.ID) {
			names = append(names, v.Name)
		}
	}
	return names
}
