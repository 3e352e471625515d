package command

import (
	"cmp"
	"fmt"
	"strconv"

	"keystat/internal/commalist"
	"keystat/internal/record"
	"keystat/internal/source"
)

// describe prints the flags that pin the first file's layout.
func describe(p *process) error {
	p.inputs.Names = p.inputs.Names[:min(len(p.inputs.Names), 1)]
	return p.inputs.Each(func(file *source.File) error {
		layout, err := record.Describe(file, p.recordConfig())
		if err != nil {
			return err
		}
		_, err = fmt.Fprintln(stdout{}, shellWords(pinningFlags(&layout, &p.input)))
		return err
	})
}

func delimiterName(delimiter string) string {
	return cmp.Or(nameOf(delimiterWords, delimiter), delimiter)
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

// pinningFlags leave nothing to inference that the file's head has shown.
func pinningFlags(l *record.Layout, given *record.Options) []string {
	flags := []string{"--delimiter", delimiterName(l.Delimiter), "--quotes", onOff(l.Quotes), "--skip", strconv.Itoa(l.Skip)}
	switch {
	case l.Values == nil: // the file is empty
		return flags
	case l.Header:
		flags = append(flags, "--header")
	default:
		flags = append(flags, "--no-header")
	}
	if len(l.Names) > 0 {
		flags = append(flags, "--columns", commalist.Join(l.Names))
	}
	switch {
	case l.Ragged:
		flags = append(flags, "--ragged")
	case l.Least < l.Fields:
		flags = append(flags, "--fields", fmt.Sprintf("%d-%d", l.Least, l.Fields))
	default:
		flags = append(flags, "--fields", strconv.Itoa(l.Fields))
	}
	if l.Decimal != 0 {
		flags = append(flags, "--decimal", nameOf(decimalWords, l.Decimal), "--thousands", onOff(l.Thousands))
	}
	return append(flags, soleColumnFlags(l, given)...)
}

func soleColumnFlags(l *record.Layout, given *record.Options) []string {
	if len(given.Values) == 0 && l.Values[0] == 0 {
		return []string{"--value", "1"}
	}
	return nil
}

// inferredFlags spell what was inferred and is not the default.
func inferredFlags(l *record.Layout, given *record.Options) (flags []string) {
	add := func(inferred bool, words ...string) {
		if inferred {
			flags = append(flags, words...)
		}
	}
	add(given.Delimiter == "" && l.Delimiter != "\t", "--delimiter", delimiterName(l.Delimiter))
	add(given.Quotes == 0 && l.Quotes != record.QuotedByDefault(l.Delimiter), "--quotes", onOff(l.Quotes))
	add(given.Skip == record.Open && l.Skip > 0, "--skip", strconv.Itoa(l.Skip))
	add(given.Header == 0 && l.Header, "--header")
	add(given.Decimal == 0 && (l.Decimal == ',' || l.Thousands), "--decimal", nameOf(decimalWords, l.Decimal))
	return append(flags, soleColumnFlags(l, given)...)
}
