package record

// Turn marks a prompt in a conversation, or a turn that needed no judging.
type Turn struct {
	Prompt string `json:"prompt,omitempty"`
	Tree   string `json:"tree,omitempty"`
	Idle   bool   `json:"idle,omitempty"` // it ended with the tree as at the baseline
}

// Kind implements Value.
func (Turn) Kind() string { return "turn" }
