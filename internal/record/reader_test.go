package record

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"keystat/internal/fault"
	"keystat/internal/hadoop"
	"keystat/internal/partial"
	"keystat/internal/proptest"
	"keystat/internal/slab"
	"keystat/internal/source"
)

// result is all that can be seen of a reading.
type result struct {
	records []string
	skipped []string
	counts  Counts
	err     string
}

// read uses the general path alone if there are no workers.
func read(inputs *source.List, config Config, workers int) (r result) {
	var mu sync.Mutex
	var records, skipped []string
	consume := func(batch *Batch) error {
		mu.Lock()
		defer mu.Unlock()
		for i := range batch.Len() {
			text := string(batch.Keys.AppendKey(nil, uint32(i)))
			for _, column := range batch.Numbers {
				if number, present := column.At(i); present {
					text += "\t" + number.String()
				} else {
					text += "\tNA"
				}
			}
			records = append(records, text)
		}
		return nil
	}
	config.OnSkip = func(err error) { skipped = append(skipped, err.Error()) }
	reader := NewOrderedReader(config, consume)
	if workers > 0 {
		reader = NewReader(config, slices.Repeat([]func(*Batch) error{consume}, workers))
	}
	if err := inputs.Each(reader.Read); err != nil {
		return result{skipped: skipped, err: fmt.Sprintf("exit %d: %v", fault.CodeOf(err), err)}
	}
	slices.Sort(records)
	return result{records, skipped, reader.Counts(), ""}
}

func stream(text string) *source.List { return &source.List{Stdin: strings.NewReader(text)} }

// setups are the ways in which the fast path and the chunker differ.
var setups = []Config{
	{},
	{Options: Options{Delimiter: "\t", Width: Width{2, 2}}},
	{Options: Options{Delimiter: ","}},
	{Options: Options{Delimiter: ",", Ragged: true}, Task: &hadoop.Task{}},
	{Options: Options{Delimiter: ";", NoKey: true}},
	{Options: Options{Delimiter: ";", Decimal: ',', Missing: []string{"-1", "1,5", "a"}}},
	{Options: Options{Delimiter: Blanks, Quotes: On}},
	{Options: Options{Delimiter: "§", Quotes: On}},
	{Options: Options{Delimiter: ",", Names: []string{"a", "1"}, Width: Width{2, 3}}},
	{Options: Options{Delimiter: ",", Names: []string{"a", "NA"}}},
	{Options: Options{Delimiter: "\t", Keys: []Column{{Number: 3}, {Number: 1}}, Values: []Column{{Number: 2}, {Number: 3}}}},
	{Options: Options{Delimiter: ",", Weight: []Column{{Number: 3}}}},
	{Options: Options{Delimiter: "\t", Quotes: On, Values: []Column{{Number: 3}}}},
	{Options: Options{Delimiter: ",", Keys: []Column{{Number: 3}, {Number: 2}}, Values: []Column{{Number: 2}}, Names: []string{"a", "A", "a"}}},
	{Options: Options{NoKey: true, Values: []Column{{Number: 1}}, Delimiter: "\t"}},
}

// checkPaths holds the fast path, in small chunks and several threads, to the general path in one piece.
func checkPaths(t rapid.TB, text string, setup, chunkBytes int, skipBad bool) {
	config := setups[setup%len(setups)]
	config.Skip = Open
	if skipBad {
		config.MaxBad = AllBad
	}
	want := read(stream(text), config, 0)
	for _, config.ChunkBytes = range []int{chunkBytes, 4096} {
		if got := read(stream(text), config, 3); !reflect.DeepEqual(got, want) {
			t.Fatalf("%q in chunks of %d:\n got %#v\nwant %#v", text, config.ChunkBytes, got, want)
		}
	}
}

