package registry

import (
	"cmp"
	"context"
	"database/sql"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// mostReaders bounds the connections, and so the cores, that one search uses.
const mostReaders = 4

// aside is for a long read. It has connections of its own, so that no save waits for it and its memory is given back.
// The file is not mapped: the blocks lie scattered, and faulting them in costs up to twice what reading them does.
func (r *Registry) aside(ctx context.Context, work func(*sql.DB) error) error {
	err := r.use(func(*sql.DB) error {
		db, err := r.connect("")
		if err != nil {
			return err
		}
		defer db.Close()
		return work(db)
	})
	return cmp.Or(context.Cause(ctx), err)
}

// survey is a long read of one state of the database.
func (r *Registry) survey(ctx context.Context, work func(*sql.Tx) error) error {
	return r.aside(ctx, func(db *sql.DB) error { return snapshot(ctx, db, work) })
}

// readers is one or more transactions that see the same state of the database.
type readers []*sql.Tx

// surveyTogether is [Registry.survey] for work that several cores can share.
func (r *Registry) surveyTogether(ctx context.Context, work func(readers) error) error {
	return r.aside(ctx, func(db *sql.DB) error {
		witness, err := db.Conn(ctx)
		if err != nil {
			return err
		}
		defer witness.Close()
		// The witness looks before the first reader begins, and is itself the last. If it sees a change, they may differ.
		var before, after int64
		if err := witness.QueryRowContext(ctx, "PRAGMA data_version").Scan(&before); err != nil {
			return err
		}
		all := make(readers, min(runtime.GOMAXPROCS(0), mostReaders))
		for i := range all {
			begin := db.BeginTx
			if i == len(all)-1 {
				begin = witness.BeginTx
			}
			if all[i], err = begin(ctx, &sql.TxOptions{ReadOnly: true}); err != nil {
				return err
			}
			defer all[i].Rollback() //nolint:errcheck // nothing was written
			// A transaction's state is fixed by its first read.
			if err := all[i].QueryRow("SELECT data_version FROM pragma_data_version, (SELECT count(*) FROM desk)").Scan(&after); err != nil {
				return err
			}
		}
		if after != before {
			all = all[:1]
		}
		return work(all)
	})
}

// share has each reader do its part of some work, all at once.
func (all readers) share(work func(part int, tx *sql.Tx) error) error {
	var working errgroup.Group
	for part, tx := range all {
		working.Go(func() error { return work(part, tx) })
	}
	return working.Wait()
}
