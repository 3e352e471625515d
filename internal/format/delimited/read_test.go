package delimited

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"keystat/internal/block"
	"keystat/internal/format"
	"keystat/internal/infer"
	"keystat/internal/source"
)

func TestReadsByName(t *testing.T) {
	var got []string
	inputs := source.List{Stdin: strings.NewReader("Title\nid,site,secs\n1,\"x, y\",10\n2,z,30\n")}
	err := inputs.Each(func(file *source.File) error {
		fields := []block.Field{{Name: "site", Uses: block.AsKey}, {Name: "secs", Uses: block.AsNumber}}
		reader, err := Format{infer.Options{Skip: infer.Open}}.Open(file, format.Request{Fields: fields})
		if err != nil {
			return err
		}
		scanner := reader.NewScanner(nil)
		if _, err := scanner.NextPiece(); err != nil {
			return err
		}
		scan, err := scanner.Scan()
		for row := range scan.Rows {
			got = append(got, fmt.Sprintf("%s=%s", scan.Columns[0].At(row), scan.Columns[1].At(row)))
		}
		return err
	})
	if err != nil || !slices.Equal(got, []string{"x, y=10", "z=30"}) {
		t.Fatal(got, err)
	}
}
