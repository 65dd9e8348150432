// Verdict reads what coding agents say, checks it against what they did, and
// answers PROCEED, ITERATE or ABORT.
package main

import (
	"os"

	"github.com/verdict/verdict/cmd/verdict/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
