package slips

import (
	"fmt"

	"github.com/verdict/verdict/sdk"
)

func casts(files []*source) (notes []sdk.Note) {
	for _, m := range newMatches(files, func(l language) string { return l.cast }) {
		if !m.isExplained() {
			notes = append(notes, m.note("cast_added", fmt.Sprintf("a new `%s` silences the type checker", m.text()),
				"mend the types so that no cast is needed, or say in a comment there why it is safe"))
		}
	}
	return notes
}
