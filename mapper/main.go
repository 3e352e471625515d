// Command mapper reads records and writes partials.
package main

import (
	"os"

	"keystat/internal/command"
)

func main() { os.Exit(command.Mapper(os.Args[1:])) }