func TestFastPathEqualsGeneralPath(t *testing.T) {
	odd := proptest.Text(3, "a", "1", "NA", " ", `"`, `""`, `\`, "\x00", "\x1f", byteOrderMark, "\u00a0", "é", ",", ";", "\t", "\n", "\r", "-", ".", "234")
	cell := rapid.OneOf(rapid.SampledFrom([]string{"a", "A", "1", "1", "2.5", "1,5", "1.234", "-1", "NA", "", "1 000", `"1"`, "\"a\nb\"", `"a"""`}),
		proptest.Number(), odd, rapid.Map(odd, func(text string) string { return `"` + text + `"` }))
	proptest.Check(t, func(t *rapid.T) {
		for setup, config := range setups {
			delimiter, width := config.Delimiter, rapid.IntRange(1, 3).Draw(t, "width")
			if delimiter == "" {
				delimiter = rapid.SampledFrom(delimiters).Draw(t, "delimiter")
			}
			var text string
			for range rapid.IntRange(0, 25).Draw(t, "rows") {
				text += strings.Join(rapid.SliceOfN(cell, width, width).Draw(t, "cells"), delimiter)
				text += rapid.SampledFrom([]string{"\n", "\n", "\r\n", "\r"}).Draw(t, "end")
			}
			checkPaths(t, text, setup, rapid.IntRange(1, 64).Draw(t, "chunk"), rapid.IntRange(0, 4).Draw(t, "skip") < 4)
		}
	})
}

func FuzzPaths(f *testing.F) {
	for setup := range uint8(len(setups)) {
		f.Add("a\t1\t2\r\n\xef\xbb\xbfb\t\t3\n\t\t\na,1,\n\"a\n,\"\"\",2,3\r a  1 \na;1,5\n;\n1\nA,1\nb,2,-1\n", setup, setup, true)
		f.Add("b,1,b\n\xef\xbb\xbf\"x,1,y\nb\",1,b\nb,1,b\n", setup, setup, true)
	}
	f.Fuzz(func(t *testing.T, text string, setup, chunk uint8, skipBad bool) {
		checkPaths(t, text, int(setup), 1+int(chunk), skipBad)
	})
}

// checkCSV compares records of a key and a number with what encoding/csv reads, if it accepts them.
func checkCSV(t rapid.TB, text string, chunkBytes int) {
	oracle := csv.NewReader(strings.NewReader(text))
	oracle.FieldsPerRecord = 2
	rows, err := oracle.ReadAll()
	// The oracle knows neither a lone CR as a line end nor a byte-order mark.
	if err != nil || strings.Count(text, "\r") != strings.Count(text, "\r\n") || strings.Contains(text, byteOrderMark) {
		return
	}
	var want []string
	for _, row := range rows {
		if len(row[1]) != 1 || countDigits([]byte(row[1])) != 1 {
			return
		}
		want = append(want, row[0]+"\t"+row[1])
	}
	config := Config{Options: Options{Delimiter: ",", Header: Off}, ChunkBytes: chunkBytes}
	got := read(stream(text), config, 3)
	for i, record := range got.records {
		// The oracle also turns a quoted CRLF into LF, whereas keys are bytes.
		got.records[i] = strings.ReplaceAll(string(partial.SplitKey(nil, []byte(record))[0]), "\r\n", "\n")
	}
	slices.Sort(got.records)
	if slices.Sort(want); got.err != "" || !slices.Equal(got.records, want) {
		t.Fatalf("%q in chunks of %d:\n got %q %s\nwant %q", text, chunkBytes, got.records, got.err, want)
	}
}

func TestCSVAgreesWithTheStandardLibrary(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		var text strings.Builder
		out := csv.NewWriter(&text)
		out.UseCRLF = rapid.Bool().Draw(t, "crlf")
		for i, key := range rapid.SliceOfN(proptest.Text(6, "a", " ", ",", `"`, "\n", `\`, ",1\n"), 1, 30).Draw(t, "keys") {
			if err := out.Write([]string{key, fmt.Sprint(i % 10)}); err != nil {
				t.Fatal(err)
			}
		}
		out.Flush()
		for chunkBytes := 1; chunkBytes < 200; chunkBytes += 1 + chunkBytes/3 {
			checkCSV(t, text.String(), chunkBytes)
		}
	})
}

func FuzzCSV(f *testing.F) {
	f.Add("a,1\r\n\"b\r\n\"\",\",\"2\"\n\n\"\n\",3", uint8(2))
	f.Fuzz(func(t *testing.T, text string, chunk uint8) { checkCSV(t, text, 1+int(chunk)) })
}

func TestChunksEndWhereRecordsDo(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		for _, delimiter := range []string{",", Blanks, "§"} {
			text := []byte(proptest.Text(30, `"`, `"`, "\n", "\r", "a", "\t", byteOrderMark, delimiter).Draw(t, "text"))
			s := newSplitter(Dialect{Delimiter: delimiter, Quotes: true}, 0)
			for start := 0; start < len(text); start += s.size {
				s.split(text[start:])
				// Until a record's line end is whole, the last whole record is the one before.
				for stop := start + 1; stop <= start+len(s.text); stop++ {
					if got := s.wholeRecords(text[:stop], true); got != start {
						t.Fatalf("%q is cut at %d, want %d", text[:stop], got, start)
					}
				}
			}
		}
	})
}

