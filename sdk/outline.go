package sdk

// Outline says what is where in a source file. Each list is in the file's order,
// and each [Span] counts bytes of its text.
type Outline struct {
	Functions []Function       // named functions and methods, other than tests and those inside another
	Tests     []TestDefinition // none inside another: a subtest belongs to its test
	Skips     []Skip
	Comments  []Span // with documentation strings, but not directives that change what is built
	Strings   []Span // string literals, with their quotes
	Imports   []Span // what only declares the package or brings names in
}

// Function is a function or a method.
type Function struct {
	Name string // with its type or class, as in "Cart.total"
	Span Span   // all of it, with its decorators
	Body Span   // what follows the signature

	// Empty replaces Body so that the function does nothing and the file still
	// builds. It is "" if that cannot be done.
	Empty   string
	Returns string // what the emptied function returns, for people: "0", "None"; "" for nothing
}

// TestDefinition is the source of one test, with all its cases.
type TestDefinition struct {
	Name  string // its own name or title, as it appears within the runner's name for it
	Group string // the classes, modules or blocks around it, joined by spaces
	Span  Span   // all of it, with its decorators
}

// Skip is a mark that keeps tests from running, or from failing.
type Skip struct {
	Span        Span // the mark
	Over        Span // the test, group or file that it turns off
	Conditional bool // it depends on something, such as the platform
	Failing     bool // the test runs, and is expected to fail
}
