// Package delimited reads delimited text, such as CSV, by the layout that package infer finds.
package delimited

import (
	"keystat/internal/dialect"
	"keystat/internal/format"
	"keystat/internal/infer"
	"keystat/internal/source"
)

// DelimiterNames lists the delimiters that flags spell as words.
var DelimiterNames = dialect.DelimiterNames

// Format is delimited text, with what the flags say about it.
type Format struct{ infer.Options }

// Recognize accepts any head, since this is the format of last resort.
func (Format) Recognize([]byte, bool) bool { return true }

// Columns lists the columns of the header that holds most hints.
func (f Format) Columns(file *source.File, hints []string) ([]format.Sample, error) {
	head, whole, err := file.Peek(format.HeadBytes)
	if err != nil {
		return nil, err
	}
	return infer.Columns(head, whole, f.Options, hints), nil
}

// Open finds a file's layout, and drops the lines above its header or first record.
func (f Format) Open(file *source.File, request format.Request) (format.Reader, error) {
	if f.NoTop {
		f.Skip, f.Header = 0, infer.Off
	}
	top := top{file: file}
	found, err := top.findLayout(f.Options, request)
	if err != nil {
		return nil, err
	}
	layout := describe(&found, &f.Options, request.Fields)
	layout.LinesAbove = top.lines
	return format.NewTextReader(file, request, layout, &syntax{&found}), nil
}

// syntax is one file's layout, as a format.Syntax.
type syntax struct{ *infer.Layout }

func (s *syntax) WholeRecords(text []byte) int { return s.WholeRows(text) }

func (s *syntax) NewParser(previous format.Parser) format.Parser {
	p, reusable := previous.(*parser)
	if !reusable {
		p = new(parser)
	}
	p.prepare(s)
	return p
}
