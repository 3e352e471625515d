package cell

import (
	"regexp"
	"sync"
)

// Resemblance is something other than a number that a value may be, and the function that reads it.
type Resemblance struct{ What, Function string }

var resemblances = sync.OnceValue(func() map[Resemblance]*regexp.Regexp {
	return map[Resemblance]*regexp.Regexp{
		{"money", "amount"}:       regexp.MustCompile(`^[-(]?(\p{Sc} ?-?\d[\d.,]*|\d[\d.,]* ?\p{Sc})\)?$`),
		{"a duration", "seconds"}: regexp.MustCompile(`^(\d+:\d\d:\d\d(\.\d+)?|(\d+(\.\d+)?(ms|s|m|h))+)$`),
		{"a time", "time"}:        regexp.MustCompile(`^\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?$`),
	}
})

// Resembles says what a trimmed text that is not a number looks like, if it looks like any value.
func Resembles(text []byte) (Resemblance, bool) {
	for resemblance, pattern := range resemblances() {
		if pattern.Match(text) {
			return resemblance, true
		}
	}
	return Resemblance{}, false
}
