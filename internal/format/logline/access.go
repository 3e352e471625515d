package logline

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"keystat/internal/block"
	"keystat/internal/cell"
	"keystat/internal/fault"
	"keystat/internal/format"
	"keystat/internal/format/perline"
	"keystat/internal/source"
)

// Access is the common and the combined log of Apache and nginx, with any further fields.
type Access struct{}

// The slots of an access log. Those of the wanted further fields follow.
const (
	ipSlot = iota
	userSlot
	timeSlot
	methodSlot
	urlSlot
	pathSlot
	querySlot
	protocolSlot
	statusSlot
	bytesSlot
	refererSlot
	agentSlot
	vhostSlot
	lastSlot
	extraSlots
)

var accessNames = [extraSlots]string{
	"ip", "user", "time", "method", "url", "path", "query", "protocol", "status", "bytes", "referer", "agent",
	"vhost", "last",
}

// accessPlan is what a job wants of an access log.
type accessPlan struct {
	extras       []int // the number of the further field in each of their slots
	wantsRequest bool
	// lastIsNumber says that last is missing where a line ends with its referer or agent.
	// Such lines stand before the day on which a request time was added to the log.
	lastIsNumber bool
}

// Recognize implements format.Format.
func (Access) Recognize(head []byte, _ bool) bool {
	lines := perline.FirstLines(head)
	return len(lines) > 0 && (startsAccess(lines[0]) || perline.Mostly(lines, startsAccess)) &&
		!isTable(lines, startsAccess)
}

// startsAccess reports whether a line is that of an access log up to its request.
func startsAccess(line []byte) bool {
	end := bytes.Index(line, []byte(`] "`))
	if end < 0 {
		return false
	}
	var c accessCutter
	var slots [extraSlots]perline.Value
	c.Start(perline.NewText(line[:end+len(`] "`)]), nil)
	_, ok := c.cutStart(0, &slots)
	// A delimiter in the first word shows a log line within a record of another kind.
	return ok && !bytes.ContainsAny(bytes.TrimSuffix(line[:c.wordEnd(0)], []byte(",")), delimiters+"{")
}

// Columns implements format.Format.
func (Access) Columns(file *source.File, _ []string) ([]format.Sample, error) {
	head, err := perline.Head(file)
	if err != nil {
		return nil, err
	}
	const listedExtras = 50
	c := accessCutter{accessPlan: accessPlan{wantsRequest: true}}
	for number := range listedExtras {
		c.extras = append(c.extras, number+1)
	}
	c.Start(head, nil)
	syntax := logSyntax()
	values, held := make([]string, extraSlots+listedExtras), make([]bool, extraSlots+listedExtras)
	slots := make([]perline.Value, len(values))
	for line := range head.Lines() {
		if _, err := c.Cut(line.Start, slots); err != nil {
			continue
		}
		for slot, value := range slots {
			held[slot] = held[slot] || value.Kind != perline.Absent
			if values[slot] == "" {
				values[slot] = syntax.Spell(head, value)
			}
		}
	}
	return listAccess(values, held), nil
}

// listAccess names the columns of a log, from a value for each slot and whether any line had it.
func listAccess(values []string, held []bool) (samples []format.Sample) {
	if !held[ipSlot] {
		return nil
	}
	for slot, value := range values {
		if slot >= extraSlots && held[slot] {
			samples = append(samples, format.Sample{Name: "extra" + strconv.Itoa(slot-extraSlots+1), Value: value})
		} else if slot < lastSlot && held[slot] {
			samples = append(samples, format.Sample{Name: accessNames[slot], Value: value})
		}
	}
	if held[extraSlots] {
		samples = append(samples, format.Sample{Name: accessNames[lastSlot], Value: values[lastSlot]})
	}
	return samples
}

// Open implements format.Format.
func (a Access) Open(file *source.File, request format.Request) (format.Reader, error) {
	if err := perline.NeedNames(a, "an access log", file, request.Fields); err != nil {
		return nil, err
	}
	layout, err := perline.NewLayout(file, request)
	if err != nil {
		return nil, err
	}
	var plan accessPlan
	syntax := logSyntax()
	for _, field := range request.Fields {
		slot, err := plan.add(field)
		if err != nil && !layout.Empty {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
		syntax.Slots = append(syntax.Slots, slot)
	}
	syntax.SlotCount, syntax.Times = extraSlots+len(plan.extras), []int{timeSlot}
	syntax.NewCutter = func(previous perline.Cutter) perline.Cutter {
		c := recycle[accessCutter](previous)
		c.accessPlan = plan
		return c
	}
	return format.NewTextReader(file, request, layout, syntax), nil
}

// logSyntax returns what the logs of web servers have in common.
func logSyntax() *perline.Syntax {
	return &perline.Syntax{Unescape: perline.Unescape, DashIsMissing: true, OpenEnded: true}
}

// add makes a field part of the plan, and returns its slot.
func (p *accessPlan) add(field block.Field) (slot int, err error) {
	if number := extraNumber(field.Name); number > 0 {
		p.extras = append(p.extras, number)
		return extraSlots + len(p.extras) - 1, nil
	}
	found := cell.Matches(field.Name, accessNames[:])
	if len(found) == 0 {
		names := slices.Concat(accessNames[:vhostSlot], []string{"extra1", "extra2", accessNames[lastSlot]})
		return 0, fault.Usage.Errorf("%w", &cell.UnknownName{Name: field.Name, Names: names})
	}
	slot = found[0]
	p.wantsRequest = p.wantsRequest || methodSlot <= slot && slot <= protocolSlot
	p.lastIsNumber = p.lastIsNumber || slot == lastSlot && field.Uses.Has(block.AsNumber|block.AsDuration)
	return slot, nil
}

// extraNumber returns the N of a name extraN, or 0 for any other.
func extraNumber(name string) int {
	digits, isExtra := strings.CutPrefix(strings.ToLower(strings.TrimSpace(name)), "extra")
	number, _ := strconv.Atoi(digits)
	if !isExtra || number < 0 || digits != strconv.Itoa(number) {
		return 0
	}
	return number
}
