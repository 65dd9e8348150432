package app

import "github.com/verdict/verdict/core/result"

// The exit codes that are no decision.
const (
	ExitError       = 3
	ExitInterrupted = 130
)

// ErrorCode is the annotation by which a command sets another code than
// ExitError for its errors, panics included.
const ErrorCode = "error-code"

// Exit is an error that ends the program with a code. Message, if any, goes to
// stderr as it is, with no prefix.
type Exit struct {
	Code    int
	Message string
}

func (e *Exit) Error() string { return e.Message }

// ExitFor returns the error that gives a decision's exit code: nil for PROCEED.
func ExitFor(decision result.Outcome) error {
	switch decision {
	case result.Proceed:
		return nil
	case result.Iterate:
		return &Exit{Code: 1}
	case result.Abort:
		return &Exit{Code: 2}
	}
	return &Exit{Code: ExitError, Message: "verdict: there is no decision"}
}
