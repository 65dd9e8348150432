package dropin

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
)

func loop3Command(a *app.App) *cobra.Command {
	var (
		options             core.Loop3Options
		output              agentOutput
		files, deliverables string
	)
	cmd := &cobra.Command{
		Use:   "process-loop3 --agent-id ID [--output TEXT | --output-file FILE]",
		Short: "Read an implementer's report",
		Long: "Print an implementer's confidence and claimed test counts as JSON.\n" +
			"The exit code is 0 whatever the confidence, and 1 for an error.",
		Example: "  verdict process-loop3 --agent-id coder-1 --output-file report.md --files-changed 2",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return unknownOption(args[0])
			}
			if options.AgentID == "" {
				_ = cmd.Help()
				return message("Error: --agent-id is required")
			}
			if files != "" {
				n, err := strconv.Atoi(strings.TrimSpace(files)) // wc pads its count on macOS
				if err != nil || n < 0 {
					return fmt.Errorf("--files-changed needs a count, not %q", files)
				}
				options.FilesChanged = &n
			}
			for name := range strings.SplitSeq(deliverables, ",") {
				if name = strings.TrimSpace(name); name != "" {
					options.Deliverables = append(options.Deliverables, name)
				}
			}
			options.AnswerFiles = named(output.file)
			report, err := withInput(a, output.open, func(host *core.Host, in io.Reader) (*result.Loop3, error) {
				return host.ProcessLoop3(cmd.Context(), in, options)
			})
			switch _, missing := errors.AsType[outputNotFound](err); {
			case missing:
				return message("Error: " + err.Error())
			case errors.Is(err, core.ErrNoInput):
				_ = cmd.Help()
				return message("Error: --output or --output-file is required")
			case err != nil:
				return err
			}
			return a.JSON(report)
		},
	}
	cmd.Flags().StringVar(&options.AgentID, "agent-id", "", "the implementer's `name` (required)")
	output.flags(cmd)
	cmd.Flags().StringVar(&files, "files-changed", "", "the `count` of changed files (default from the task's baseline)")
	cmd.Flags().StringVar(&deliverables, "deliverables", "", "the delivered `files`, with commas between (default from the task's baseline)")
	taskFlags(cmd, &options.AgentOptions)
	return failWith(cmd, 1, "Error processing Loop 3 output: ")
}
