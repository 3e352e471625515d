package partial

import (
	"fmt"
	"math"

	"keystat/internal/decimal"
	"keystat/internal/fault"
	"keystat/internal/summary"
)

// readSummary reads one value column's summary, and the tab or line end after it.
func (r *Reader) readSummary(s *summary.Summary) (parts summary.Parts, stop byte, err error) {
	word, stop, err := r.word()
	if err != nil {
		return 0, 0, err
	}
	if stop != '/' {
		return 0, 0, notAPartial(fmt.Appendf(nil, "%.40s\t%s", r.Key, word))
	}
	if s.Sum, err = parseNumber(word); err != nil {
		return 0, 0, err
	}
	if s.Count, stop, err = r.readCount(); err != nil {
		return 0, 0, err
	}
	for stop == ' ' {
		var part summary.Part
		if part, err = r.readPartName(parts); err != nil {
			return 0, 0, err
		}
		parts = parts.With(part)
		if stop, err = r.readPart(s, part); err != nil {
			return 0, 0, err
		}
	}
	if stop != '\t' && stop != '\n' {
		return 0, 0, fault.BadPartial.Errorf("unexpected %q in a summary", stop)
	}
	if parts != r.Shape.Parts && !parts.Complete() {
		return 0, 0, fault.BadPartial.Errorf("a part is missing: wsum and w go together, and q needs min and max")
	}
	if err := s.Check(parts); err != nil {
		return 0, 0, fault.BadPartial.Errorf("the summary contradicts itself: %w", err)
	}
	return parts, stop, nil
}

func parseNumber(word []byte) (decimal.Decimal, error) {
	number, ok := decimal.ParseCanonical(word)
	if !ok {
		return number, fault.BadPartial.Errorf("%s is not a canonical number (digits, with no exponent, plus or needless zero)", fault.Excerpt(word))
	}
	return number, nil
}

func (r *Reader) readCount() (count int64, stop byte, err error) {
	word, stop, err := r.word()
	if err != nil {
		return 0, 0, err
	}
	valid := len(word) == 1 || len(word) > 1 && word[0] != '0'
	for _, b := range word {
		digit := int64(b - '0')
		if valid = valid && digit <= 9; !valid {
			break
		}
		if count >= math.MaxInt64/10 && count > (math.MaxInt64-digit)/10 {
			return 0, 0, fault.Limit.Errorf("the count %s is above the limit of %d", fault.Excerpt(word), int64(math.MaxInt64))
		}
		count = count*10 + digit
	}
	if !valid {
		return 0, 0, fault.BadPartial.Errorf("%s is not a count", fault.Excerpt(word))
	}
	return count, stop, nil
}

// readPartName reads the name of a part that comes after all those seen.
func (r *Reader) readPartName(seen summary.Parts) (summary.Part, error) {
	word, stop, err := r.word()
	if err != nil {
		return 0, err
	}
	for part := range summary.Quantiles + 1 {
		if stop != '=' || string(word) != part.String() {
			continue
		}
		if seen>>part != 0 {
			return 0, fault.BadPartial.Errorf("the part %s is repeated or out of order", part)
		}
		return part, nil
	}
	return 0, fault.BadPartial.Errorf("unknown part %s; was this written by a later version of keystat?", fault.Excerpt(word))
}

func (r *Reader) readPart(s *summary.Summary, part summary.Part) (stop byte, err error) {
	if part == summary.Quantiles {
		return r.readBins(s)
	}
	word, stop, err := r.word()
	switch {
	case err != nil:
	case s.Count > 0 || !part.NeedsValues():
		s.Numbers[part], err = parseNumber(word)
	case len(word) > 0:
		err = fault.BadPartial.Errorf("the summary contradicts itself: a count of 0 stands beside a %s", part)
	default:
		s.Numbers[part] = decimal.Decimal{}
	}
	return stop, err
}

// readBins reads a list that cannot be endless: its values ascend, and they are
// either few or drawn from the finite set of buckets.
func (r *Reader) readBins(s *summary.Summary) (stop byte, err error) {
	s.Bins, s.Cut = s.Bins[:0], false
	for stop = ','; stop == ','; {
		var word []byte
		if word, stop, err = r.word(); err != nil {
			return 0, err
		}
		if len(s.Bins) == 0 && len(word) == 0 {
			return stop, nil
		}
		if len(s.Bins) == 0 && word[0] == cutMark {
			s.Cut, word = true, word[1:]
		}
		var bin summary.Bin
		if bin.Value, err = parseBinValue(s, word, stop); err != nil {
			return 0, err
		}
		if bin.Count, stop, err = r.readCount(); err != nil {
			return 0, err
		}
		if bin.Count == 0 {
			return 0, fault.BadPartial.Errorf("a value in q has a count of 0")
		}
		s.Bins = append(s.Bins, bin)
	}
	return stop, nil
}

func parseBinValue(s *summary.Summary, word []byte, stop byte) (decimal.Decimal, error) {
	parse := decimal.ParseCanonical
	if s.Cut {
		parse = parseBucket
	}
	value, ok := parse(word)
	switch n := len(s.Bins); {
	case !ok || stop != ':':
		return value, fault.BadPartial.Errorf("%s in q is not VALUE:COUNT", fault.Excerpt(word))
	case n > 0 && value.Cmp(s.Bins[n-1].Value) <= 0:
		return value, fault.BadPartial.Errorf("the values in q do not ascend at %s", fault.Excerpt(word))
	case n == summary.ExactValues && !s.Cut:
		return value, fault.BadPartial.Errorf("q lists more than %d exact values", summary.ExactValues)
	}
	return value, nil
}
