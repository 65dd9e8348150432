package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/verdict/verdict/core/internal/cfn"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/read"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// The errors that the drop-in commands put in CFN Loop's words. Match them with [errors.Is].
var (
	ErrNoInput    = read.ErrEmpty     // the input has no text
	ErrNoDecision = cfn.ErrNoDecision // from [Host.ParseDecision]
	ErrNotResults = cfn.ErrNotResults // from [Host.Loop2Consensus]
)

// AgentOptions say whose output a drop-in method is given.
type AgentOptions struct {
	AgentID   string
	Iteration int // the round; 0 means 1

	// TaskID, when set, stores the result with that task, and on Redis sends
	// the agent's swarm signals. Without it the store is not opened.
	TaskID string

	// AnswerFiles hold the agent's output, or the result. They do not count as work.
	AnswerFiles []string
}

// Loop3Options configure [Host.ProcessLoop3]. When FilesChanged and Deliverables
// are both nil they come from the task's baseline, if it has one.
type Loop3Options struct {
	AgentOptions
	FilesChanged *int
	Deliverables []string
}

// DecisionOptions configure [Host.ParseDecision].
type DecisionOptions struct {
	AgentOptions

	// Task is what the agents were asked to do. If it asks for a change, PROCEED
	// needs one since the task's baseline, or else since Base (HEAD by default).
	Task, Base string

	// Lenient makes no decision ITERATE instead of an error, and an unchanged
	// tree a warning instead of ITERATE.
	Lenient bool
}

// ProcessLoop3 reads an implementer's report, as CFN Loop's process-loop3 does.
func (h *Host) ProcessLoop3(ctx context.Context, output io.Reader, options Loop3Options) (*result.Loop3, error) {
	answer, err := h.readAgent(ctx, output, options.AgentOptions, read.Options{Kinds: []sdk.Kind{sdk.Confidence, sdk.Citation}})
	if err != nil {
		return nil, err
	}
	var changed int
	var warnings []string
	if options.FilesChanged != nil {
		changed = *options.FilesChanged
	} else if options.Deliverables == nil && options.TaskID != "" {
		if changed, options.Deliverables, warnings, err = h.sinceBaseline(ctx, options.AgentOptions); err != nil {
			return nil, err
		}
	}
	report := cfn.Loop3(answer.Call, answer.reading, changed, options.Deliverables)
	report.Warnings = slices.Concat(report.Warnings, warnings)
	if err := h.storeAnswer(ctx, config.Implementer, answer, report.Confidence); err != nil {
		return nil, err
	}
	return report, nil
}

// ProcessLoop2 reads a review, as CFN Loop's process-loop2 does.
func (h *Host) ProcessLoop2(ctx context.Context, output io.Reader, options AgentOptions) (*result.Loop2, error) {
	answer, err := h.readAgent(ctx, output, options, read.Options{})
	if err != nil {
		return nil, err
	}
	review := cfn.Loop2(answer.Call, answer.reading)
	if err := h.storeAnswer(ctx, config.Reviewer, answer, review.Score); err != nil {
		return nil, err
	}
	return review, nil
}

// ParseDecision reads a product owner's reply, as CFN Loop's parse-decision does.
// It reports a weak decision, marked as one. An objection or an agent error is no decision.
func (h *Host) ParseDecision(ctx context.Context, output io.Reader, options DecisionOptions) (*result.ParsedDecision, error) {
	answer, err := h.readAgent(ctx, output, options.AgentOptions, read.Options{Explain: true})
	if err != nil {
		return nil, err
	}
	parsed, err := cfn.Decision(answer.Output, answer.reading, !options.Lenient)
	if err != nil {
		// This too is the owner's answer, and a run should not go on waiting for it.
		return nil, cmp.Or(h.storeAnswer(ctx, config.Owner, answer, 0), err)
	}
	if err := h.checkWork(ctx, parsed, options); err != nil {
		return nil, err
	}
	if err := h.storeAnswer(ctx, config.Owner, answer, parsed.Confidence); err != nil {
		return nil, err
	}
	return parsed, nil
}

// Loop2Consensus judges results of [Host.ProcessLoop2], given as a JSON array or
// as objects one after another. It passes when each has a strong score and no
// critical finding, and their mean meets the threshold.
func (h *Host) Loop2Consensus(results io.Reader, threshold float64) (*result.Loop2Consensus, error) {
	if err := checkFraction("threshold", threshold); err != nil {
		return nil, err
	}
	data, err := h.reader.Slurp(results)
	if err != nil {
		return nil, err
	}
	text, err := text.Decode(data)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, ErrNoInput
	}
	return cfn.Consensus(text, threshold)
}

// ParseTestResults reads a test log, as CFN Loop's parse-test-results does.
// The framework is "auto", "go" or the name of an adapter.
func (h *Host) ParseTestResults(ctx context.Context, log io.Reader, framework string) (*result.ParsedTests, error) {
	if framework == "" {
		return nil, errors.New(`no framework is named: use "auto" to detect it`)
	}
	data, err := h.reader.Slurp(log)
	if err != nil {
		return nil, err
	}
	run, err := h.reader.Tests(ctx, data, cfn.Adapter(framework))
	if err != nil {
		return nil, err
	}
	return cfn.Tests(framework, verbatim(data), run), nil
}

// GateCheck compares a pass rate with a threshold or, if that is nil, with the
// mode's. The default mode is the one that verdict.hcl names, else standard.
func (h *Host) GateCheck(passRate float64, mode string, threshold *float64) (*result.GateCheck, error) {
	if mode == "" && h.config.Where("gate", "mode") != "" {
		mode = h.config.Gate.Mode
	}
	mode = cmp.Or(mode, "standard")
	thresholds, err := h.config.Thresholds(mode)
	if err != nil {
		return nil, err
	}
	threshold = cmp.Or(threshold, &thresholds.PassRate)
	if err := cmp.Or(checkFraction("pass rate", passRate), checkFraction("threshold", *threshold)); err != nil {
		return nil, err
	}
	return cfn.Gate(passRate, *threshold, mode), nil
}

func checkFraction(name string, value float64) error {
	if value >= 0 && value <= 1 { // NaN is neither
		return nil
	}
	return fmt.Errorf("the %s must be from 0 to 1, such as 0.95, not %v", name, value)
}

// agentAnswer is an agent's output and its reading.
type agentAnswer struct {
	cfn.Call
	taskID  string
	data    []byte
	reading *result.Reading
}

// readAgent runs the patterns that are asked for or, if the answer will be stored, all.
func (h *Host) readAgent(ctx context.Context, output io.Reader, options AgentOptions, read read.Options) (*agentAnswer, error) {
	data, err := h.reader.Slurp(output)
	if err != nil {
		return nil, err
	}
	if options.TaskID != "" {
		read.Kinds = nil
	}
	reading, err := h.reader.Read(ctx, data, read)
	if err != nil {
		return nil, err
	}
	call := cfn.Call{Agent: options.AgentID, Iteration: max(options.Iteration, 1), Output: verbatim(data), Time: time.Now()}
	return &agentAnswer{Call: call, taskID: options.TaskID, data: data, reading: reading}, nil
}

// verbatim returns input for echoing: as it is if it is UTF-8, else decoded.
func verbatim(data []byte) string {
	if !utf8.Valid(data) {
		if text, err := text.Decode(data); err == nil {
			return text
		}
	}
	return string(data)
}
