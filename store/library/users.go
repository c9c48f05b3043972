package library

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// InUseError refuses a change that would break what depends on a variable.
type InUseError struct {
	Name string
	// Templates have a library field of that name.
	Templates []Template
	// Projects and Deployments are the ids of the web app's projects that refer to it: in a binding, and in a journal.
	Projects, Deployments []string

	refused string
}

// Users names each user for a person to read.
func (e *InUseError) Users() []string {
	var users []string
	for _, t := range e.Templates {
		users = append(users, fmt.Sprintf("template %q", t.Name))
	}
	for _, id := range e.Projects {
		users = append(users, fmt.Sprintf("project %q", id))
	}
	for _, id := range e.Deployments {
		users = append(users, fmt.Sprintf("the deployment in project %q", id))
	}
	return users
}

func (e *InUseError) Error() string {
	return fmt.Sprintf("the variable %s cannot be %s while it is used by %s; remove it there first", e.Name, e.refused, strings.Join(e.Users(), ", "))
}

// UsedBy returns the templates that have a library field of that name, of either kind.
func (s *Snapshot) UsedBy(variableName string) []Template {
	return s.filter(func(t Template) bool {
		return slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Source == FromLibrary && f.Name == variableName })
	})
}

// checkUnused fails too where a user might be hidden in something that cannot be read.
func (l *Library) checkUnused(file *variableFile, name, refused string) error {
	templates, fault := l.readTemplates()
	deployments, err := l.deploymentsUsing(name)
	if fault != nil {
		err = fault
	}
	if err != nil {
		return fmt.Errorf("the variable %s cannot be %s until its users are known: %w", name, refused, err)
	}
	inUse := &InUseError{Name: name, Templates: (&Snapshot{Templates: templates.Templates}).UsedBy(name), Deployments: deployments, refused: refused}
	for _, v := range file.Variables {
		if v.Name == name && v.Ref != "" {
			inUse.Projects = append(inUse.Projects, v.project())
		}
	}
	if len(inUse.Users()) == 0 {
		return nil
	}
	return inUse
}

func (l *Library) deploymentsUsing(name string) ([]string, error) {
	root := filepath.Join(l.paths.Playbooks, ".deployments")
	projects, err := os.ReadDir(root)
	if err != nil && !isAbsent(err) {
		return nil, l.fault(root, Unreadable, errors.Unwrap(err))
	}
	var users []string
	for _, project := range projects {
		path := filepath.Join(root, project.Name(), "state.json")
		content, err := readRegular(path, maxStoreSize)
		if isAbsent(err) {
			continue
		}
		if err != nil {
			return nil, l.fault(path, Unreadable, err)
		}
		switch uses, err := journalUses(content, name); {
		case err != nil:
			return nil, l.fault(path, Damaged, err)
		case uses:
			users = append(users, project.Name())
		}
	}
	return users, nil
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// journal is what a deployment by the web app remembers of a project's bindings, and may put back.
type journal struct {
	State     string   `json:"state"`
	Prior     bindings `json:"prior_bindings"`
	Owned     bindings `json:"owned_bindings"`
	Operation struct {
		Before bindings `json:"before"`
		After  bindings `json:"after"`
	} `json:"binding_operation"`
}

type bindings map[string]struct {
	Ref Scope `json:"ref"`
}

func journalUses(content []byte, name string) (bool, error) {
	var j journal
	var keys object
	if err := cmp.Or(decode(content, &j), decode(content, &keys)); err != nil {
		return false, err
	}
	counts := j.State != "removed"
	for key := range keys {
		counts = counts || strings.HasSuffix(key, "_operation")
	}
	return counts && cmp.Or(j.Prior[name].Ref, j.Owned[name].Ref, j.Operation.Before[name].Ref, j.Operation.After[name].Ref) != "", nil
}
