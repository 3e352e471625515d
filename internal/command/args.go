package command

import (
	"errors"
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"keystat/internal/fault"
	"keystat/internal/hadoop"
)

// The library's own version flag would take -v.
func init() { cli.VersionFlag = &cli.BoolFlag{Name: "version"} }

// parse returns the settings, or else the text that --help or --version asks for.
func parse(p *program, args []string, task *hadoop.Task) (s *settings, text string, err error) {
	options := flatten(optionsOf(p, true))
	if args, err = reorder(p, options, args); err != nil {
		return nil, "", err
	}
	var given []givenFlag
	var shown strings.Builder
	app := &cli.App{
		Name:                  p.name,
		Version:               fmt.Sprintf("%s (keystat, %s, %s/%s)", version, runtime.Version(), runtime.GOOS, runtime.GOARCH),
		Description:           help(p),
		CustomAppHelpTemplate: "{{.Description}}",
		Writer:                &shown,
		HideHelpCommand:       true,
		ExitErrHandler:        func(*cli.Context, error) {},
		OnUsageError:          func(_ *cli.Context, err error, _ bool) error { return fault.Usage.Errorf("%w", err) },
		Action: func(c *cli.Context) (err error) {
			s, err = newSettings(p, given, c.Args().Slice(), task)
			return err
		},
	}
	for i := range options {
		app.Flags = append(app.Flags, recordingFlag{&options[i], &given})
	}
	err = app.Run(append([]string{p.name}, args...))
	return s, shown.String(), err
}

// recordingFlag keeps every use of a flag, in order and as typed. The library's
// own kinds split or trim text, read 010 as octal, or keep only the last use.
type recordingFlag struct {
	*option
	given *[]givenFlag
}

func (f recordingFlag) String() string  { return f.spelling() }
func (f recordingFlag) Names() []string { return []string{f.name} }
func (f recordingFlag) IsSet() bool     { return false }

func (f recordingFlag) Apply(set *flag.FlagSet) error {
	set.Func(f.name, f.help, func(text string) error {
		if f.value == "" {
			switch on, err := strconv.ParseBool(text); {
			case err != nil:
				return errors.New("it takes no value")
			case !on:
				return nil
			}
			text = ""
		}
		*f.given = append(*f.given, givenFlag{f.option, text})
		return nil
	})
	return nil
}

// reorder spells each flag as --NAME=VALUE and puts the files last, since the
// library reads neither -k2 nor a flag after a file.
func reorder(p *program, options []option, args []string) ([]string, error) {
	var flags, files []string
	for len(args) > 0 {
		arg := args[0]
		switch args = args[1:]; {
		case arg == "--":
			files, args = append(files, args...), nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			files = append(files, arg)
		case arg == "--help" || arg == "-help" || arg == "-h" || arg == "--version" || arg == "-version":
			return []string{arg}, nil
		default:
			o, value, hasValue := findOption(options, arg)
			switch {
			case o == nil:
				return nil, unknownFlag(p, arg)
			case !hasValue && o.value == "":
				value = "true"
			case !hasValue && len(args) == 0:
				return nil, fault.Usage.Errorf("%s needs a value: %s", arg, o.spelling())
			case !hasValue:
				value, args = args[0], args[1:]
			}
			flags = append(flags, "--"+o.name+"="+value)
		}
	}
	return slices.Concat(flags, []string{"--"}, files), nil
}

func findOption(options []option, arg string) (found *option, value string, hasValue bool) {
	name, value, hasValue := strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
	if i := slices.IndexFunc(options, func(o option) bool { return o.name == name }); i >= 0 {
		return &options[i], value, hasValue
	}
	i := slices.IndexFunc(options, func(o option) bool { return o.short == arg[1:2] })
	if i < 0 {
		return nil, "", false
	}
	// -k=2 means 2, but -d= means the sign itself.
	if value = arg[2:]; len(value) > 1 {
		value = strings.TrimPrefix(value, "=")
	}
	return &options[i], value, len(arg) > 2
}

func unknownFlag(p *program, arg string) error {
	if other, _, _ := findOption(flatten(optionGroups), arg); other != nil {
		owner := programs[slices.IndexFunc(programs, func(p *program) bool { return p.role&other.in != 0 })]
		return fault.Usage.Errorf("unknown flag %s: --%s belongs to %s; see %s --help", fault.Excerpt(arg), other.name, owner.name, p.name)
	}
	return fault.Usage.Errorf("unknown flag %s; see %s --help", fault.Excerpt(arg), p.name)
}
