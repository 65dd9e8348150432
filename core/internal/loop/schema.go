package loop

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/loop/prompt"
)

// These arguments of an agent's command stand for the JSON Schema of its answer.
const (
	schemaText = "{schema}"
	schemaFile = "{schema_file}"
)

func wantsSchema(a *config.Agent) bool {
	return slices.Contains(a.Command, schemaText) || slices.Contains(a.Command, schemaFile)
}

// commandOf fills the schema into an agent's command. Call remove once that has ended.
func commandOf(a *config.Agent, cites bool) (argv []string, remove func(), err error) {
	schema, err := prompt.Schema(a.Role, cites)
	if err != nil {
		return nil, nil, err
	}
	argv, remove = withWholeAnswer(a), func() {}
	if i := slices.Index(argv, schemaText); i >= 0 {
		argv[i] = schema
	}
	if i := slices.Index(argv, schemaFile); i >= 0 {
		file, err := os.CreateTemp("", "verdict-schema-*.json")
		if err == nil {
			argv[i], remove = file.Name(), func() { _ = os.Remove(file.Name()) }
			_, err = file.WriteString(schema)
			err = errors.Join(err, file.Close())
		}
		if err != nil {
			remove()
			return nil, nil, fmt.Errorf("cannot write the schema for %s %s: %w; check TMPDIR", a.Role, a.Name, err)
		}
	}
	return argv, remove, nil
}

// withWholeAnswer makes a Claude Code that judges work print all its messages. Its
// other formats give only the last piece of an answer that passes the token limit.
func withWholeAnswer(a *config.Agent) []string {
	isPrint := func(arg string) bool { return arg == "-p" || arg == "--print" }
	isClaude := slices.ContainsFunc(a.Command, isPrint) && filepath.Base(a.Command[0]) == "claude"
	if !isClaude || a.Role == config.Implementer || wantsSchema(a) {
		return slices.Clone(a.Command)
	}
	var argv []string
	for i, arg := range a.Command {
		isFormat := strings.HasPrefix(arg, "--output-format") || (i > 0 && a.Command[i-1] == "--output-format")
		if !isFormat && arg != "--verbose" {
			argv = append(argv, arg)
		}
	}
	return slices.Insert(argv, max(slices.IndexFunc(argv, isPrint), 0)+1, "--output-format", "stream-json", "--verbose")
}
