package loop

import (
	"strings"
	"testing"

	"github.com/verdict/verdict/core/internal/config"
)

func TestClaudeIsMadeToPrintItsWholeAnswer(t *testing.T) {
	const whole = "claude -p --output-format stream-json --verbose"
	for name, c := range map[string]struct{ role, command, want string }{
		"plain json":      {config.Reviewer, "claude -p --output-format json --disallowedTools Edit", whole + " --disallowedTools Edit"},
		"one argument":    {config.Owner, "claude --output-format=json -p", whole},
		"text":            {config.Reviewer, "claude --verbose -p", whole},
		"whole already":   {config.Reviewer, whole, whole},
		"an implementer":  {config.Implementer, "claude -p", "claude -p"},
		"another program": {config.Reviewer, "gemini -p --output-format json", "gemini -p --output-format json"},
	} {
		t.Run(name, func(t *testing.T) {
			argv, _, err := commandOf(&config.Agent{Role: c.role, Command: strings.Fields(c.command)}, false)
			if got := strings.Join(argv, " "); err != nil || got != c.want {
				t.Errorf("the command is %q (%v), want %q", got, err, c.want)
			}
		})
	}
}
