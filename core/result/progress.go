package result

// Progress says what verdict has started to do. It is for display only.
type Progress struct {
	Stage  string // such as "tests" or "replay"
	Detail string // the command or agent at work
}
