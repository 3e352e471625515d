package command

import (
	"fmt"
	"slices"
	"strings"

	"keystat/internal/decimal"
	"keystat/internal/record"
	"keystat/internal/report"
)

// words is the values that a flag may have, by name.
type words[T any] []word[T]

type word[T any] struct {
	name  string
	value T
}

var (
	switchWords    = words[record.Switch]{{"on", record.On}, {"off", record.Off}}
	decimalWords   = words[byte]{{"point", '.'}, {"comma", ','}}
	notationWords  = words[decimal.Notation]{{"plain", decimal.Plain}, {"java", decimal.Java}}
	delimiterWords = words[string]{{"tab", "\t"}, {"comma", ","}, {"semicolon", ";"}, {"pipe", "|"}, {"space", record.Blanks}}
)

func formatWords() (all words[report.Format]) {
	for _, format := range report.Formats {
		all = append(all, word[report.Format]{format.Name, format})
	}
	return all
}

func (all words[T]) names() (names []string) {
	for _, w := range all {
		names = append(names, w.name)
	}
	return names
}

func (all words[T]) find(name string) (value T, found bool) {
	if i := slices.IndexFunc(all, func(w word[T]) bool { return strings.EqualFold(w.name, name) }); i >= 0 {
		return all[i].value, true
	}
	return value, false
}

// nameOf returns "" for a value that has no name.
func nameOf[T comparable](all words[T], value T) string {
	if i := slices.IndexFunc(all, func(w word[T]) bool { return w.value == value }); i >= 0 {
		return all[i].name
	}
	return ""
}

// choice defines a flag whose value is one of some words.
func choice[T any](name string, in role, help string, all words[T], field func(*settings) *T) option {
	return option{name: name, value: strings.Join(all.names(), "|"), help: help, in: in, choices: all.names(),
		set: func(s *settings, text string) error {
			value, found := all.find(text)
			if !found {
				return fmt.Errorf("must be one of %s", strings.Join(all.names(), ", "))
			}
			*field(s) = value
			return nil
		}}
}
