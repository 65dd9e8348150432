package dropin

import (
	"errors"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/core"
)

// taskFlags adds --iteration and --task-id.
func taskFlags(cmd *cobra.Command, options *core.AgentOptions) {
	options.Iteration = 1
	cmd.Flags().Var((*iteration)(&options.Iteration), "iteration", "the round")
	cmd.Flags().StringVar(&options.TaskID, "task-id", "", "store the result with this `task`, and on Redis signal that the agent is done")
}

// iteration takes the digits that its value starts with. Without any it is 0, which means 1.
type iteration int

func (i *iteration) Type() string   { return "int" }
func (i *iteration) String() string { return strconv.Itoa(int(*i)) }

func (i *iteration) Set(value string) error {
	value = strings.TrimSpace(value)
	rest := strings.TrimLeft(value, "0123456789")
	*i = 0
	if n, err := strconv.Atoi(value[:len(value)-len(rest)]); err == nil {
		*i = iteration(n)
	}
	return nil
}

// agentOutput is where process-loop3 and process-loop2 get an agent's output.
type agentOutput struct {
	cmd        *cobra.Command
	text, file string
}

func (o *agentOutput) flags(cmd *cobra.Command) {
	o.cmd = cmd
	cmd.Flags().StringVar(&o.text, "output", "", "the agent's output, as `text` (default stdin)")
	cmd.Flags().StringVar(&o.file, "output-file", "", "read the agent's output from a `file`")
}

// outputNotFound is the path of a missing --output-file.
type outputNotFound string

func (path outputNotFound) Error() string { return "Output file not found: " + string(path) }

func (o *agentOutput) open() (io.ReadCloser, error) {
	// An empty value, as from an unset variable, must not fall back on stdin.
	if flags := o.cmd.Flags(); o.file == "" && (flags.Changed("output") || flags.Changed("output-file")) {
		return io.NopCloser(strings.NewReader(o.text)), nil
	}
	in, err := open(o.cmd.Context(), o.file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, outputNotFound(o.file)
	}
	return in, err
}
