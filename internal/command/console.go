package command

import (
	"fmt"
	"os"
	"sync"

	"keystat/internal/fault"
)

// console is standard error. It shares a terminal's last line between messages and the progress bar.
type console struct {
	name string

	mu       sync.Mutex
	barShown bool
}

// say prints one line that starts with the program's name. Since nothing in it
// can end the line, no user's text can pass for one of Hadoop's reporter: lines.
func (c *console) say(format string, args ...any) {
	c.write(c.name+": "+fault.Printable(fmt.Sprintf(format, args...))+"\n", false)
}

func (c *console) write(text string, isBar bool) {
	const eraseLine = "\r\x1b[K"
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.barShown {
		text = eraseLine + text
	}
	c.barShown = isBar
	_, _ = os.Stderr.WriteString(text) // there is nowhere else to report to
}

// exitCode reports an error, if there is one.
func (c *console) exitCode(err error) int {
	if err == nil {
		return 0
	}
	c.say("%v", err)
	return int(fault.CodeOf(err))
}

// counted puts a number before a noun that takes an s.
func counted(n uint64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
