package stage

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"keystat/internal/proptest"
	"keystat/internal/record"
)

// dialect is one of the ways in which people save a table.
type dialect struct {
	delimiter, lineEnd, grouper, title, missing string
	decimalComma, quoteAll, trailing, utf16     bool
	bom, blankRows, repeatHeader, byName        bool
}

func drawDialect(t *rapid.T) dialect {
	pick := func(name string, values ...string) string { return rapid.SampledFrom(values).Draw(t, name) }
	flip := func(name string) bool { return rapid.Bool().Draw(t, name) }
	return dialect{
		pick("delimiter", "\t", ",", ";", "|"), pick("line end", "\n", "\r\n", "\r"), pick("grouper", "", "other", " ", "'", "\u202f"),
		pick("title", "", "Visits in March", "sep=;"), pick("missing", "", "NA", "null", `\N`),
		flip("comma"), flip("quote all"), flip("trailing"), flip("utf-16"), flip("bom"), flip("blank rows"), flip("repeat"), flip("by name"),
	}
}

func (d dialect) number(cents int) string {
	mark, other := ".", ","
	if d.decimalComma {
		mark, other = other, mark
	}
	digits := fmt.Sprint(max(cents, -cents) / 100)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + strings.Replace(d.grouper, "other", other, 1) + digits[at:]
	}
	if cents < 0 {
		digits = "-" + digits
	}
	return fmt.Sprintf("%s%s%02d", digits, mark, max(cents, -cents)%100)
}

func (d dialect) line(cells ...string) string {
	for i, cell := range cells {
		if d.quoteAll || d.delimiter != "\t" && strings.ContainsAny(cell, d.delimiter+`"`) {
			cells[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
	}
	if d.trailing {
		cells = append(cells, "")
	}
	return strings.Join(cells, d.delimiter) + d.lineEnd
}

func TestAnyDialectGivesTheCleanAnswer(t *testing.T) {
	key := rapid.SampledFrom([]string{"a", "São Paulo", "x, y", `5" disk`, "a;b", "a|b", "007", " b"})
	proptest.Check(t, func(t *rapid.T) {
		for range 5 {
			d := drawDialect(t)
			order := []int{0, 1, 2}
			o := MapOptions{Memory: ample, Threads: 2, Config: record.Config{Options: record.Options{Skip: record.Open}, ChunkBytes: 50}}
			if d.byName {
				order = rapid.Permutation(order).Draw(t, "order")
				o.Keys, o.Values = []record.Column{{Name: "site"}}, []record.Column{{Name: "SECS"}}
			}
			line := func(cells ...string) string { return d.line(cells[order[0]], cells[order[1]], cells[order[2]]) }
			header := line("Site", " Secs", "Note")
			clean, saved := []string{}, []string{header}
			for i := range rapid.IntRange(1, 12).Draw(t, "rows") {
				k, cents := key.Draw(t, "key"), rapid.IntRange(-1e9, 1e9).Draw(t, "cents")
				plain, value := dialect{}.number(cents), d.number(cents)
				if i > 0 && cents%5 == 0 {
					plain, value = "NA", d.missing
				}
				clean, saved = append(clean, k+"\t"+plain), append(saved, line(k, value, rapid.SampledFrom([]string{"ok", "", "7"}).Draw(t, "note")))
			}
			if got, want := reduced(t, mapped(t, d.save(t, saved), o), reduceOptions(lookup("mean"), ample)), expected(clean, lookup("mean")); got != want {
				t.Fatalf("%q gives\n%swant\n%s", saved, got, want)
			}
		}
	})
}

// save joins a header and its rows, with what people and programs put around them.
func (d dialect) save(t *rapid.T, lines []string) string {
	if d.repeatHeader {
		lines = slices.Insert(lines, rapid.IntRange(1, len(lines)).Draw(t, "at"), lines[0])
	}
	if d.title != "" {
		lines = slices.Insert(lines, 0, d.title+d.lineEnd)
	}
	if d.blankRows {
		lines = slices.Insert(lines, rapid.IntRange(0, len(lines)).Draw(t, "at"), d.lineEnd, d.line("", "", ""))
	}
	text := strings.Join(lines, "")
	if d.utf16 {
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	} else if d.bom {
		text = "\ufeff" + text
	}
	return text
}
