package record

import (
	"fmt"
	"strings"

	"keystat/internal/fault"
)

// matches returns the columns that a name may mean: those that have it
// exactly, or else those that have it in another case or with outer spaces.
func matches(name string, names []string) []int {
	var exact, loose []int
	for i, candidate := range names {
		if candidate == name {
			exact = append(exact, i)
		} else if sameName([]byte(candidate), name) {
			loose = append(loose, i)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return loose
}

// resolve returns the places of the chosen columns, or the fallback if none were chosen.
func resolve(chosen []Column, names []string, fallback ...int) ([]int, error) {
	if len(chosen) == 0 {
		return fallback, nil
	}
	places := make([]int, len(chosen))
	for i, column := range chosen {
		if column.Number > 0 {
			places[i] = column.Number - 1
			continue
		}
		found := matches(column.Name, names)
		switch {
		case len(found) == 0:
			return nil, fault.Usage.Errorf("no column is named %s; the names are %s", fault.Excerpt(column.Name), listNames(names))
		case len(found) > 1:
			return nil, fault.Usage.Errorf("%s matches both column %d and column %d, so choose it by number; the names are %s",
				fault.Excerpt(column.Name), found[0]+1, found[1]+1, listNames(names))
		}
		places[i] = found[0]
	}
	return places, nil
}

func listNames(names []string) string {
	const shown = 100
	var list []string
	for _, name := range names[:min(len(names), shown)] {
		list = append(list, fault.Excerpt(name))
	}
	if len(names) > shown {
		list = append(list, fmt.Sprintf("and %d more", len(names)-shown))
	}
	return strings.Join(list, ", ")
}

// resolveColumns sets the layout's columns from its names. A sole column is the value by default.
func (l *Layout) resolveColumns(o *Options, soleColumn bool) error {
	defaultKeys, defaultValue := []int{0}, 1
	if o.NoKey {
		defaultKeys = nil
		if soleColumn {
			defaultValue = 0
		}
	}
	keys, err := resolve(o.Keys, l.Names, defaultKeys...)
	if err != nil {
		return err
	}
	values, err := resolve(o.Values, l.Names, defaultValue)
	if err != nil {
		return err
	}
	weight, err := resolve(o.Weight, l.Names)
	if err != nil {
		return err
	}
	l.setColumns(keys, values, weight)
	return nil
}

func namesIn(r *row) []string {
	names := make([]string, len(r.cells))
	for i, cell := range r.cells {
		names[i] = string(cell)
	}
	return names
}
