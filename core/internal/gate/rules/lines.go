package rules

// linesCheck is shown only where changed lines were looked at.
func linesCheck(*Evidence) []check { return nil }
