package command

import (
	"bytes"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"keystat/internal/commalist"
	"keystat/internal/fault"
	"keystat/internal/hadoop"
	"keystat/internal/proptest"
	"keystat/internal/record"
	"keystat/internal/source"
	"keystat/internal/stage"
)

var awkward = proptest.Text(5, "a", `\`, ",", " ", "'", `"`, "$HOME", "`id`", "\n", "~", "*", "=", "%41", "é", "\xff", "!", "#", "{a,b}")

func TestListsSurviveJoining(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		items := rapid.SliceOfN(awkward, 1, 4).Draw(t, "items")
		if got := commalist.Split(commalist.Join(items)); !slices.Equal(got, items) {
			t.Fatalf("%q is read as %q", commalist.Join(items), got)
		}
	})
}

func TestWordsSurviveTheShell(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(awkward, 1, 8).Draw(t, "words")
		got, err := exec.Command("bash", "-c", `printf '%s\0' `+shellWords(words)).Output()
		if err != nil || string(got) != strings.Join(words, "\x00")+"\x00" {
			t.Fatalf("%s is read as %q: %v", shellWords(words), got, err)
		}
	})
}

// FuzzArguments checks that a script's flags mean the same once they are forwarded to a stage.
func FuzzArguments(f *testing.F) {
	for _, seed := range []string{
		"-k1,2|f|-d,|--|-x", `-v|name:2024,a\,b|--na=|--max-bad|all`, "-d=|-s|wmean,p99.9|-w=3|-p|010", "--memory|1.5G|--header=false|-stats|sum",
		"--columns|a b,'%41'|--fields|2-3|--decimal|COMMA", "-", "--", "--=", "-k", "--top|-1", "--help",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		s, text, err := parse(&localScript, strings.Split(line, "|"), nil)
		if err != nil && fault.CodeOf(err) != fault.Usage || err == nil && (s == nil) == (text == "") {
			t.Fatalf("got %v and %q", err, text)
		}
		if s == nil {
			return
		}
		for _, args := range [][]string{s.flagsFor(inMapper), strings.Fields(streamingCommand(&mapper, s))[1:]} {
			got, _, err := parse(&mapper, args, nil)
			if err != nil || !reflect.DeepEqual(got.input, s.input) || got.parts() != s.parts() || got.memory != s.memory || got.maxBad != s.maxBad {
				t.Fatalf("forwarded as %q: %v", args, err)
			}
		}
		if got, _, err := parse(&reducer, s.flagsFor(inReducer), nil); err != nil || got.top != s.top || got.report.Precision != s.report.Precision {
			t.Fatalf("forwarded as %q: %v", s.flagsFor(inReducer), err)
		}
	})
}

func mapWith(t *testing.T, args []string, text string, task *hadoop.Task) (string, error) {
	s, _, err := parse(&mapper, args, task)
	if err != nil {
		t.Fatalf("%q: %v", args, err)
	}
	var out bytes.Buffer
	_, err = stage.Map(&source.List{Stdin: strings.NewReader(text)}, &out,
		stage.MapOptions{Config: record.Config{Options: s.input, Task: task, ChunkBytes: 1024}, NoCombine: true})
	return out.String(), err
}

// FuzzInference checks that what --describe prints does pin a layout: with those
// flags, a run that infers nothing reads the same records, however the file is split.
func FuzzInference(f *testing.F) {
	flagSets := [][]string{nil, {"--no-key"}, {"-k", "site", "-v", "secs"}, {"--header"}, {"-k", "1,2", "-v", "3"}, {"--ragged"}, {"--columns", "a,b"}}
	for set := range uint8(len(flagSets)) {
		for _, seed := range []string{
			"a\t1\nb\t2.5\n", "Title\n\nSite;Secs;\na;1,5;\nb;1.234,5\n", "site,secs,n\n\"a,b\",1,2\nc,3,\n", "a  1\n b 2\n", "secs\n1,5\n2\n", "\"site\"\t\"secs\"\n\"a\"\t1\n", "",
		} {
			f.Add(seed, set)
		}
	}
	f.Fuzz(func(t *testing.T, text string, set uint8) {
		args := flagSets[int(set)%len(flagSets)]
		want, err := mapWith(t, args, text, nil)
		if err != nil || strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
			if err != nil && !slices.Contains([]fault.Code{fault.Usage, fault.BadRecord, fault.Limit}, fault.CodeOf(err)) {
				t.Fatal(err)
			}
			return
		}
		s, _, _ := parse(&mapper, args, nil)
		layout, err := record.Infer([]byte(text), true, s.input)
		if err != nil {
			t.Fatal(err)
		}
		if layout.Values == nil {
			return // a file without records has no layout
		}
		args = append(pinningFlags(&layout, &s.input), args...)
		if got, err := mapWith(t, args, text, nil); err != nil || got != want {
			t.Fatalf("with %q: %q, %v; want %q", args, got, err, want)
		}
		lines := strings.SplitAfter(text, "\n")
		first := min(layout.Skip+1+int(set)/len(flagSets), len(lines))
		head, err := mapWith(t, args, strings.Join(lines[:first], ""), &hadoop.Task{Cores: 1})
		tail, tailErr := mapWith(t, args, strings.Join(lines[first:], ""), &hadoop.Task{Cores: 1, Start: 1})
		// Tasks refuse a line break in quotes, and a split that starts as UTF-16 does.
		mayRefuse := layout.Quotes && strings.Contains(text, `"`) || strings.Contains(text, "\xfe")
		if failed := err != nil || tailErr != nil; failed && !mayRefuse || !failed && head+tail != want {
			t.Fatalf("in tasks, with %q: %q, %v and %q, %v; want %q", args, head, err, tail, tailErr, want)
		}
	})
}

func TestMemorySizes(t *testing.T) {
	for text, want := range map[string]int{"64M": 64 << 20, "2GiB": 2 << 30, "1.5g": 3 << 29, "64 MB": 64 << 20, "0.5k": 512, "010": 10, "0": 0, "M": 0, "-1G": 0, "1iB": 0, "1e9": 0} {
		var s settings
		if err := setMemory(&s, text); s.memory != want || (err == nil) != (want > 0) {
			t.Errorf("%s is %d, %v; want %d", text, s.memory, err, want)
		}
	}
}

func TestTaskDefaults(t *testing.T) {
	s, _, err := parse(&mapper, nil, &hadoop.Task{Cores: 3})
	if err != nil || s.memory != 64<<20 || s.threads != 3 {
		t.Errorf("got %+v, %v", s, err)
	}
}
