package command

import (
	"fmt"
	"slices"
	"strings"
)

func (o *option) takesFile() bool { return slices.Contains([]string{"FILE", "DIR", "PATH"}, o.value) }

func (o *option) forms() []string {
	if o.short == "" {
		return []string{"--" + o.name}
	}
	return []string{"--" + o.name, "-" + o.short}
}

// bashCompletion leaves file names to readline, which knows how to quote them.
func bashCompletion(name string, options []option) string {
	const script = `# bash completion for %[1]s
%[2]s() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words done=
  [[ $current != = ]] || current=
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $current != *,* ]] || done=${current%%,*},
  case $previous in
%[3]s    *) [[ $current == -* ]] || return 0; words='%[4]s' ;;
  esac
  read -r -d '' -a COMPREPLY < <(compgen -P "$done" -W "$words" -- "${current##*,}")
  return 0
}
complete -o default -F %[2]s %[1]s
`
	var cases strings.Builder
	var flags []string
	for _, o := range options {
		flags = append(flags, "--"+o.name)
		if len(o.choices) > 0 {
			fmt.Fprintf(&cases, "    %s) words='%s' ;;\n", strings.Join(o.forms(), " | "), strings.Join(o.choices, " "))
		}
	}
	return fmt.Sprintf(script, name, "_keystat_"+strings.TrimPrefix(name, "keystat-"), cases.String(), strings.Join(flags, " "))
}

func zshCompletion(name string, options []option) string {
	plain := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, ":", `\:`).Replace
	var specs []string
	for _, o := range options {
		for _, form := range o.forms() {
			var value string
			switch {
			case o.takesFile():
				value = ":" + o.value + ":_files"
			case len(o.choices) > 0:
				value = ":" + o.value + ":(" + strings.Join(o.choices, " ") + ")"
			case o.value != "":
				value = ":" + o.value + ": "
			}
			specs = append(specs, shellWords([]string{"*" + form + "[" + plain(o.help) + "]" + value}))
		}
	}
	return fmt.Sprintf("#compdef %s\n_arguments -S \\\n  %s \\\n  '*:file:_files'\n", name, strings.Join(specs, " \\\n  "))
}

func fishCompletion(name string, options []option) string {
	quoted := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace
	var script strings.Builder
	for _, o := range options {
		fmt.Fprintf(&script, "complete -c %s -l %s", name, o.name)
		if o.short != "" {
			script.WriteString(" -s " + o.short)
		}
		if o.takesFile() {
			script.WriteString(" -r")
		} else if o.value != "" {
			fmt.Fprintf(&script, " -x -a '%s'", strings.Join(o.choices, " "))
		}
		fmt.Fprintf(&script, " -d '%s'\n", quoted(o.help))
	}
	return script.String()
}
