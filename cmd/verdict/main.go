// Verdict reads what coding agents say, checks it against what they did, and
// answers PROCEED, ITERATE or ABORT.
package main

import (
	"os"

	"github.com/verdict/verdict/cmd/verdict/internal/cli"
	_ "github.com/verdict/verdict/cmd/verdict/internal/headstart" // starts the plugins' process early
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
