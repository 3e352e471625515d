package command

import (
	"fmt"
	"strings"

	"keystat/internal/summary"
)

// spelling shows how a flag is typed.
func (o *option) spelling() string {
	text := strings.TrimSpace("--" + o.name + " " + o.value)
	if o.short != "" {
		return "-" + o.short + ", " + text
	}
	return text
}

// shownOptions returns a program's visible flags, and the two that every program has.
func shownOptions(p *program) []optionGroup {
	return append(optionsOf(p, false), optionGroup{"Help", []option{
		{name: "help", short: "h", help: "print the help"},
		{name: "version", help: "print the version"},
	}})
}

func (p *program) usage() string { return p.name + " [FLAG...]" + p.operands }

func (p *program) hasStatistics() bool { return p != &combiner }

func help(p *program) string {
	var text strings.Builder
	entry := func(term, meaning string) { text.WriteString(wrap(fmt.Sprintf("  %-26s ", term), meaning)) }
	fmt.Fprintf(&text, "Example:\n  %s\n\n", strings.Join(p.examples, "\n  "))
	fmt.Fprintf(&text, "Usage: %s\n\n%s", p.usage(), wrap("", p.about))
	for _, group := range shownOptions(p) {
		fmt.Fprintf(&text, "\n%s:\n", group.title)
		for _, o := range group.options {
			entry(o.spelling(), o.help)
		}
	}
	if p.hasStatistics() {
		text.WriteString("\nStatistics:\n")
		for _, statistic := range summary.Statistics {
			entry(statistic.Name, statistic.Help)
		}
	}
	text.WriteString("\nExit codes:\n")
	for code, cause := range exitCauses {
		fmt.Fprintf(&text, "  %d  %s\n", code, cause)
	}
	return text.String()
}

// wrap fills lines with ASCII text, indenting them as far as the lead reaches.
func wrap(lead, text string) string {
	const width = 80
	var done string
	line := lead
	for i, word := range strings.Fields(text) {
		if i > 0 && len(line)+1+len(word) > width {
			done, line = done+line+"\n", strings.Repeat(" ", len(lead))
		} else if i > 0 {
			line += " "
		}
		line += word
	}
	return done + line + "\n"
}
