package result

import "fmt"

// Criterion is one thing that the task asks for, and what the agent's evidence for it shows.
// verdict checks that evidence, and not whether it fits the criterion's words.
type Criterion struct {
	ID     int             `json:"id"` // from 1
	Text   string          `json:"text"`
	Status CriterionStatus `json:"status"`
	Detail string          `json:"detail"` // why it has that status
	Tests  []string        `json:"tests"`  // the cited tests
	Files  []string        `json:"files"`  // the cited files that have changed

	// Optional marks an item of some other list in the task. It is only reported.
	Optional bool `json:"optional,omitempty"`
}

// CriterionStatus says what a citation shows.
type CriterionStatus string

// The first two meet a criterion.
const (
	CriterionProven   CriterionStatus = "proven"   // a cited test passes, and fails without the change
	CriterionUnproven CriterionStatus = "unproven" // the cited tests pass, or a cited file has changed
	CriterionDeclined CriterionStatus = "declined" // the agent says that it is not done
	CriterionUncited  CriterionStatus = "uncited"
	CriterionFalse    CriterionStatus = "false" // a cited test does not exist, is skipped or fails; or the file did not change
)

// IsMet reports whether the cited evidence holds.
func (c Criterion) IsMet() bool { return c.Status == CriterionProven || c.Status == CriterionUnproven }

// Summary describes the criterion for people, as in "criterion 2 (Reject -1) is uncited: nothing is cited".
func (c Criterion) Summary() string {
	const longest = 100
	words := fmt.Sprintf("%.*s", longest, c.Text)
	if words != c.Text {
		words += "..."
	}
	return fmt.Sprintf("criterion %d (%s) is %s: %s", c.ID, words, c.Status, c.Detail)
}

// Citation is what an agent offers as its evidence for a criterion.
type Citation struct {
	Criterion int    `json:"criterion"` // its ID
	Text      string `json:"text"`      // names tests or files, or says why it is not done
	Plugin    string `json:"plugin"`
	Line      int    `json:"line"`
}
