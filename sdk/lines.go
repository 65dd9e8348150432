package sdk

import (
	"iter"
	"strings"
)

// AddedLines yields each line that the hunks bring in: its number in the new version,
// and its text without a line end or byte order mark. An opaque file has none.
func (f ChangedFile) AddedLines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if f.New == nil || f.New.Opaque {
			return
		}
		lines := strings.Split(strings.TrimPrefix(f.New.Text, "\uFEFF"), "\n")
		for _, hunk := range f.Hunks {
			last := min(hunk.NewLine+hunk.NewLines-1, len(lines))
			for number := max(hunk.NewLine, 1); number <= last; number++ {
				if !yield(number, strings.TrimSuffix(lines[number-1], "\r")) {
					return
				}
			}
		}
	}
}
