package command

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"keystat/internal/commalist"
	"keystat/internal/partial"
	"keystat/internal/record"
	"keystat/internal/summary"
)

const maxPrecision = 10000

func notEmpty(text string) error {
	if text == "" {
		return errors.New("must not be empty")
	}
	return nil
}

func setWhole(field *int, text string, least, most int) error {
	n, err := strconv.Atoi(text)
	switch {
	case err == nil && n >= least && n <= most:
		*field = n
		return nil
	case most == math.MaxInt:
		return fmt.Errorf("must be a whole number, at least %d", least)
	}
	return fmt.Errorf("must be a whole number from %d to %d", least, most)
}

func addColumns(columns *[]record.Column, list string) error {
	for _, item := range commalist.Split(list) {
		var column record.Column
		digits := strings.TrimSpace(item)
		if name, isName := strings.CutPrefix(item, "name:"); isName || strings.Trim(digits, "0123456789") != "" {
			column.Name = name
		} else if setWhole(&column.Number, digits, 1, record.MaxColumn) != nil {
			return fmt.Errorf("a column is a name, or a number from 1 to %d", record.MaxColumn)
		}
		if *columns = append(*columns, column); len(*columns) > partial.MaxColumns {
			return fmt.Errorf("must not list more than %d columns", partial.MaxColumns)
		}
	}
	return nil
}

func addStatistics(s *settings, list string) error {
	for _, name := range commalist.Split(list) {
		statistic, err := summary.Lookup(name)
		if err != nil {
			return err
		}
		s.report.Statistics = append(s.report.Statistics, statistic)
	}
	return nil
}

func addDefine(s *settings, define string) error {
	if strings.IndexByte(define, '=') < 1 {
		return errors.New("must be NAME=VALUE")
	}
	s.defines = append(s.defines, define)
	return nil
}

func setDelimiter(s *settings, text string) error {
	delimiter, named := delimiterWords.find(text)
	switch {
	case named:
	case text == `\t`:
		delimiter = "\t"
	case utf8.RuneCountInString(text) == 1 && !strings.ContainsAny(text, "\"\r\n\ufeff"):
		delimiter = text
	default:
		return fmt.Errorf("must be one character, but no quote or line end, or one of %s", strings.Join(delimiterWords.names(), ", "))
	}
	s.input.Delimiter = delimiter
	return nil
}

func setWidth(s *settings, text string) error {
	least, most, isRange := strings.Cut(text, "-")
	if !isRange {
		most = least
	}
	width := &s.input.Width
	if setWhole(&width.Least, least, 1, math.MaxInt32) != nil || setWhole(&width.Fields, most, width.Least, math.MaxInt32) != nil {
		return errors.New("must be a number of fields, or a range such as 3-5")
	}
	return nil
}

func setMaxBad(s *settings, text string) (err error) {
	if strings.EqualFold(text, "all") {
		s.maxBad = record.AllBad
	} else if s.maxBad, err = strconv.ParseUint(text, 10, 64); err != nil {
		return errors.New("must be a whole number, or all")
	}
	return nil
}

// setMemory reads every unit as a power of 1024, as sort and Java do.
func setMemory(s *settings, text string) error {
	const mostBytes = 1 << 50
	unit := strings.TrimLeft(text, "0123456789.")
	size, err := strconv.ParseFloat(strings.TrimSuffix(text, unit), 64)
	unit = strings.ToUpper(strings.TrimSpace(unit))
	for _, prefix := range []string{"", "K", "M", "G", "T"} {
		if known := unit == prefix || unit == prefix+"B" || prefix != "" && unit == prefix+"IB"; known && err == nil && size >= 1 {
			s.memory = int(min(size, mostBytes, math.MaxInt/2))
			return nil
		}
		size *= 1024
	}
	return errors.New("must be a size such as 64M or 2GiB")
}
