package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
)

func judgeCommand(a *app.App) *cobra.Command {
	var options core.JudgeOptions
	var reports, reviews, owners, deliverables []string
	var output judgeOutput
	var configFromBase bool
	cmd := &cobra.Command{
		Use:   "judge [flags] [-- TEST COMMAND...]",
		Short: "Decide whether a round's work is really done",
		Long: "Run the tests, compare the tree with the baseline (or else with HEAD), read any answers,\n" +
			"and decide: PROCEED (exit 0), ITERATE (1) or ABORT (2). An error is exit 3.",
		Example: "  verdict judge\n  verdict judge --report done.md --review review.md -- npm test\n" +
			"  verdict judge --base origin/main --config-from-base --format github --output sarif=verdict.sarif",
		Args: onlyAfterDash,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := atLeastOne(cmd, "iteration", "max-iterations"); err != nil {
				return err
			}
			if len(owners) > 1 {
				return errors.New("--owner was given twice: there is one owner; pass the others as --review")
			}
			taskFile, err := readTaskFile(cmd, &options.Task)
			if err != nil {
				return err
			}
			if err := output.prepare(cmd, slices.Concat(reports, reviews, owners, []string{taskFile})); err != nil {
				return err
			}
			if configFromBase {
				a.Options.ConfigRevision = cmp.Or(options.Base, "HEAD")
			}
			files := answerFiles{stdin: taskFile == "-"}
			defer files.close()
			options.Reports, options.Reviews = files.open(cmd.Context(), reports), files.open(cmd.Context(), reviews)
			for _, owner := range files.open(cmd.Context(), owners) {
				options.Owner = &owner
			}
			if files.err != nil {
				return files.err
			}
			options.Command, options.Deliverables, options.Outputs = args, trimmed(deliverables), output.paths()
			options.TaskFile = taskFile
			judgement, err := app.Call(a, func(host *core.Host) (*result.Judgement, error) { return host.Judge(cmd.Context(), options) })
			if err != nil {
				return err
			}
			if err := output.write(a.Out, judgement); err != nil {
				return err
			}
			return app.ExitFor(judgement.Decision)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	taskIDFlag(cmd, &options.TaskID)
	taskFlags(cmd, &options.Task, &options.Terms)
	kindFlag(cmd, &options.Kind)
	flags.StringArrayVar(&reports, "report", nil, "an implementer's report, to compare with the evidence (`file`, repeatable)")
	flags.StringArrayVar(&reviews, "review", nil, "a review (`file`, repeatable)")
	flags.StringArrayVar(&owners, "owner", nil, "the product owner's answer (`file`)")
	flags.StringSliceVar(&deliverables, "deliverables", nil, "`files` that must exist, with commas between")
	flags.StringVar(&options.Base, "base", "", "with no baseline, compare with where HEAD left this git `revision` (default HEAD)")
	flags.BoolVar(&configFromBase, "config-from-base", false, "judge by the config as it is in the base: a change to it only warns")
	flags.StringVar(&options.Mode, "mode", "", "the `mode`: strict, mvp, standard or enterprise (default: the config's)")
	flags.IntVar(&options.Iteration, "iteration", 0, "this round's `number` (default: counted since begin)")
	flags.IntVar(&options.MaxIterations, "max-iterations", 0, "the `number` of rounds allowed (default: the mode's)")
	flags.BoolVar(&options.AllowTestEdits, "allow-test-edits", false, "the task is to change tests: lost and edited tests only warn")
	output.addFlags(cmd)
	return cmd
}

// atLeastOne refuses a zero, which the options would take for "not given".
func atLeastOne(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if n, _ := cmd.Flags().GetInt(name); cmd.Flags().Changed(name) && n < 1 {
			return fmt.Errorf("--%s must be 1 or more, not %d", name, n)
		}
	}
	return nil
}

func trimmed(list []string) (kept []string) {
	for _, item := range list {
		if item = strings.TrimSpace(item); item != "" {
			kept = append(kept, item)
		}
	}
	return kept
}

// answerFiles opens agents' answers, and keeps the first error.
type answerFiles struct {
	opened []io.Closer
	stdin  bool
	err    error
}

func (f *answerFiles) open(ctx context.Context, paths []string) (answers []core.Answer) {
	for _, path := range paths {
		switch {
		case f.err != nil:
		case path == "":
			f.err = errors.New(`an answer's file name is empty: give a file, or "-" for stdin`)
		case path == "-" && f.stdin:
			f.err = errors.New(`"-" was given twice: only one answer can come from stdin`)
		default:
			var in io.ReadCloser
			if in, f.err = app.Input(ctx, path); f.err == nil {
				f.opened, f.stdin = append(f.opened, in), f.stdin || path == "-"
				answers = append(answers, core.Answer{Name: path, Content: in})
			}
		}
	}
	return answers
}

func (f *answerFiles) close() {
	for _, file := range f.opened {
		_ = file.Close()
	}
}
