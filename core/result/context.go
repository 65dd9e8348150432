package result

// Context is what the next round's agent must be told.
type Context struct {
	Iteration int       `json:"iteration"` // of the round to come
	Decision  *Outcome  `json:"decision"`  // of the last round
	Feedback  *Feedback `json:"feedback"`
	Text      string    `json:"text"` // for a prompt, under 10,000 characters
	Line      string    `json:"line"` // the one-line form of CFN Loop's scripts
}
