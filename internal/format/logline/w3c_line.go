package logline

import (
	"bytes"
	"errors"
	"fmt"

	"keystat/internal/cell"
	"keystat/internal/format/perline"
)

var errNoFields = errors.New("has no " + fieldsDirective + " line above it to name its fields")

// w3cCutter is the perline.Cutter of a W3C log.
type w3cCutter struct {
	words
	names []string // of the slots

	fields []string // the names in the latest directive
	places []int    // of each slot among the fields, or -1

	values []perline.Value // of the line, as far as there are fields
	count  int             // of the line's values
}

func (c *w3cCutter) Start(text *perline.Text, state any) {
	c.words.Start(text, nil)
	c.setFields(state.([]string))
}

func (c *w3cCutter) setFields(fields []string) {
	c.fields, c.places = fields, c.places[:0]
	c.values = make([]perline.Value, len(fields))
	for _, name := range c.names {
		place := -1
		if found := cell.Matches(name, fields); len(found) > 0 {
			place = found[0]
		}
		c.places = append(c.places, place)
	}
}

func (c *w3cCutter) Cut(at uint32, slots []perline.Value) (uint32, error) {
	end := c.LineEnd(at)
	if c.At(at) == '#' {
		if names, found := bytes.CutPrefix(c.Bytes[at:end], []byte(fieldsDirective)); found {
			c.setFields(fieldNames(names))
		}
		return 0, perline.ErrNoRecord
	}
	if err := c.cutValues(at, end); err != nil {
		return 0, err
	}
	for slot, place := range c.places {
		if place < 0 {
			slots[slot] = perline.Value{}
		} else {
			slots[slot] = c.values[place]
		}
	}
	return end, nil
}

// cutValues reads a line in the first way that gives each field a value.
func (c *w3cCutter) cutValues(at, end uint32) error {
	if len(c.fields) == 0 {
		return errNoFields
	}
	// Between tabs, a value may be empty or hold spaces.
	hasTabs := c.Stops.Next(at) < end && bytes.IndexByte(c.Bytes[at:end], '\t') >= 0
	if hasTabs && c.cutAtTabs(at, end) {
		return nil
	}
	count := c.count
	// IIS quotes nothing, so a quote that a client sent is text.
	if c.cutAtBlanks(at, true) || c.cutAtBlanks(at, false) && !c.endsInOpenQuote() {
		return nil
	}
	if !hasTabs {
		count = c.count
	}
	if count == len(c.fields) {
		return errUnclosed
	}
	return fmt.Errorf("has %d field(s), but the %s line above it names %d", count, fieldsDirective, len(c.fields))
}

func (c *w3cCutter) add(value perline.Value) {
	if c.count < len(c.values) {
		c.values[c.count] = value
	}
	c.count++
}

func (c *w3cCutter) cutAtTabs(at, lineEnd uint32) bool {
	for c.count = 0; at <= lineEnd; at++ {
		end := c.Stops.Next(at)
		for end < lineEnd && c.At(end) != '\t' {
			end = c.Stops.Next(end + 1)
		}
		if c.At(at) == '"' && c.quotedEnd(at) == end {
			c.add(escaped(at+1, end-1))
		} else {
			c.add(perline.NewValue(perline.Verbatim, at, end))
		}
		at = end
	}
	return c.count == len(c.fields) && !c.endsInOpenQuote()
}

func (c *w3cCutter) cutAtBlanks(at uint32, withQuotes bool) bool {
	c.count = 0
	for at = c.SkipBlanks(at); !c.EndsLine(at); {
		end := c.wordEnd(at)
		if !withQuotes || c.At(at) != '"' {
			c.add(perline.NewValue(perline.Verbatim, at, end))
		} else if end = c.quotedEnd(at); end > at && c.endsWord(end) {
			c.add(escaped(at+1, end-1))
		} else {
			return false
		}
		at = c.SkipBlanks(end)
	}
	return c.count == len(c.fields)
}

// quotedEnd returns the offset after the quoted text at an offset, or that same offset if it is never closed.
// Within the text, a quote is doubled.
func (c *w3cCutter) quotedEnd(start uint32) uint32 {
	for at := c.Stops.Next(start + 1); !c.EndsLine(at); at = c.Stops.Next(at + 1) {
		if c.At(at) == '"' {
			if at++; c.At(at) != '"' {
				return at
			}
		}
	}
	return start
}

// endsInOpenQuote reports whether a line with a value for each field was cut within a quoted one.
func (c *w3cCutter) endsInOpenQuote() bool {
	last := c.values[len(c.values)-1]
	return last.Kind == perline.Verbatim && c.At(last.Start) == '"' && c.quotedEnd(last.Start) == last.Start
}
