package core

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/verdict/verdict/core/internal/gate"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
)

// Terms are what a task's work is held to, beside the criteria in the task's own text. All are optional.
type Terms struct {
	Criteria []string // with any, a round fails unless the report cites evidence for every criterion

	// Globs, from the workspace's root. A round fails if a file changes that is not in Only, or is in Except.
	Only, Except []string
}

func (t Terms) checked() (record.Terms, error) { return gate.StateTerms(t.Criteria, t.Only, t.Except) }

// ReadTask reads a task from a file such as an issue or a spec, in any encoding that an agent's output may have.
func ReadTask(in io.Reader) (string, error) {
	const limit = 1 << 20
	data, err := io.ReadAll(io.LimitReader(in, limit+1))
	if err != nil {
		return "", fmt.Errorf("the task cannot be read: %w", err)
	}
	task, err := text.Decode(data)
	switch task = strings.TrimSpace(task); {
	case len(data) > limit:
		return "", errors.New("the task is over 1 MiB: shorten it, and point the agents to the rest")
	case err != nil:
		return "", errors.New("the task is not UTF-8 text: convert it")
	case task == "":
		return "", errors.New("the task is empty: write what the agents are to do")
	}
	return task, nil
}
