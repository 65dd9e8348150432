package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/cmd/verdict/internal/format"
	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
)

func auditCommand(a *app.App) *cobra.Command {
	formats := []string{"table", "summary", "json", "html"}
	var taskID, form string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "audit [--task-id T]",
		Short: "Show a task's history and what it reveals, or list the tasks",
		Long: "Show a task's rounds and decisions, each agent's record, repeating concerns and accepted debt.\n" +
			"Without --task-id, list the tasks.",
		Example: "  verdict audit\n  verdict audit --task-id login --format html > audit.html",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case !slices.Contains(formats, form):
				return fmt.Errorf("unknown format %q: use table, summary, json or html", form)
			case asJSON && form != "json" && cmd.Flags().Changed("format"):
				return fmt.Errorf("--json and --format %s were both given: keep one", form)
			case asJSON:
				form = "json"
			}
			host, err := a.Open()
			if err != nil {
				return err
			}
			if taskID == "" {
				tasks, err := host.Tasks(cmd.Context())
				if err != nil {
					return err
				}
				return printTasks(a, tasks, form)
			}
			audit, err := host.Audit(cmd.Context(), taskID)
			if err != nil {
				return err
			}
			return printAudit(a, audit, form)
		},
	}
	cmd.Flags().StringVar(&taskID, "task-id", "", "the task's `name` (default: list the tasks)")
	cmd.Flags().StringVar(&form, "format", "table", "the `form`: table, summary, json or html")
	cmd.Flags().BoolVar(&asJSON, "json", false, "the same as --format json")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	cmd.AddCommand(pruneCommand(a))
	return cmd
}

func printTasks(a *app.App, tasks []result.Task, form string) error {
	switch form {
	case "json":
		return a.JSON(tasks)
	case "html":
		return format.TasksPage(a.Out, tasks)
	}
	if len(tasks) == 0 {
		a.Err.Printf("No task is recorded. verdict begin, judge and run record them.\n")
	}
	format.Tasks(a.Out, tasks)
	return nil
}

func printAudit(a *app.App, audit *result.Audit, form string) error {
	switch form {
	case "json":
		return a.JSON(audit)
	case "html":
		return format.AuditPage(a.Out, audit)
	case "summary":
		format.AuditSummary(a.Out, audit)
	default:
		format.Audit(a.Out, audit)
	}
	return nil
}

func pruneCommand(a *app.App) *cobra.Command {
	var options core.PruneOptions
	var age string
	cmd := &cobra.Command{
		Use:     "prune [--older-than AGE | --task-id T]",
		Short:   "Remove old tasks and their snapshots",
		Example: "  verdict audit prune --older-than 7d --dry-run",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if flags := cmd.Flags(); flags.Changed("task-id") && flags.Changed("older-than") {
				return errors.New("--task-id and --older-than were both given: keep one")
			} else if flags.Changed("task-id") && options.TaskID == "" {
				return errors.New("--task-id is empty: name the task to remove")
			}
			if options.OlderThan, err = parseAge(age); err != nil {
				return err
			}
			pruned, err := app.Call(a, func(host *core.Host) (*result.Pruned, error) { return host.Prune(cmd.Context(), options) })
			if err != nil {
				return err
			}
			return a.Print(pruned, func() { format.Pruned(a.Out, pruned) })
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&age, "older-than", "30d", "remove the tasks that have had no record for this `age`, such as 7d or 12h")
	cmd.Flags().StringVar(&options.TaskID, "task-id", "", "remove the task of this `name`, whatever its age")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "only list what would be removed")
	a.JSONFlag(cmd.Flags())
	return cmd
}

// parseAge adds whole days to Go's durations.
func parseAge(text string) (time.Duration, error) {
	if number, ok := strings.CutSuffix(text, "d"); ok {
		if days, err := strconv.ParseUint(number, 10, 16); err == nil {
			return time.Duration(days) * 24 * time.Hour, nil
		}
	}
	age, err := time.ParseDuration(text)
	if err != nil || age < 0 {
		return 0, fmt.Errorf("--older-than needs an age such as 30d, 12h or 0s, not %q", text)
	}
	return age, nil
}
