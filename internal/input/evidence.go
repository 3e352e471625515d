package input

import (
	"slices"

	"keystat/internal/cell"
	"keystat/internal/fault"
	"keystat/internal/format"
)

var decimalPoint = format.Setting{Flag: "--decimal", Value: "point"}

// assumption is a text whose reading rests on a setting that its file does not prove.
type assumption struct {
	format.Assumption
	line     int64 // within the piece, from 0
	position string
}

func assumesPoint(a assumption) bool { return a.Setting == decimalPoint }

// evidence compares the files of a job. Whether it refuses does not depend on their order.
type evidence struct {
	shown   []shownSetting
	assumed []assumption // the first for each setting
	headed  *table       // the first file with a header

	// These belong to the current file, which may yet prove what it has assumed.
	unproven   []assumption
	showsPoint bool
}

type shownSetting struct {
	format.Setting
	file string
}

func (e *evidence) startFile(t *table) error {
	e.unproven, e.showsPoint = nil, false
	for _, setting := range t.layout.Shown {
		if !slices.ContainsFunc(e.shown, func(s shownSetting) bool { return s.Setting == setting }) {
			e.shown = append(e.shown, shownSetting{setting, t.Name})
		}
	}
	return e.checkSameColumns(t)
}

func (e *evidence) assume(a assumption, position string) {
	a.position = position
	e.unproven = appendFirst(e.unproven, a)
}

func appendFirst(all []assumption, a assumption) []assumption {
	if slices.ContainsFunc(all, func(other assumption) bool { return other.Setting == a.Setting }) {
		return all
	}
	return append(all, a)
}

// endFile refuses a job in which one file was read by a setting that another shows to be otherwise.
func (e *evidence) endFile() error {
	for _, a := range e.unproven {
		if !assumesPoint(a) || !e.showsPoint {
			e.assumed = appendFirst(e.assumed, a)
		}
	}
	e.unproven, e.showsPoint = nil, false
	for _, a := range e.assumed {
		for _, shown := range e.shown {
			if shown.Flag == a.Flag && shown.Value != a.Value {
				return fault.BadRecord.Errorf("%s: %s is ambiguous, since its own file leaves %s open while %s shows it "+
					"to be %s; say %[3]s %[5]s if the files are alike, and otherwise read them in separate jobs",
					a.position, fault.Excerpt(a.Text), a.Flag, shown.file, shown.Value)
			}
		}
	}
	return nil
}

// checkSameColumns refuses a file in which a column's number would mean another column than before.
func (e *evidence) checkSameColumns(t *table) error {
	if len(t.layout.Header) == 0 {
		return nil
	}
	if e.headed == nil {
		e.headed = t
	}
	first, now := e.headed.layout, t.layout
	for i, field := range e.headed.asked {
		j := slices.Index(t.asked, field)
		if field.Number == 0 || j < 0 || first.Places[i] >= len(first.Header) || now.Places[j] >= len(now.Header) {
			continue
		}
		wanted := first.Header[first.Places[i]]
		found := cell.Matches(wanted, now.Header)
		if len(found) > 0 && !cell.SameName([]byte(now.Header[now.Places[j]]), wanted) {
			return fault.BadRecord.Errorf(
				"%s: %s is column %d here, but column %d in %s; choose columns by name, with --key and --value",
				t.Name, fault.Excerpt(wanted), found[0]+1, first.Places[i]+1, e.headed.Name)
		}
	}
	return nil
}
