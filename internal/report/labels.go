package report

import (
	"slices"
	"strconv"
)

// Column is an input column as the user chose it: by name, or else by number.
type Column struct {
	Name   string
	Number int
}

// numbered returns the columns, or columns 1 to n if the user named none.
func numbered(columns []Column, n int) []Column {
	if len(columns) > 0 {
		return columns
	}
	for i := range n {
		columns = append(columns, Column{Number: i + 1})
	}
	return columns
}

func labels(options Options) []string {
	var all []string
	for _, key := range options.Keys {
		label := key.Name
		if label == "" {
			label = "key" + key.suffix(len(options.Keys))
		}
		all = append(all, label)
	}
	for _, value := range options.Values {
		for _, statistic := range options.Statistics {
			label := value.Name + "_" + statistic.Name
			if value.Name == "" {
				label = statistic.Name + value.suffix(len(options.Values))
			}
			all = append(all, label)
		}
	}
	return distinct(all)
}

func (c Column) suffix(columns int) string {
	if columns == 1 {
		return ""
	}
	return "_" + strconv.Itoa(c.Number)
}

// distinct numbers repeated labels, since a JSON reader would keep only one of them.
func distinct(labels []string) []string {
	labels = slices.Clone(labels)
	taken := map[string]bool{}
	for i, label := range labels {
		for n := 2; taken[labels[i]]; n++ {
			labels[i] = label + "_" + strconv.Itoa(n)
		}
		taken[labels[i]] = true
	}
	return labels
}
