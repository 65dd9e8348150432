package hook

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/ascii"
)

// maxRounds stays within the 8 blocks in a row after which Claude Code ends a
// turn unjudged. Codex and Gemini CLI have no such limit of their own.
const maxRounds = 8

// blockHeading opens every instruction to an agent.
const blockHeading = "[verdict] You cannot stop yet."

const cannotCheck = "verdict could not check this work"

// answer never fails: a client takes a failed hook as leave to stop. The agent
// gets one chance to undo what broke verdict.
func answer(ctx context.Context, a *app.App, c *client, e event, deadline time.Time) reply {
	dir := workspaceOf(e.Dir, os.Getenv(c.projectVariable))
	if isAgentOfRun() || holdsHome(dir) {
		return reply{}
	}
	enter(a, dir)
	inSession := func(turn core.Turn) core.Turn {
		turn.TaskID, turn.Deadline, turn.MaxRounds = c.taskPrefix()+e.SessionID, deadline, maxRounds
		turn.Text = strings.ReplaceAll(turn.Text, "\x00", "") // which would make it binary, and so an error
		return turn
	}
	failed := failureMarkOf(e.SessionID, dir)
	switch e.Name {
	case c.promptEvent:
		turn := inSession(c.prompt(e))
		turn.Planning = e.Mode == "plan"
		turn.Continues = turn.Continues || e.Subagent != ""
		if !turn.Continues {
			failed.clear()
		}
		r, err := startTurn(ctx, a, turn, e.Name)
		if err != nil {
			return notice("verdict could not record a baseline", err.Error())
		}
		return r
	case c.stopEvent:
		turn := inSession(c.stop(e))
		turn.Planning = e.Mode == "plan"
		r, err := endTurn(ctx, a, turn)
		if err != nil && !e.WasBlocked && failed.set() {
			return block(sentence(cannotCheck, err.Error()) + "\nIf you caused this, undo it. Otherwise tell the user.")
		}
		failed.clear()
		if err != nil {
			return halt(cannotCheck, err.Error())
		}
		return r
	}
	return reply{}
}

// isAgentOfRun reports whether verdict run started the client. The run judges
// its implementers itself, and a reviewer has no work to show.
func isAgentOfRun() bool { return os.Getenv("VERDICT_AGENT_ID") != "" }

func startTurn(ctx context.Context, a *app.App, turn core.Turn, eventName string) (r reply, err error) {
	host, err := a.Open()
	if err != nil {
		return r, err
	}
	if task, accepts := cutAccept(turn.Text); accepts && !turn.Continues {
		baseline, err := host.AcceptTurn(ctx, turn)
		if err != nil {
			r = notice("verdict could not accept", err.Error())
		} else {
			r = notice("verdict", describeAccepted(baseline))
		}
		r.Aside = &aside{eventName, r.SystemMessage + ` The words "verdict accept" were for that tool, so do not run or act on them.`}
		turn.Text = cmp.Or(task, turn.Text)
	}
	if err := host.StartTurn(ctx, turn); err != nil {
		return r, err
	}
	request, err := host.AskToCite(ctx, turn)
	if request != "" {
		r.Aside = &aside{eventName, strings.TrimSpace(cmp.Or(r.Aside, new(aside)).Text + "\n\n[verdict] " + request)}
	}
	return r, err
}

func endTurn(ctx context.Context, a *app.App, turn core.Turn) (reply, error) {
	host, err := a.Open()
	if err != nil {
		return reply{}, err
	}
	j, err := host.EndTurn(ctx, turn)
	if err != nil {
		return reply{}, err
	}
	unsettled, err := host.Unsettled(ctx, turn)
	switch {
	case err != nil:
		return reply{}, err
	case j == nil && turn.Busy:
		return notice("verdict has not judged this turn yet", "a subagent is still at work"), nil
	case j == nil:
		return reply{SystemMessage: reminder(unsettled)}, nil
	case j.Decision == result.Abort:
		return halt("verdict: ABORT, the work is not done", whyAborted(j.Reasons)), nil
	case j.Decision == result.Proceed:
		return reply{SystemMessage: strings.TrimSpace(criteria(j) + warnings(j) + "\n" + reminder(unsettled))}, nil
	case j.AsksUser:
		return reply{SystemMessage: criteria(j) + sentence("verdict", headlines(j.Reasons)) + `. Is that what you wanted? If so, send "verdict accept". If not, tell the agent.`}, nil
	}
	next, err := host.Context(ctx, core.ContextOptions{TaskID: j.TaskID})
	if err != nil {
		return reply{}, err
	}
	return block(next.Text), nil
}

// criteria gives a line to each criterion that no reason or warning states. An optional one needs a citation for that.
func criteria(j *result.Judgement) string {
	const most = 3000
	var lines strings.Builder
	for _, c := range j.Criteria {
		if c.IsMet() || (c.Optional && c.Status != result.CriterionUncited) {
			if lines.Len() > most {
				return lines.String() + "verdict audit shows the other criteria\n"
			}
			fmt.Fprintf(&lines, "verdict: %.300s\n", ascii.OneLine(c.Summary()))
		}
	}
	return lines.String()
}

func warnings(j *result.Judgement) string {
	var notes []string
	for _, c := range j.NotableClaims() {
		notes = append(notes, fmt.Sprintf("the agent said %q, but %s", c.Text, c.Evidence))
	}
	for _, w := range j.Notable() {
		notes = append(notes, w.Located())
	}
	if len(notes) == 0 {
		return ""
	}
	return sentence("verdict: PROCEED, with warnings", ascii.OneLine(strings.Join(notes, "; ")))
}

// reminder is the one line that stays while the user has questions open.
func reminder(unsettled []result.Reason) string {
	if len(unsettled) == 0 {
		return ""
	}
	return sentence(`verdict: still open, until it is mended, committed, or you send "verdict accept"`, headlines(unsettled))
}

// headlines joins what some reasons say.
func headlines(reasons []result.Reason) string {
	var lines []string
	for _, r := range result.CondenseReasons(reasons) {
		line, _, _ := strings.Cut(r.Located(), "\n")
		lines = append(lines, strings.TrimSuffix(line, ":"))
	}
	return ascii.OneLine(strings.Join(lines, "; "))
}

// whyAborted ends with the last reason's advice, which is the only one that is for the user.
func whyAborted(reasons []result.Reason) string {
	return headlines(reasons) + ". Next, " + reasons[len(reasons)-1].Fix
}

// block sends the agent back to work.
func block(instruction string) reply {
	return reply{Decision: "block", Reason: blockHeading + "\n\n" + instruction}
}

// halt ends the turn, and tells the user why.
func halt(what, detail string) reply {
	return reply{Continue: new(false), StopReason: sentence(what, detail)}
}

// notice tells the user something, and leaves the agent alone.
func notice(what, detail string) reply { return reply{SystemMessage: sentence(what, detail)} }

// sentence stays within the 10,000 characters that clients take.
func sentence(what, detail string) string { return fmt.Sprintf("%s: %.5000s", what, detail) }
