package dropin

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/core"
)

func executeCommand(a *app.App) *cobra.Command {
	var (
		options              core.ExecuteOptions
		consensus, threshold string
		seconds              int
	)
	cmd := &cobra.Command{
		Use:   "execute-decision --task-id T --agent-id ID --consensus N --threshold N --iteration N --max-iterations N",
		Short: "Ask the product owner for a decision",
		Long: "Ask the owner in verdict.hcl, with the task's audit trail, and print its decision as JSON.\n" +
			"PROCEED below the threshold becomes ITERATE, ITERATE at the limit ABORT, and a failed owner is ABORT.\n" +
			"The exit code is 0 for PROCEED, 1 for ITERATE, 2 for ABORT and 3 for an error.",
		Example: "  verdict execute-decision --task-id login --agent-id po --consensus 0.92 --threshold 0.9 --iteration 2 --max-iterations 10",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) > 0 {
				return unknownOption(args[0])
			}
			for _, name := range []string{"task-id", "agent-id", "consensus", "threshold", "iteration", "max-iterations"} {
				if !cmd.Flags().Changed(name) {
					return fmt.Errorf("--%s is required", name)
				}
			}
			if cmd.Flags().Changed("timeout") && (seconds < 10 || seconds > 600) {
				return fmt.Errorf("--timeout must be from 10 to 600 seconds, not %d", seconds)
			}
			options.Timeout = time.Duration(seconds) * time.Second
			if options.Consensus, err = number("--consensus", consensus); err != nil {
				return err
			}
			if options.Threshold, err = number("--threshold", threshold); err != nil {
				return err
			}
			host, err := a.Open()
			if err != nil {
				return err
			}
			decision, err := host.ExecuteDecision(cmd.Context(), options)
			if err != nil {
				return err
			}
			if err := a.JSON(decision); err != nil {
				return err
			}
			return app.ExitFor(decision.Decision)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.TaskID, "task-id", "", "the `task` whose records the owner is told of")
	flags.StringVar(&options.AgentID, "agent-id", "", "the owner's `name` in the store")
	flags.StringVar(&consensus, "consensus", "", "the reviewers' mean `score`, from 0 to 1")
	flags.StringVar(&threshold, "threshold", "", "the `score` that the consensus must meet")
	flags.IntVar(&options.Iteration, "iteration", 0, "this round's `number`")
	flags.IntVar(&options.MaxIterations, "max-iterations", 0, "the `number` of rounds allowed")
	flags.IntVar(&seconds, "timeout", 0, "how many `seconds` the owner has, from 10 to 600 (default: the config's)")
	return failWith(cmd, app.ExitError, "Error: ")
}
