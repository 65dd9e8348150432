package gate

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/config"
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
		c := rules.Criterion{Criterion: stated, Words: cmp.Or(citationOf(i+1, e.Answers), earlier[stated.Text])}
		if c.Words != "" {
			c.Cited = rules.ReadCitation(e, c.Text, c.Words)
			c.Unlisted = x.unlisted(e, c.Unknown)
			c.Unknown = slices.DeleteFunc(c.Unknown, func(name string) bool { return slices.Contains(c.Unlisted, name) })
		}
		all = append(all, c)
	}
	return all
}

func (x Examined) ticked() (boxes []record.Criterion) {
	if x.set == nil {
		return nil
	}
	for _, f := range x.set.Files {
		isMarkdown := slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(path.Ext(f.Path)))
		if isMarkdown && f.IsWork && !f.InTests && f.Old != nil && f.New != nil {
			old, _ := text.Decode([]byte(f.Old.Text)) // a binary file has no box
			now, _ := text.Decode([]byte(f.New.Text))
			boxes = append(boxes, asked.Ticked(old, now)...)
		}
	}
	return boxes
}

// citationOf returns the last implementer's words for a criterion, or "".
func citationOf(id int, answers []rules.Answer) (words string) {
	for _, a := range answers {
		if a.Role != config.Implementer || a.Reading == nil {
			continue
		}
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
	return x.tested.layout.Search(sdk.TestRole, names, func(content, name string) bool { return compare.IndexWord(content, name) >= 0 })
}

// tryCited runs the tests that stand for a criterion without the change. With none cited it runs nothing.
func (x Examined) tryCited(ctx context.Context, e *rules.Evidence, b experiment.Bench) (rules.Witnesses, error) {
	var cited []result.Test
	for _, c := range e.Criteria {
		if !c.Declined && len(c.Unknown) == 0 {
			cited = append(cited, c.Tests...)
		}
	}
	switch {
	case len(cited) == 0 || len(x.set.Code()) == 0:
		return rules.Witnesses{}, nil
	case e.Gate.Proof == rules.ProofOff:
		return untried(cited, rules.ProofIsOff), nil
	case !rules.TestsHold(e):
		return untried(cited, rules.TestsFailFirst), nil
	}
	var subjects []experiment.Subject
	for _, s := range x.tested.subjects {
		if i := slices.IndexFunc(e.Suites, func(judged rules.Suite) bool { return judged.Now.Name == s.Now.Name }); i >= 0 {
			s.Runs = e.Suites[i].Runs // with the run of the base, where there was no baseline
			subjects = append(subjects, s)
		}
	}
	return experiment.TryCited(ctx, b, subjects, cited, x.timeForProof())
}

func untried(tests []result.Test, cause string) rules.Witnesses {
	w := rules.Witnesses{Doubts: map[compare.ID]string{}}
	for _, t := range tests {
		w.Doubts[compare.IDOf(t)] = cause
	}
	return w
}
