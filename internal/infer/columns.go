package infer

import (
	"keystat/internal/dialect"
	"keystat/internal/format"
)

// Columns lists the columns of the row that holds most hints.
func Columns(head []byte, whole bool, o Options, hints []string) (samples []format.Sample) {
	candidates, most := delimiters, -1
	if o.Delimiter != "" {
		candidates = []string{o.Delimiter}
	}
	for _, delimiter := range candidates {
		var r reading
		rows := sampleRows(head, whole, dialect.Dialect{Delimiter: delimiter, Quotes: o.Quotes != Off, Comment: o.Comment})
		if len(rows) == 0 {
			continue
		}
		at := r.rowWithNames(rows, hints)
		if r.namesFound > most {
			most, samples = r.namesFound, nil
			for i, name := range rows[at].Strings() {
				samples = append(samples, format.Sample{Name: name, Value: string(rows[min(at+1, len(rows)-1)].Cell(i))})
			}
		}
	}
	return samples
}
