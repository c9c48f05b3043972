package registry

import (
	"database/sql"
	"encoding/json"
	"errors"
)

// Project is what the user has chosen for a project.
type Project struct {
	Dir    string
	Pinned bool
	// Unlogged keeps its transcripts out of the registry.
	Unlogged bool
	// Offered is set once its conversations from outside battlelab have been offered for import.
	Offered bool
}

// Projects lists the projects for which something was chosen: first the pinned ones, in the order they were pinned.
func (r *Registry) Projects() (all []Project, err error) {
	err = r.use(func(db *sql.DB) error {
		rows, err := db.Query("SELECT dir, pinned > 0, unlogged, offered FROM projects ORDER BY pinned = 0, pinned")
		return each(rows, err, func() error {
			var p Project
			err := rows.Scan(&p.Dir, &p.Pinned, &p.Unlogged, &p.Offered)
			all = append(all, p)
			return err
		})
	})
	return all, err
}

const unloggedProjects = "(SELECT dir FROM projects WHERE unlogged)"

// Unlogged reports whether a project keeps no transcripts.
func (r *Registry) Unlogged(project string) (unlogged bool, err error) {
	err = r.use(func(db *sql.DB) error { return db.QueryRow("SELECT ? IN "+unloggedProjects, project).Scan(&unlogged) })
	return unlogged, err
}

// ChangeProject edits what is chosen for a project.
func (r *Registry) ChangeProject(dir string, change func(*Project)) error {
	defer r.Announce()
	return r.use(func(db *sql.DB) error {
		return transact(db, func(tx *sql.Tx) error {
			p := Project{Dir: dir}
			err := tx.QueryRow(`INSERT INTO projects (dir) VALUES (?) ON CONFLICT DO UPDATE SET dir = dir
				RETURNING pinned > 0, unlogged, offered`, dir).Scan(&p.Pinned, &p.Unlogged, &p.Offered)
			if err != nil {
				return err
			}
			change(&p)
			_, err = tx.Exec(`UPDATE projects SET unlogged = ?, offered = ?,
				pinned = iif(?, iif(pinned, pinned, (SELECT max(pinned) + 1 FROM projects)), 0) WHERE dir = ?`, p.Unlogged, p.Offered, p.Pinned, dir)
			return err
		})
	})
}

// Desk is the tabs that were last open, by session id.
type Desk struct {
	Tabs    []string `json:"tabs"`
	Current string   `json:"current"`
}

// Desk reads the tabs.
func (r *Registry) Desk() (desk Desk, err error) {
	err = r.use(func(db *sql.DB) error {
		var body []byte
		if err := db.QueryRow("SELECT body FROM desk").Scan(&body); errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		return json.Unmarshal(body, &desk)
	})
	return desk, err
}

// SaveDesk keeps the tabs. Among several windows, the last change wins.
func (r *Registry) SaveDesk(desk Desk) error {
	body, err := json.Marshal(desk)
	if err != nil {
		return err
	}
	return r.use(func(db *sql.DB) error {
		_, err := db.Exec("REPLACE INTO desk VALUES (1, ?)", string(body))
		return err
	})
}
