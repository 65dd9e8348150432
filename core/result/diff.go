package result

// FileDiff is the text of a changed file, before and after.
type FileDiff struct {
	Path     string
	Old, New string // empty where there is no such file, or it is binary or large
}
