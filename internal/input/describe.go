package input

import (
	"io"
	"slices"
	"strings"

	"keystat/internal/plan"
	"keystat/internal/source"
)

// Description is what a task needs to know of a file.
type Description struct {
	// Kind is the format's name for --from. It is empty under --log-format, and if no file has any data.
	Kind string
	// Flags pin the format and the layout.
	Flags []string
	// Indivisible says that the file cannot be cut at any line end.
	Indivisible bool
}

// Describe returns the description of the first file that has any data. It takes the place of Read.
func (r *Reader) Describe(p *plan.Plan) (Description, error) {
	if r.first == nil {
		return r.describeNothing(p)
	}
	programs, err := newPrograms(p)
	if err != nil {
		return Description{}, err
	}
	t, err := r.bind(r.first, programs)
	if err != nil {
		return Description{}, p.Explain(r.first.Blame(err))
	}
	description := Description{t.kind.Name, t.layout.Pinning, t.layout.Indivisible}
	if t.kind != delimitedKind && t.kind.Name != "" {
		description.Flags = slices.Concat([]string{"--from", t.kind.Name}, description.Flags)
	}
	return description, nil
}

// describeNothing pins what the flags and their defaults say of an empty file.
func (r *Reader) describeNothing(p *plan.Plan) (_ Description, err error) {
	empty := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("")), nil }
	if r.first, err = r.open(&source.Input{Name: "the input", Raw: empty}); err != nil {
		return Description{}, err
	}
	description, err := r.Describe(p)
	description.Kind = ""
	return description, err
}
