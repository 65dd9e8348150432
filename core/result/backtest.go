package result

// Backtest is how the gate would have judged a repository's recent commits.
type Backtest struct {
	Commits []PastCommit `json:"commits"` // oldest first

	Green   int `json:"green"`   // commits whose tests hold here
	Refused int `json:"refused"` // green commits that would not have got PROCEED
	Owed    int `json:"owed"`    // green commits that owe a proof
	Proven  int `json:"proven"`  // those of them that have one

	Confinement *Confinement `json:"confinement"`
}

// PastCommit is one commit, judged against its parent with its message as the task.
type PastCommit struct {
	Commit   string    `json:"commit"`
	Subject  string    `json:"subject"`
	Kind     *TaskKind `json:"kind"`
	Green    bool      `json:"green"` // its tests hold with today's dependencies
	Decision Outcome   `json:"decision"`
	Reasons  []Reason  `json:"reasons"`
	Warnings []Reason  `json:"warnings"`
	Changes  []Change  `json:"changes"`
	Proof    *Proof    `json:"proof"`
}
