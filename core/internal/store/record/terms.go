package record

import "slices"

// Terms are what a task's work is held to, beside its tests.
type Terms struct {
	Criteria []Criterion `json:"criteria,omitempty"`
	// Binding says that an unmet criterion fails a round: the caller stated one, or verdict asked the agent to cite them.
	Binding bool `json:"binding,omitempty"`

	// Globs, from the workspace's root, of the files that may change and of those that may not.
	Only   []string `json:"only,omitempty"`
	Except []string `json:"except,omitempty"`
}

// Criterion is one thing that a task asks for. Its number is its place in the list, from 1.
type Criterion struct {
	Text     string `json:"text"`
	Optional bool   `json:"optional,omitempty"` // it is only reported
}

// AnyRequired reports whether some criterion is not optional.
func AnyRequired(criteria []Criterion) bool {
	return slices.ContainsFunc(criteria, func(c Criterion) bool { return !c.Optional })
}
