package library

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

const variablesVersion = 4

// variableFile is template-variables.json, without its invalid records.
type variableFile struct {
	Collections []Collection `json:"collections"`
	// Identities is the ledger of every variable that ever was, so that no id is used twice.
	Identities []Identity `json:"identities"`
	Variables  []Variable `json:"variables"`
	Version    int        `json:"version"`

	// content is the bytes that were read, for the backup of an older version.
	content []byte
}

// variableReader gathers the good records of a store, and what is wrong with the rest.
type variableReader struct {
	file     variableFile
	problems []error
	// unknownKey is about the first key that we do not know.
	unknownKey error
}

func (l *Library) readVariables() (variableFile, *FileError) {
	doc, fault := l.readDocument(l.paths.Variables, "variables", variablesVersion)
	if fault != nil {
		return variableFile{}, fault
	}
	r := variableReader{file: variableFile{Version: doc.version, content: doc.content}}
	r.readVariables(doc.records)
	r.checkRefs()
	known := []string{"variables", "version"}
	if doc.version >= 4 && doc.members != nil {
		known = append(known, "identities", "collections")
		r.report(r.readLedger(doc.members))
		r.report(r.readCollections(doc.members))
	}
	for _, key := range slices.Sorted(maps.Keys(doc.members)) {
		if !slices.Contains(known, key) {
			r.noteUnknown(fmt.Errorf("%w %.60q", errUnknownKey, key))
		}
	}
	if len(r.problems) == 0 && r.unknownKey != nil {
		return r.file, l.fault(l.paths.Variables, Unfamiliar, r.unknownKey)
	}
	return r.file, l.damage(l.paths.Variables, r.problems)
}

func (r *variableReader) report(problem error) {
	if problem != nil {
		r.problems = append(r.problems, problem)
	}
}

func (r *variableReader) noteUnknown(err error) {
	if r.unknownKey == nil && errors.Is(err, errUnknownKey) {
		r.unknownKey = err
	}
}

func (r *variableReader) readVariables(records []jsontext.Value) {
	names := set[string]{}
	for i, record := range records {
		v, err := parseVariable(record, r.file.Version)
		if err == nil {
			err = names.once("the name "+v.Name, v.scopedName())
		}
		if err != nil {
			r.report(fmt.Errorf("variable %d is left out: %w", i+1, err))
			continue
		}
		r.noteUnknown(decode(record, new(Variable), exact))
		r.file.Variables = append(r.file.Variables, v)
	}
}

func (r *variableReader) checkRefs() {
	for _, v := range r.file.Variables {
		if v.Ref == "" {
			continue
		}
		if global, _ := findGlobal(r.file.Variables, v.Name); global.Kind != v.Kind {
			r.report(fmt.Errorf("%s refers to no global variable of its name and kind", v.scopedName()))
		}
	}
}

func (r *variableReader) readLedger(top object) error {
	records, err := top.list("identities")
	if err != nil {
		return err
	}
	ids, ledger := set[string]{}, map[string]Identity{}
	if err := checkList("ledger record", records, maxIdentities, func(record *jsontext.Value) error {
		var id Identity
		r.noteUnknown(decode(*record, new(Identity), exact))
		if err := cmp.Or(decode(*record, &id), id.normalise(), recordIDShape.check("the id", id.ID), ids.once("the id", id.ID)); err != nil {
			return err
		}
		ledger[id.ID] = id
		r.file.Identities = append(r.file.Identities, id)
		return nil
	}); err != nil {
		return err
	}
	for _, v := range r.file.Variables {
		if entry := ledger[v.ID]; entry.Kind != v.Kind || entry.scopedName() != v.scopedName() {
			return fmt.Errorf("%s does not match the ledger of identities", v.scopedName())
		}
	}
	return nil
}

func (r *variableReader) readCollections(top object) error {
	records, err := top.list("collections")
	if err != nil {
		return err
	}
	ids, names := set[string]{}, set[string]{}
	return checkList("collection", records, maxCollections, func(record *jsontext.Value) error {
		c := Collection{Stamps: unstamped}
		r.noteUnknown(decode(*record, new(Collection), exact))
		if err := cmp.Or(decode(*record, &c), c.normalise(r.file.Variables)); err != nil {
			return err
		}
		if err := cmp.Or(ids.once("the id", c.ID), names.once("the name", c.foldedName())); err != nil {
			return err
		}
		r.file.Collections = append(r.file.Collections, c)
		return nil
	})
}
