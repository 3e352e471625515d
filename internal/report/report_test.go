package report

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"keystat/internal/batch"
	"keystat/internal/decimal"
	"keystat/internal/partial"
	"keystat/internal/proptest"
	"keystat/internal/summary"
)

var anyKey = proptest.Text(5, "a", "=", "+", "-", "@", " ", ",", `"`, `\`, "\t", "\n", "\x1b[2J", "\u009b", "\u202e", "\xff", "日本", "\x00")

// countReport has one key column and one result.
func countReport(format string) *Report {
	count, _ := summary.Lookup("count")
	return New(Options{
		Format:  Formats[slices.IndexFunc(Formats, func(f Format) bool { return f.Name == format })],
		Keys:    []string{"key"},
		Results: []Result{{Label: "count", Statistic: count}},
		Top:     AllRows,
	})
}

func row(format, key string) []byte {
	column := summary.NewColumn(summary.Spec{})
	column.Resize(1)
	_ = column.Add([]uint32{0}, &batch.Column{Numbers: decimal.Values{Words: []decimal.Word{{Coef: 1}}}}, nil)
	group := Group{Key: partial.AppendKeyColumn(nil, []byte(key)), Columns: []*summary.Column{column}}
	return countReport(format).NewPrinter().AppendRow(nil, &group)
}

func TestJSONLosesNoKeyBytes(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		key := anyKey.Draw(t, "key")
		var object struct {
			Key   string
			Bytes []byte `json:"key_base64"`
		}
		if err := json.Unmarshal(row("jsonl", key), &object); err != nil || object.Key != key && string(object.Bytes) != key {
			t.Fatalf("%s: %v", row("jsonl", key), err)
		}
	})
}

func TestCSVKeyStaysText(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		key := anyKey.Draw(t, "key")
		cells, err := csv.NewReader(bytes.NewReader(row("csv", key))).Read()
		if err != nil || len(cells) != 2 || strings.TrimPrefix(cells[0], "'") != key || strings.IndexAny(strings.TrimSpace(cells[0]), "=+-@") == 0 {
			t.Fatalf("%q: %v", cells, err)
		}
	})
}

func TestTableKeyCannotSteerATerminal(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		cell := strings.TrimSuffix(string(row("table", anyKey.Draw(t, "key"))), "\t1\n")
		if strings.ContainsFunc(cell, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
			t.Fatalf("%q", cell)
		}
	})
}
