package report

import (
	"bufio"
	"io"
	"math"
	"math/big"
	"strings"

	"github.com/rivo/uniseg"
)

const (
	barCells  = 20
	columnGap = "  "
)

// table is what one pass over tab-separated lines learns of them.
type table struct {
	keys    int // the number of key columns, and so the index of the first statistic
	widths  []int
	largest big.Float // the greatest magnitude of the first statistic
}

func alignTable(out io.Writer, lines func() io.Reader, keys int) error {
	t := &table{keys: keys}
	if err := eachRow(lines(), t.measure); err != nil {
		return err
	}
	buffered := bufio.NewWriter(out)
	// A write error stays in the buffered writer until Flush.
	if err := eachRow(lines(), func(cells []string) { _, _ = buffered.WriteString(t.line(cells)) }); err != nil {
		return err
	}
	return buffered.Flush()
}

func eachRow(lines io.Reader, visit func(cells []string)) error {
	scanner := bufio.NewScanner(lines)
	scanner.Buffer(nil, math.MaxInt)
	for scanner.Scan() {
		visit(strings.Split(scanner.Text(), "\t"))
	}
	return scanner.Err()
}

func (t *table) measure(cells []string) {
	if t.widths == nil {
		t.widths = make([]int, len(cells))
	}
	for i, cell := range cells {
		t.widths[i] = max(t.widths[i], uniseg.StringWidth(cell))
	}
	if size := magnitude(cells[t.keys]); size.Cmp(&t.largest) > 0 {
		t.largest.Set(size)
	}
}

// magnitude is 0 for a label or NaN. Results may lie beyond a double's range.
func magnitude(cell string) *big.Float {
	size, _, err := big.ParseFloat(cell, 10, 53, big.ToNearestEven)
	if err != nil {
		return new(big.Float)
	}
	return size.Abs(size)
}

func (t *table) line(cells []string) string {
	var line strings.Builder
	for i, cell := range cells {
		padding := strings.Repeat(" ", t.widths[i]-uniseg.StringWidth(cell))
		if i < t.keys {
			line.WriteString(cell + padding + columnGap)
		} else {
			line.WriteString(padding + cell + columnGap)
		}
		if i == t.keys && t.largest.Sign() > 0 {
			line.WriteString(t.bar(cell) + columnGap)
		}
	}
	return strings.TrimRight(line.String(), " ") + "\n"
}

// bar draws a result's magnitude: solid in eighths of a cell, or shaded if it is negative.
func (t *table) bar(cell string) string {
	size := magnitude(cell)
	share, _ := size.Quo(size, &t.largest).Float64()
	eighths := int(math.Round(share * barCells * 8))
	bar := strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
	if strings.HasPrefix(cell, "-") {
		bar = strings.Repeat("░", (eighths+7)/8)
	}
	return bar + strings.Repeat(" ", barCells-(eighths+7)/8)
}
