package delimited

import (
	"fmt"
	"slices"
	"strconv"

	"keystat/internal/block"
	"keystat/internal/commalist"
	"keystat/internal/dialect"
	"keystat/internal/fault"
	"keystat/internal/format"
	"keystat/internal/infer"
)

// describe puts a layout into the terms that all formats share.
func describe(l *infer.Layout, given *infer.Options, fields []block.Field) *format.Layout {
	layout := &format.Layout{
		Empty:   l.Empty,
		Numbers: l.Numbers,
		Labels:  labels(l),
		Pinning: pinningFlags(l, fields),
		Places:  l.Chosen,
	}
	if !l.Empty {
		layout.Inferred = inferredFlags(l, given, fields)
	}
	if l.HasHeader {
		layout.Header = l.Names
	}
	if l.OddLine > 0 {
		layout.Hint = "if this line is a header or a title, say --header or --skip N"
		layout.HintLine = int64(max(given.Skip, 0) + l.OddLine)
	}
	return layout
}

func labels(l *infer.Layout) []string {
	labels := make([]string, len(l.Chosen))
	for i, column := range l.Chosen {
		labels[i] = "column " + strconv.Itoa(column+1)
		if column < len(l.Names) {
			labels[i] += " (" + fault.Excerpt(l.Names[column]) + ")"
		}
	}
	return labels
}

// pinningFlags leave nothing to inference that the file's head has shown.
func pinningFlags(l *infer.Layout, fields []block.Field) []string {
	flags := []string{"--delimiter", dialect.SpellDelimiter(l.Delimiter), "--quotes", onOff(l.Quotes), "--skip", strconv.Itoa(l.Skip)}
	switch {
	case l.Empty:
		return flags
	case l.HasHeader:
		flags = append(flags, "--header")
	default:
		flags = append(flags, "--no-header")
	}
	if len(l.Names) > 0 {
		flags = append(flags, "--columns", commalist.Join(l.Header()))
	}
	switch {
	case l.Ragged:
		flags = append(flags, "--ragged")
	case l.Least < l.Fields:
		flags = append(flags, "--fields", fmt.Sprintf("%d-%d", l.Least, l.Fields))
	default:
		flags = append(flags, "--fields", strconv.Itoa(l.Fields))
	}
	if l.Numbers.Decimal != 0 {
		flags = append(flags, "--decimal", markName(l.Numbers.Decimal), "--thousands", onOff(l.Numbers.Thousands))
	}
	return append(flags, soleColumnFlags(l, fields)...)
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

func markName(mark byte) string {
	if mark == ',' {
		return "comma"
	}
	return "point"
}

func soleColumnFlags(l *infer.Layout, fields []block.Field) []string {
	value := slices.IndexFunc(fields, func(f block.Field) bool { return f.Default && f.Number == 2 })
	if value >= 0 && l.Chosen[value] == 0 {
		return []string{"--value", "1"}
	}
	return nil
}

// inferredFlags spell what was inferred and is not the default.
func inferredFlags(l *infer.Layout, given *infer.Options, fields []block.Field) (flags []string) {
	add := func(inferred bool, words ...string) {
		if inferred {
			flags = append(flags, words...)
		}
	}
	add(given.Delimiter == "" && l.Delimiter != "\t", "--delimiter", dialect.SpellDelimiter(l.Delimiter))
	add(given.Quotes == 0 && l.Quotes != dialect.QuotedByDefault(l.Delimiter), "--quotes", onOff(l.Quotes))
	add(given.Skip == infer.Open && l.Skip > 0, "--skip", strconv.Itoa(l.Skip))
	add(given.Header == 0 && l.HasHeader, "--header")
	add(l.MarkInferred && (l.Numbers.Decimal == ',' || l.Numbers.Thousands), "--decimal", markName(l.Numbers.Decimal))
	return append(flags, soleColumnFlags(l, fields)...)
}
