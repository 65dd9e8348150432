package command

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Step is one call of a program in a shell line.
type Step struct {
	Words      []string // without their quotes; variables set in front come first, as NAME=VALUE
	Start, End int      // where it is in the line
	Dir        string   // where an earlier cd has led
	Piped      bool     // its output goes to another program or to a file

	written map[string]string // how the line spells each word
}

// Parse returns the steps of a shell line, or none if it is not valid shell.
func Parse(line string) []Step {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	var steps []Step
	dir, piped := "", map[*syntax.Stmt]bool{}
	syntax.Walk(file, func(node syntax.Node) bool {
		stmt, ok := node.(*syntax.Stmt)
		if !ok {
			return true
		}
		switch cmd := stmt.Cmd.(type) {
		case *syntax.BinaryCmd:
			piped[cmd.X] = cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll
			piped[cmd.Y] = piped[stmt]
		case *syntax.CallExpr:
			step := stepOf(line, cmd)
			step.Dir, step.Piped = dir, piped[stmt] || len(stmt.Redirs) > 0
			if len(step.Words) == 2 && step.Words[0] == "cd" {
				dir = path.Join(dir, step.Words[1])
			}
			steps = append(steps, step)
			return false
		}
		return true
	})
	return steps
}

func stepOf(line string, call *syntax.CallExpr) Step {
	step := Step{Start: int(call.Pos().Offset()), End: int(call.End().Offset()), written: map[string]string{}}
	add := func(word string, node syntax.Node) {
		step.Words = append(step.Words, word)
		step.written[word] = source(line, node)
	}
	for _, assign := range call.Assigns {
		add(source(line, assign), assign)
	}
	for _, arg := range call.Args {
		add(unQuote(line, arg.Parts), arg)
	}
	return step
}

func source(line string, node syntax.Node) string {
	return line[node.Pos().Offset():node.End().Offset()]
}

// unquote leaves expansions as they are written.
func unQuote(line string, parts []syntax.WordPart) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(unQuote(line, part.Parts))
		default:
			word.WriteString(source(line, part))
		}
	}
	return word.String()
}

// Spell writes words for the shell. Those that the step had keep their spelling,
// so that globs and variables expand as before.
func (s Step) Spell(words []string) string {
	spelt := make([]string, len(words))
	for i, word := range words {
		if spelt[i] = s.written[word]; spelt[i] == "" {
			spelt[i] = Quote(word)
		}
	}
	return strings.Join(spelt, " ")
}

// Quote writes one word for the shell. It uses no backslash, which the shell of Deno's tasks reads differently.
func Quote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=./:,@+"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'"
}

// Steps returns those of a command: itself, or what the line of "sh -c LINE" calls.
func Steps(argv []string) []Step {
	at := Find(argv, "sh", "bash", "dash", "zsh")
	if at >= 0 {
		i := slices.IndexFunc(argv, func(word string) bool {
			return strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.HasSuffix(word, "c")
		})
		if i > at && i+1 < len(argv) {
			return Parse(argv[i+1])
		}
	}
	return []Step{{Words: argv}}
}
