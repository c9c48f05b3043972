package lessons

import (
	"crypto/sha256"
	"fmt"

	"battlelab/store/registry"
)

const heading = "## Lessons from earlier sessions in this project\n\n"

func records(reg *registry.Registry) registry.Records[Book] {
	return registry.RecordsOf[Book](reg, "lessons")
}

// ID names the book of a kit and a project, also in a file's name.
func ID(kit, project string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(kit+"\x00"+project)))
}

// Carried is the Markdown that a launch adds to a kit's instructions, or "". It never has a change whose diff the user has not seen.
// project is the directory that the rail groups the session under. A secret that became known after a pass is not masked in it.
func Carried(reg *registry.Registry, kit, project string) (string, error) {
	book, err := Load(reg, kit, project)
	if err != nil {
		return "", fmt.Errorf("reading the lessons of the kit %q: %w", kit, err)
	}
	carried := book.Carried()
	if len(carried) == 0 {
		return "", nil
	}
	return heading + Markdown(carried), nil
}

// Load reads a book, which is empty until a pass has run.
func Load(reg *registry.Registry, kit, project string) (Book, error) {
	book, _, err := records(reg).Get(ID(kit, project))
	book.Kit, book.Project = kit, project
	return book, err
}

// All lists the books.
func All(reg *registry.Registry) ([]Book, error) { return records(reg).All() }

// Change edits a book with no other process in between, and tells every window. After an error, nothing is written.
func Change(reg *registry.Registry, kit, project string, change func(*Book) error) (Book, error) {
	book, err := records(reg).Change(ID(kit, project), func(book *Book) error {
		book.Kit, book.Project = kit, project
		return change(book)
	})
	if err == nil {
		reg.Announce()
	}
	return book, err
}
