package findings

import (
	"strings"

	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// recommendations returns the advice that is not part of a finding.
func (r *review) recommendations() []string {
	var texts []string
	within := make([]bool, len(r.nodes)) // blocks inside a finding's body
	for _, f := range r.findings {
		for i := f.block + 1; i < f.body.to; i++ {
			within[i] = true
		}
	}
	for i := 0; i < len(r.nodes); i++ {
		n := &r.nodes[i]
		m := n.advice
		if m == nil || within[i] {
			continue
		}
		before := len(texts)
		if m.Scope == sdk.ScopeSection {
			texts = r.adviceUnder(texts, i)
			i = n.end - 1
		} else if text, _ := r.title(&finding{block: i, body: span{i, n.end}, mark: m}); !r.isNone(text) {
			texts = append(texts, text)
		}
		if len(texts) > before {
			m.settle(result.Won, string(recommendation))
		}
		m.settle(result.Dropped, "nothing is listed")
	}
	return texts
}

// adviceUnder appends the units beneath i. Titles that sort them, by urgency or
// by topic, are looked through.
func (r *review) adviceUnder(texts []string, i int) []string {
	unit, units := r.units(i)
	for _, u := range units {
		n := &r.nodes[u]
		sorts := unit <= unitTitle && !n.numbered && !r.hasDetail(u) || n.group != nil
		if before := len(texts); sorts {
			if r.enter(u, setting{}).closed {
				continue
			}
			if texts = r.adviceUnder(texts, u); len(texts) > before || n.group != nil || r.nodes[i].detail {
				continue
			}
		}
		if text, _ := r.title(&finding{block: u, body: span{u, n.end}, mark: &mark{Match: sdk.Match{Block: -1}}}); !r.isNone(text) {
			texts = append(texts, strings.TrimSuffix(text, ":"))
		}
	}
	return texts
}
