package gate

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/gate/experiment"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/read/asked"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// criteria lists the task's criteria and then the boxes that the change ticks, each with what is cited for it.
func (x Examined) criteria(e *rules.Evidence) (all []rules.Criterion) {
	if e.Gate.Criteria == rules.ProofOff {
		return nil
	}
	// What was cited in an earlier round stands until the agent cites anew, and is checked again.
	earlier, numbers := map[string]string{}, map[string]int{}
	for _, round := range x.past {
		if (x.baseline != nil || x.Hook) && round.Time.After(x.Since) {
			maps.Copy(earlier, round.Value.Mark.Citations)
			for _, c := range round.Value.Judgement.Criteria {
				numbers[c.Text] = c.ID
			}
		}
	}
	ticked := x.ticked()
	slices.SortStableFunc(ticked, func(a, b record.Criterion) int {
		return cmp.Or(numbers[a.Text], len(numbers)+1) - cmp.Or(numbers[b.Text], len(numbers)+1)
	})
	for i, stated := range asked.Join(e.Terms.Criteria, ticked) {
		c := rules.Criterion{Criterion: stated, Words: cmp.Or(citationOf(i+1, e.Reports()), earlier[stated.Text])}
		if c.Words != "" {
			c.Cited = rules.ReadCitation(e, c.Text, c.Words)
			c.Unlisted = x.unlisted(e, c.Unknown)
			c.Unknown = list.Without(c.Unknown, c.Unlisted)
		}
		all = append(all, c)
	}
	return all
}

func (x Examined) ticked() (boxes []record.Criterion) {
	if x.set == nil {
		return nil
	}
	for _, f := range x.set.Work() {
		isMarkdown := slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(path.Ext(f.Path)))
		if isMarkdown && !f.InTests && f.Old != nil && f.New != nil {
			old, _ := text.Decode([]byte(f.Old.Text)) // a binary file has no box
			now, _ := text.Decode([]byte(f.New.Text))
			boxes = append(boxes, asked.Ticked(old, now)...)
		}
	}
	return boxes
}

// citationOf returns the last implementer's words for a criterion, or "".
func citationOf(id int, reports []rules.Answer) (words string) {
	for _, a := range reports {
		for _, c := range a.Reading.Citations {
			if c.Criterion == id {
				words = c.Text
			}
		}
	}
	return words
}

// unlisted finds cited tests in the source, where a green suite does not name all that it ran.
func (x Examined) unlisted(e *rules.Evidence, names []string) []string {
	hidesNames := func(s rules.Suite) bool { return s.Now.Green && !compare.Index(&s.Now).Named }
	if !slices.ContainsFunc(e.Suites, hidesNames) {
		return nil
	}
	return x.tested.layout.Search(sdk.TestRole, names, compare.HasWord)
}

// addCriteria runs the tests that stand for a criterion without the change. With none cited it runs nothing.
func (x Examined) addCriteria(ctx context.Context, e *rules.Evidence, b experiment.Bench) (err error) {
	e.Criteria = x.criteria(e)
	var cited []result.Test
	for _, c := range e.Criteria {
		if !c.Declined && len(c.Unknown) == 0 {
			cited = append(cited, c.Tests...)
		}
	}
	switch {
	case len(cited) == 0 || len(x.set.Code()) == 0:
	case e.Gate.Proof == rules.ProofOff:
		e.Witnesses.Untried = rules.ProofIsOff
	case !rules.TestsHold(e):
		e.Witnesses.Untried = rules.TestsFailFirst
	default:
		e.Witnesses, err = experiment.TryCited(ctx, b, e.Suites, cited)
	}
	return err
}
