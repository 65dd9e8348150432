package rules

import (
	"fmt"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
)

// failure returns why an agent gave no answer, or "".
func (a Answer) failure() string {
	switch {
	case a.Failure != "":
		return a.Failure
	case a.Reading == nil:
		return "it printed nothing"
	case a.Reading.AgentError != nil:
		return fmt.Sprintf("%s (%s)", text.Headline(a.Reading.AgentError.Message), a.Reading.AgentError.Kind)
	}
	return ""
}

// agents checks how the agents behaved. What implementers say is not gated on,
// unless one gives up.
func agents(e *Evidence) (o Outcome) {
	for _, a := range e.Answers {
		if len(a.ChangedDuringReview) > 0 {
			o.fail(codes.TreeChangedInReview, "undo that: only implementers may change files", "%s %s changed the tree: %s", a.Role, a.Name, text.List(a.ChangedDuringReview))
		}
		switch {
		case a.Role != config.Implementer || (a.Reading == nil && a.Failure == ""):
		case a.failure() != "":
			o.fail(codes.ImplementerFailed, "run it again", "implementer %s did not finish: %s", a.Name, a.failure())
		case a.Reading.Decision != nil && a.Reading.Decision.Value == result.Abort && !a.Reading.Decision.Weak:
			o.fail(codes.ImplementerGaveUp, "read its reasons, and change the task", "implementer %s gave up%s", a.Name, because(a.Reading.Decision))
		}
	}
	if len(e.answersOf(config.Implementer)) == 0 {
		return o.skipped("no report was given")
	}
	return o.holds("no implementer failed")
}

func because(d *result.Decision) string {
	switch {
	case d.Condition != nil:
		return ", since its PROCEED has a condition: " + *d.Condition
	case d.Reasoning != nil:
		return ": " + strings.Join(strings.Fields(*d.Reasoning), " ")
	}
	return ""
}

func (a Answer) asAgent() result.Agent {
	return result.Agent{Role: a.Role, Name: a.Name, SHA256: text.OrNil(a.SHA256), Failure: text.OrNil(a.failure()), Reading: a.Reading}
}
