package dropin

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
)

const (
	errNoInput      message = "Error: No input provided (use --input <file> or pipe to stdin)"
	errStdinTimeout message = "Error: Timeout reading from stdin"
	errNoDecision   message = "Error: Could not extract decision from Product Owner output"
)

// decisionFlags prints as the first debug line.
type decisionFlags struct {
	JSON    bool   `json:"json"`
	Verbose bool   `json:"verbose"`
	Strict  bool   `json:"strict"`
	Output  string `json:"output,omitempty"`
	Input   string `json:"input,omitempty"`
}

func decisionCommand(a *app.App) *cobra.Command {
	var (
		options core.DecisionOptions
		flags   decisionFlags
	)
	cmd := &cobra.Command{
		Use:   "parse-decision [FILE]",
		Short: "Read a product owner's decision",
		Long: "Print a product owner's decision, with its reasoning, confidence and deliverables.\n" +
			"The exit code is 0 for PROCEED, 1 for ITERATE, 2 for ABORT and 3 for an error.\n" +
			"STDIN_TIMEOUT bounds the wait for the first byte on stdin, in milliseconds.",
		Example: "  verdict parse-decision --json --task-context 'Add a login form' owner.md",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 || len(args) == 1 && flags.Input != "" {
				return errors.New("give one input file; the destination of the result goes after --output")
			} else if len(args) == 1 {
				flags.Input = args[0]
			}
			flags.Strict, options.AnswerFiles = !options.Lenient, named(flags.Input, flags.Output)
			return parseDecision(cmd.Context(), a, flags, options)
		},
	}
	cmd.Flags().StringVarP(&flags.Input, "input", "i", "", "read the owner's output from a `file` (default stdin)")
	cmd.Flags().StringVarP(&flags.Output, "output", "o", "", "write the result to a `file` (default stdout)")
	cmd.Flags().BoolVar(&flags.JSON, "json", false, "print JSON")
	cmd.Flags().BoolVarP(&flags.Verbose, "verbose", "v", false, "print more, and debug lines on stderr")
	cmd.Flags().BoolVar(&options.Lenient, "no-strict", false, "take no decision as ITERATE, and only warn when nothing changed")
	cmd.Flags().StringVar(&options.Task, "task-context", "", "the `task`; if it asks for a change, PROCEED needs one")
	cmd.Flags().StringVar(&options.Base, "base", "", "the git `ref` to look for changes since, if the task has no baseline (default HEAD)")
	cmd.Flags().StringVar(&options.AgentID, "agent-id", "product-owner", "the owner's `name` in the store")
	taskFlags(cmd, &options.AgentOptions)
	return failWith(cmd, app.ExitError, "Error: ")
}

func parseDecision(ctx context.Context, a *app.App, flags decisionFlags, options core.DecisionOptions) error {
	debug := func(format string, args ...any) {
		if flags.Verbose {
			a.Err.Printf("[DEBUG] "+format+"\n", args...)
		}
	}
	debug("Options: %s", marshal(flags, ""))
	input := func() (io.ReadCloser, error) { return openDecision(ctx, flags.Input) }
	parsed, err := withInput(a, input, func(host *core.Host, in io.Reader) (*result.ParsedDecision, error) {
		return host.ParseDecision(ctx, in, options)
	})
	switch {
	case errors.Is(err, core.ErrNoInput):
		return errNoInput
	case errors.Is(err, core.ErrNoDecision) && flags.Verbose:
		return errNoDecision + detail(err, core.ErrNoDecision) +
			"\n\nError Code: NO_DECISION_FOUND\nDetails: verdict read --explain shows each candidate and why it was dropped"
	case errors.Is(err, core.ErrNoDecision):
		return errNoDecision + detail(err, core.ErrNoDecision)
	case err != nil:
		return err
	}
	debug("Input length: %d chars", length(parsed.Output))
	debug("Decision: %s", parsed.Decision)
	debug("Confidence: %v", parsed.Confidence)
	debug("Validation Errors: %d", len(parsed.ValidationErrors))

	var text string
	if flags.JSON {
		text = marshal(parsed, "  ")
	} else {
		text = decisionText(parsed, flags.Verbose)
	}
	if flags.Output == "" {
		_, _ = io.WriteString(a.Out, text+"\n")
		return app.ExitFor(parsed.Decision)
	}
	if os.WriteFile(flags.Output, []byte(text), 0o666) != nil {
		return message("Failed to write output file: " + flags.Output)
	}
	debug("Output written to: %s", flags.Output)
	return app.ExitFor(parsed.Decision)
}

// openDecision opens the input, and waits for stdin no longer than STDIN_TIMEOUT.
func openDecision(ctx context.Context, path string) (io.ReadCloser, error) {
	if !isStdin(path) {
		in, err := open(ctx, path)
		if err != nil {
			return nil, message("Error: Failed to read file: " + path + "\nError: " + err.Error())
		}
		return in, nil
	}
	setting := os.Getenv("STDIN_TIMEOUT")
	if setting == "" {
		return open(ctx, path)
	}
	ms, err := strconv.ParseUint(setting, 10, 32)
	if err != nil || ms == 0 {
		return nil, fmt.Errorf("STDIN_TIMEOUT must be a number of milliseconds above 0, not %q", setting)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer time.AfterFunc(time.Duration(ms)*time.Millisecond, func() { cancel(errStdinTimeout) }).Stop()
	in, err := open(ctx, path)
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReader(in)
	if _, err := buffered.Peek(1); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return struct {
		io.Reader
		io.Closer
	}{buffered, in}, nil
}

func decisionText(d *result.ParsedDecision, verbose bool) string {
	var lines []string
	add := func(label, value string) {
		if value != "" {
			lines = append(lines, label+": "+screen.Safe(value))
		}
	}
	add("Decision", string(d.Decision))
	add("Confidence", new(big.Rat).SetFloat64(d.Confidence*100).FloatString(1)+"%") // a tie rounds up
	// A script may look for "Decision: PROCEED" at the start of a line, so an
	// agent's text must not begin one.
	add("Reasoning", strings.ReplaceAll(d.Reasoning, "\nDecision:", "\n Decision:"))
	add("Deliverables", strings.Join(d.Deliverables, ", "))
	add("Warnings", strings.Join(d.ValidationErrors, "; "))
	if verbose {
		lines = append(lines, "", "=== Verbose Output ===")
		add("Audit Analysis", d.AuditAnalysis)
		add("Agent Performance", d.AgentPerformanceObservations)
		add("Full Output Length", strconv.Itoa(length(d.Output))+" chars")
	}
	return strings.Join(lines, "\n")
}

// length counts as JavaScript does.
func length(text string) int {
	n := 0
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// marshal returns JSON without a final newline. Its values cannot fail to encode.
func marshal(value any, indent string) string {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(buf.String(), "\n")
}
