package infer

import (
	"keystat/internal/block"
	"keystat/internal/cell"
	"keystat/internal/dialect"
	"keystat/internal/format"
)

// Layout is all that is needed to read a file.
type Layout struct {
	dialect.Table
	Empty        bool
	Skip         int // lines above the header or the first record
	HasHeader    bool
	MarkInferred bool
	OddLine      int // where the first row stands, if it is neither a header nor like a record
}

type question struct {
	Options
	format.Request
}

func (q *question) namesAsked() (names []string) {
	for _, field := range q.Fields {
		if field.Number == 0 {
			names = append(names, field.Name)
		}
	}
	return names
}

func (q *question) NamesNeedHeader() bool { return len(q.Names) == 0 && len(q.namesAsked()) > 0 }

func (r *reading) resolveColumns(q *question, soleColumn bool) (err error) {
	for _, field := range q.Fields {
		soleColumn = soleColumn && !field.Uses.Has(block.AsKey)
	}
	for _, field := range q.Fields {
		column := field.Number - 1
		if field.Number == 0 {
			if column, err = cell.Find(field.Name, r.Names); err != nil {
				return err
			}
		}
		if field.Default && field.Uses.Has(block.AsNumber) {
			r.defaultValue = true
			if soleColumn {
				column = 0
			}
		}
		r.Chosen, r.Needed = append(r.Chosen, column), max(r.Needed, column+1)
		if field.Uses.Has(block.AsNumber) {
			r.Numeric = append(r.Numeric, column)
		}
		if field.Uses.Has(block.AsKey) {
			r.keys = append(r.keys, column)
		}
	}
	return nil
}
