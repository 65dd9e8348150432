package sdk

// ProbeRequest asks where a file's code can be watched and altered.
type ProbeRequest struct {
	Path   string
	Text   string
	First  int    // the number of the first probe; the others follow in order
	Folder string // absolute; the probes write their log there
}

// Probe is a place in a file that says when it is reached, and can be switched to do something else.
// verdict inserts the probes that it needs, builds once, and chooses the alterations of each run.
//
// The first time that a test reaches a probe, the inserted code appends a line to the log:
//
//	NUMBER <tab> FILE <tab> NAME
//
// FILE and NAME are the test's, as in a [Selection], though FILE may be absolute. Leave out what is
// not known. The log is the file in the request's Folder that VERDICT_PROBE_LOG names, or "stray" where that
// variable was lost. Code that cannot write it must fail.
//
// VERDICT_PROBE_ALTER lists numbers, with a comma on both sides of each. A probe that is listed
// makes its alteration.
type Probe struct {
	Kind ProbeKind
	Span Span // of the statement, without any block that it opens; or of the function

	// Alteration ends the sentence "no test fails when ...", as in "the condition is negated". It
	// is empty if the probe only watches.
	Alteration string
	Inserts    []Insert
}

// ProbeKind says what a probe stands for.
type ProbeKind string

// Give no probe to a statement that tests need not check, such as logging.
const (
	FileProbe      ProbeKind = "file"      // reached when the file is loaded; always inserted, so it holds the code that the others call
	FunctionProbe  ProbeKind = "function"  // reached when a function of the Outline is called; it alters it to do nothing
	StatementProbe ProbeKind = "statement" // a statement, or the condition of one
)

// Insert is text to put in before the byte At. Inserts at one place keep the order of their probes.
type Insert struct {
	At   int
	Text string
}