func TestSkippedLineEndsAtTheSampleEdge(t *testing.T) {
	for length := SampleBytes - 3; length <= SampleBytes; length++ {
		got := read(stream(strings.Repeat("x", length)+"\r\nskipped\t1\r\nkept\t2\r\n"), Config{Options: Options{Skip: 2}}, 1)
		if !slices.Equal(got.records, []string{"kept\t2"}) {
			t.Errorf("after %d bytes: %q %s", length, got.records, got.err)
		}
	}
}

func TestScanEqualsItsPortableTwin(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		set := newMarkSet(Dialect{Delimiter: string([]byte{rapid.Byte().Draw(t, "delimiter")}), Quotes: rapid.Bool().Draw(t, "quotes")})
		text := rapid.SliceOfN(rapid.Byte(), 1, 400).Draw(t, "text")
		text = append(text, bytes.Repeat([]byte{'\n'}, slab.Padding)...)[:len(text)]
		got, want := make([]mark, len(text)+markSlack), make([]mark, len(text)+markSlack)
		if got, want = got[:set.scan(got, text)], want[:set.scanPortable(want, text)]; !slices.Equal(got, want) {
			t.Fatalf("got %x, want %x", got, want)
		}
	})
}

// A plain file is read by offset, and only past the sample; small inputs never get there.
func TestLargeFileEqualsStream(t *testing.T) {
	var text strings.Builder
	const rows = 40_000
	for i := range rows {
		key := fmt.Sprint("key", i%7)
		switch {
		case i == 30_000:
			key = `"` + strings.Repeat("long,1\r\n", 40_000) + `"`
		case i > 15_000 && i%11 == 0:
			key = "\"x,1\r\n\"\"y\""
		}
		fmt.Fprintf(&text, "%s,%d\r\n", key, i)
	}
	lines := strings.Count(text.String(), "\n")
	text.WriteString("bad,1x\r\n")
	name := filepath.Join(t.TempDir(), "in.csv")
	if err := os.WriteFile(name, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	config := Config{Options: Options{Skip: Open}, MaxBad: 1}
	want := read(&source.List{Stdin: iotest.HalfReader(strings.NewReader(text.String())), StdinName: name}, config, 0)
	if len(want.records) != rows || len(want.skipped) != 1 || !strings.Contains(want.skipped[0], fmt.Sprintf("in.csv:%d:", lines+1)) {
		t.Fatalf("%d records, skipped %q, %s", len(want.records), want.skipped, want.err)
	}
	for config.ChunkBytes = SampleBytes; config.ChunkBytes < SampleBytes+14; config.ChunkBytes++ {
		if got := read(&source.List{Names: []string{name}}, config, 4); !reflect.DeepEqual(got, want) {
			t.Fatalf("in chunks of %d: %d records, skipped %q, %s", config.ChunkBytes, len(got.records), got.skipped, got.err)
		}
	}
}

func TestReadErrorIsNotTheEnd(t *testing.T) {
	for _, rows := range []int{0, 1, 100_000} {
		in := io.MultiReader(strings.NewReader(strings.Repeat("a\t1\n", rows)), iotest.ErrReader(io.ErrUnexpectedEOF))
		if got := read(&source.List{Stdin: in}, Config{}, 2); got.err != "exit 1: cannot read stdin: unexpected EOF" {
			t.Errorf("after %d rows: %d records, %q", rows, len(got.records), got.err)
		}
	}
}

func TestRecordLimitIsExact(t *testing.T) {
	for _, before := range []string{"", strings.Repeat("a\t1\n", 20_000)} {
		for extra, want := range []string{"", fmt.Sprintf("exit 5: stdin:%d:", 1+len(before)/4)} {
			text := before + strings.Repeat("k", MaxRecordBytes-2+extra) + "\t1\r\nb\t2\n"
			got := read(stream(text), Config{Options: Options{Delimiter: "\t"}, MaxBad: AllBad}, 2)
			if !strings.HasPrefix(got.err, want) || want == "" && len(got.records) != 2+len(before)/4 {
				t.Errorf("%d bytes over: %d records, %q", extra, len(got.records), got.err)
			}
		}
	}
}
