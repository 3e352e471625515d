package stage

import (
	"bytes"
	"io"

	"keystat/internal/partial"
	"keystat/internal/source"
)

// eachPartial calls visit for each partial of the inputs.
func eachPartial(inputs *source.List, in *partial.Reader, visit func() error) error {
	return inputs.Each(func(file *source.File) error {
		in.Start(file.Name, file)
		for {
			if more, err := in.Next(); !more {
				return err
			}
			if err := visit(); err != nil {
				return err
			}
		}
	})
}

// Combine merges adjacent partials with equal keys, and keeps their order.
func Combine(inputs *source.List, out io.Writer) error {
	var in partial.Reader
	var group *table // holds one key's summaries; e.key is that key
	var e entry
	lines := lineBuffer{out: out}
	endGroup := func() {
		group.loadSummaries(0, &e)
		lines.text = e.appendPartial(lines.text)
		for _, column := range group.columns {
			column.Clear(1)
		}
	}
	err := eachPartial(inputs, &in, func() error {
		if group == nil {
			group = newTable(in.Shape, 0)
		} else if !bytes.Equal(in.Key, e.key) {
			endGroup()
		}
		e.key = append(e.key[:0], in.Key...)
		if err := group.merge(0, in.Columns, 0); err != nil {
			return in.Locate(err)
		}
		return lines.flushIfFull()
	})
	if err != nil || group == nil {
		return err
	}
	endGroup()
	return lines.flush()
}
