// Package record turns bytes into records. Infer finds a file's Layout; a
// Reader, which guesses nothing, reads the file by it in parallel chunks.
package record

import "slices"

// The limits on input.
const (
	MaxRecordBytes = 16 << 20
	MaxColumn      = 1 << 16 // the last column that can be chosen
)

// Blanks is the delimiter that stands for any run of spaces and tabs.
const Blanks = " "

// Open is the Options.Skip that leaves the number of title lines to inference.
const Open = -1

// Switch is a setting that flags may leave open, as its zero value does.
type Switch int8

// The positions of a Switch.
const (
	On Switch = iota + 1
	Off
)

// Column is an input column as the user chose it: by name, or else by number from 1.
type Column struct {
	Name   string
	Number int
}

// Options are what the flags say about the input. Empty ones are left open.
type Options struct {
	Keys, Values []Column
	Weight       []Column // at most one
	NoKey        bool

	Delimiter string
	Quotes    Switch
	Header    Switch
	Names     []string
	Skip      int
	Width     Width
	Ragged    bool

	Decimal   byte
	Thousands Switch
	Missing   []string

	inTask bool
}

func (o *Options) namesAsked() (names []string) {
	for _, column := range slices.Concat(o.Keys, o.Values, o.Weight) {
		if column.Number == 0 {
			names = append(names, column.Name)
		}
	}
	return names
}

// NamesNeedHeader reports whether only the input can say where the chosen columns are.
func (o *Options) NamesNeedHeader() bool { return len(o.Names) == 0 && len(o.namesAsked()) > 0 }
