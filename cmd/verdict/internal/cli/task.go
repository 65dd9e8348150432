package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/core"
)

// taskFlags adds the flags that say what the agents are asked to do.
func taskFlags(cmd *cobra.Command, task *string, terms *core.Terms) {
	flags := cmd.Flags()
	flags.StringVar(task, "task", "", "what the agents are asked to do, as `text`")
	flags.String("task-file", "", "read the task from a `file`, such as an issue or a spec, or from stdin for \"-\"")
	flags.StringArrayVar(&terms.Criteria, "criterion", nil, "something that must be done, and cited in the report (`text`, repeatable)")
	flags.StringArrayVar(&terms.Only, "only", nil, "fail if a file outside these changes (`glob`, repeatable)")
	flags.StringArrayVar(&terms.Except, "except", nil, "fail if such a file changes (`glob`, repeatable)")
}

// readTaskFile puts the text of --task-file in task, and returns its path. That is "" if the flag was not given.
func readTaskFile(cmd *cobra.Command, task *string) (path string, err error) {
	path, _ = cmd.Flags().GetString("task-file")
	switch {
	case !cmd.Flags().Changed("task-file"):
		return "", nil
	case cmd.Flags().Changed("task"):
		return "", errors.New("--task and --task-file were both given: keep one")
	case path == "":
		return "", errors.New(`--task-file is empty: give a file, or "-" for stdin`)
	}
	in, err := app.Input(cmd.Context(), path)
	if err != nil {
		return "", err
	}
	defer in.Close()
	if *task, err = core.ReadTask(in); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return path, nil
}
