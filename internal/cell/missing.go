package cell

import (
	"bytes"
	"slices"
	"strings"

	"keystat/internal/decimal"
)

// IsMissing reports whether a text stands for a missing value.
func (n *Numbers) IsMissing(text []byte) bool {
	text = Trim(text)
	if len(text) == 0 || mayBeUsualMarker(text) && isMarker(text, usuallyMissing) || isMarker(text, n.missingTexts) {
		return true
	}
	if len(n.missingNumbers) == 0 {
		return false
	}
	_, present, err := n.Read(text)
	return !present && err == nil
}

// mayBeUsualMarker quickly rules out most texts that are not empty.
func mayBeUsualMarker(text []byte) bool {
	return len(text) <= len("#N/A") && strings.IndexByte(`Nn#\`, text[0]) >= 0
}

// HasDigitMarkers reports whether some marker holds a digit, so that a fast path might read it as a value.
func (n *Numbers) HasDigitMarkers() bool {
	hasDigit := func(marker []byte) bool { return bytes.ContainsAny(marker, "0123456789") }
	return len(n.missingNumbers) > 0 || slices.ContainsFunc(n.missingTexts, hasDigit)
}

// MissingNumbers returns the markers that are numbers.
func (n *Numbers) MissingNumbers() []decimal.Decimal { return n.missingNumbers }

// WithPoint returns the spelling of a format's own numbers, which have a point and no groups.
func (n *Numbers) WithPoint() Numbers {
	return Numbers{Decimal: '.', missingTexts: n.missingTexts, missingNumbers: n.missingNumbers}
}

// HasCommaMarkers reports whether some marker is a number only under a decimal comma.
func (n *Numbers) HasCommaMarkers() bool {
	return slices.ContainsFunc(n.missingTexts, func(marker []byte) bool { return ReadsWith(marker, ',') })
}
