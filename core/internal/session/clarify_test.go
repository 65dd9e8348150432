package session

import (
	"testing"

	"github.com/verdict/verdict/core/internal/store/record"
)

func TestInquires(t *testing.T) {
	for message, want := range map[string]bool{
		"Which rate?":                                      true,
		"**Which rate?** I can then start.":                true,
		"A flat rate, or anything else?":                   true,
		"税率は？":                                             true,
		"That cannot be done. Anything else?":              false,
		"Is there anything more I can do?":                 false,
		"`cart?.pay` is undefined, and so is `a ? b : c`.": false,
		"See https://example.com/tax?rate=1.":              false,
		"It asks:\n```\nProceed?\n```":                     false,
	} {
		if got := inquires(message); got != want {
			t.Errorf("%q: got %v, want %v", message, got, want)
		}
	}
}

func TestIsOtherTask(t *testing.T) {
	for prompt, want := range map[string]bool{
		"Ten percent":                          false,
		"Add the tax at ten percent":           false,
		"What do you suggest?":                 false,
		"Forget that list. Just tidy the code": true,
		"Never mind, fix the login page":       true,
	} {
		if got := isOtherTask(prompt, []record.Criterion{{Text: "A tax on the total"}}); got != want {
			t.Errorf("%q: got %v, want %v", prompt, got, want)
		}
	}
}

func TestADeclinedCriterionBindsUnlessTheUserAgrees(t *testing.T) {
	asked := record.Turn{Inquired: true, EndTree: "tree", Heard: 1, Criteria: []record.Criterion{{Text: "Accept https"}}}
	for answer, binds := range map[string]bool{
		"No, do the second too": true, "OK, but I still need it.": true, "Good try. Criterion 1 is required.": true, "Sure, now do https": true,
		"OK, skip the docs, but do https": true,
		"Yes, that is fine. Commit it.":   false, "That's fine": false, "Yes, no problem": false, "OK, drop criterion 2": false, "Yes, skip https": false,
	} {
		if binding, warning := unjudgedCriteria(asked, answer); (binding != nil) != binds || (warning != nil) == binds {
			t.Errorf("after %q, %v bind and %v warn", answer, binding, warning)
		}
	}
}
