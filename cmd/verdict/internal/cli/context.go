package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/core"
)

func contextCommand(a *app.App) *cobra.Command {
	var options core.ContextOptions
	var format, from string
	var deliverables []string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "context",
		Short: "Print what the next round's agent must be told",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if format != "text" && format != "line" {
				return fmt.Errorf("unknown --format %q: use text or line", format)
			}
			if err := atLeastOne(cmd, "iteration"); err != nil {
				return err
			}
			host, err := a.Open()
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("from") {
				in, err := app.Input(cmd.Context(), from)
				if err != nil {
					return err
				}
				defer in.Close()
				options.From = in
			}
			options.Deliverables = trimmed(deliverables)
			next, err := host.Context(cmd.Context(), options)
			switch {
			case err != nil:
				return err
			case asJSON:
				return a.JSON(next)
			case format == "line":
				a.Out.Printf("%s\n", next.Line)
			default:
				a.Out.Printf("%s", next.Text)
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	taskIDFlag(cmd, &options.TaskID)
	flags.StringVar(&format, "format", "text", "the `format`: text, for a prompt, or line, for CFN Loop's scripts")
	flags.StringVar(&from, "from", "", "read CFN Loop's results `file` in place of the store")
	flags.StringVar(&options.Task, "task", "", "the task's `text` (default: the stored one)")
	flags.StringSliceVar(&deliverables, "deliverables", nil, "the deliverable `files` (default: the stored ones)")
	flags.IntVar(&options.Iteration, "iteration", 0, "the next round's `number` (default: one after the last)")
	flags.StringVar(&options.Feedback, "feedback", "", "your own feedback, as `text`")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
