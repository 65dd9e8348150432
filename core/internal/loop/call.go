package loop

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/process"
	"github.com/verdict/verdict/core/internal/read"
	"github.com/verdict/verdict/core/internal/read/document"
	"github.com/verdict/verdict/core/internal/report"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

func (r *run) timeout(a *config.Agent) time.Duration {
	switch a.Role {
	case config.Implementer:
		return r.cfg.Timeouts.Implementer
	case config.Reviewer:
		return r.cfg.Timeouts.Reviewer
	}
	return r.cfg.Timeouts.Owner
}

// execute runs one of an agent's commands. failure says why it did not end
// well, and the result is nil if it did not start.
func (r *run) execute(ctx context.Context, a *config.Agent, argv []string, stdin string) (ended *process.Result, failure string) {
	ended, err := process.Run(ctx, process.Spec{
		Argv: argv, Dir: r.gate.Root, Stdin: stdin, Timeout: r.timeout(a), Limit: r.cfg.InputLimit(),
		Env: []string{
			"VERDICT_TASK_ID=" + r.id, "VERDICT_AGENT_ID=" + a.Name, "VERDICT_ITERATION=" + strconv.Itoa(r.iteration),
			"GEMINI_CLI_VERDICT_AGENT_ID=" + a.Name, // in GitHub Actions, Gemini CLI keeps the others from its hooks
		},
	})
	switch {
	case err != nil:
		return nil, err.Error()
	case ended.TimedOut:
		return ended, fmt.Sprintf("it timed out after %s", r.timeout(a))
	case ended.OverLimit:
		return ended, fmt.Sprintf("it printed more than the limit of %d MiB (input_mb)", r.cfg.InputMB)
	case ended.ExitCode == 0:
		return ended, ""
	case ended.ExitCode < 0:
		failure = "a signal ended it"
	default:
		failure = fmt.Sprintf("it exited with status %d", ended.ExitCode)
	}
	if line := lastLine([]byte(clean(ended.Stderr))); len(line) > 0 {
		failure += ": " + report.Clip(string(line), 300, 1)
	}
	return ended, failure
}

func lastLine(text []byte) []byte {
	text = bytes.TrimSpace(text)
	return text[bytes.LastIndexByte(text, '\n')+1:]
}

// call runs an agent's command once, reads what it printed, and records the cost.
func (r *run) call(ctx context.Context, a *config.Agent, prompt string) (answer rules.Answer, err error) {
	answer = rules.Answer{Role: a.Role, Name: a.Name}
	if spent := r.overBudget(); spent != "" {
		answer.Failure = "it was not asked, since " + spent
		return answer, nil
	}
	argv, remove, err := commandOf(a, len(r.terms().Criteria) > 0)
	if err != nil {
		return answer, err
	}
	defer remove()
	first := r.watchFirstCall(ctx, a)
	ended, failure := r.execute(ctx, a, argv, prompt)
	if answer.Failure = failure; ended == nil {
		return answer, cmp.Or(ctx.Err(), cannotStart(a, failure))
	}
	answer.SHA256 = config.Digest(ended.Stdout)
	switch {
	case !r.trusted():
		answer.Failure = "its answer was not read, since the config or a plugin had been altered"
	case !ended.OverLimit:
		if answer.Reading, err = r.hear(ctx, ended, prompt); err != nil {
			return answer, fmt.Errorf("reading %s %s: %w", a.Role, a.Name, err)
		}
	}
	if err := first.check(ctx, ended, answer); err != nil {
		return answer, err
	}
	call := record.Call{Baseline: r.state.Baseline}
	if reading := answer.Reading; reading != nil {
		call.Envelope = reading.Envelope
		if fault := reading.AgentError; fault != nil && ended.TimedOut {
			reading.AgentError = nil
		} else if fault != nil && failure != "" {
			answer.Failure = fmt.Sprintf("%s (%s)", report.Clip(fault.Message, 300, 1), fault.Kind)
		}
	}
	r.charge(a, call, answer.Failure == "" && answer.Reading != nil && answer.Reading.AgentError == nil)
	return answer, save(ctx, r, a.Name, call)
}

// charge adds a call to the run's total. answered says that it ended well, and so should have a cost.
func (r *run) charge(a *config.Agent, call record.Call, answered bool) {
	lacksCost := answered && (call.Envelope == nil || call.Envelope.Cost == nil)
	r.mu.Lock()
	call.AddTo(&r.usage)
	warn := r.cfg.Loop.MaxCost != nil && lacksCost && !r.free[a]
	r.free[a] = r.free[a] || warn
	r.mu.Unlock()
	if warn {
		r.news("warning", "%s %s reports no cost, so max_cost does not cover it", a.Role, a.Name)
	}
}

// hear reads a command's answer. If it has none, the reason may be on stderr,
// where Gemini CLI puts its errors.
func (r *run) hear(ctx context.Context, ended *process.Result, prompt string) (*result.Reading, error) {
	reading, err := r.readAnswer(ctx, ended.Stdout, prompt)
	explained := reading != nil && (ended.ExitCode == 0 || (reading.AgentError != nil && reading.AgentError.Kind != string(sdk.Incomplete)))
	if err != nil || explained {
		return reading, err
	}
	log := withoutEcho(ended.Stderr, prompt)
	for _, text := range [][]byte{log, lastLine(log)} {
		logged, err := r.read(ctx, text, []sdk.Kind{})
		if err != nil {
			return nil, err
		}
		if logged == nil || logged.AgentError == nil {
			continue
		}
		if kind := sdk.AgentErrorKind(logged.AgentError.Kind); logged.Envelope != nil || kind == sdk.Quota || kind == sdk.SignIn {
			return logged, nil
		}
	}
	return reading, nil
}

// read returns nil for output that is empty or no text. A failed plugin is an error.
func (r *run) read(ctx context.Context, output []byte, kinds []sdk.Kind) (*result.Reading, error) {
	reading, err := r.gate.Reader.Read(ctx, output, read.Options{Kinds: kinds})
	if err != nil && (errors.Is(err, read.ErrEmpty) || !isText(output)) {
		return nil, ctx.Err()
	}
	return reading, err
}

func isText(output []byte) bool {
	text, err := text.Decode(output)
	if err == nil {
		_, err = document.Parse(text)
	}
	return err == nil
}
