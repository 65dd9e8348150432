package result

// FileDiff is the change to one file, for people to read. Secrets are masked in it.
type FileDiff struct {
	Change
	Opaque   bool         // it is binary or large, and was not read
	Sections [][]DiffLine // runs of neighbouring lines: the changed ones, and a few around them
	LeftOut  int          // the changed lines for which there was no room
}

// DiffLine is a line of either version, or of both.
type DiffLine struct {
	Old, New int // its number in each; 0 in a version that lacks it
	Text     string
	Clipped  bool // the text is only the start of the line
}
