package worktree

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"battlelab/acp/session"
	"battlelab/store/registry"
)

// Options says how to make a worktree.
type Options struct {
	// Name is any text, from which a branch name is made that is not taken. Branch, if set, is used as it is instead.
	Name   string `json:"-"`
	Branch string `json:"-"`
	// Base names a commit. The default is HEAD.
	Base string `json:"-"`
	// Setup is a line for the user's shell, run at the top of the new worktree.
	Setup string `json:"setup,omitempty"`
	// Copy is files, folders and patterns such as .env*, from the top of the repository. What matches nothing is skipped.
	Copy []string `json:"copy,omitempty"`
}

// Check finds the mistakes that need no look at a repository.
func (o Options) Check(sessions *session.Manager) error {
	for _, pattern := range o.Copy {
		first, _, _ := strings.Cut(filepath.Clean(pattern), "/")
		if _, err := filepath.Match(pattern, ""); err != nil || !filepath.IsLocal(pattern) || first == "." || first == ".git" {
			return fmt.Errorf("%s cannot be copied: name a file, folder or pattern inside the repository, such as .env", shown(sessions, pattern))
		}
	}
	if err := sessions.RefreshSecrets(); err != nil {
		return err
	}
	if all := strings.Join(append([]string{o.Branch, o.Setup}, o.Copy...), "\n"); sessions.Redactor.Mask(all) != all {
		return errors.New("the worktree's options hold a stored secret; put it in a file to copy instead")
	}
	return nil
}

func saved(sessions *session.Manager, dir string) (all registry.Records[Options], key string, err error) {
	project, err := session.ProjectOf(dir)
	return registry.RecordsOf[Options](sessions.Registry(), "worktree_options"), fmt.Sprintf("%x", sha256.Sum256([]byte(project))), err
}

// Saved is the set-up command and the files to copy that the user chose for a directory's project.
func Saved(sessions *session.Manager, project string) (Options, error) {
	all, key, err := saved(sessions, project)
	if err != nil {
		return Options{}, err
	}
	options, _, err := all.Get(key)
	return options, err
}

// Save remembers the set-up command and the files to copy for a directory's project.
func Save(sessions *session.Manager, project string, options Options) error {
	all, key, err := saved(sessions, project)
	if err = errors.Join(err, options.Check(sessions)); err != nil {
		return err
	}
	return all.Put(key, options)
}
