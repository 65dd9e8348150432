package jestjson

import "math"

// coverage is one file's hit counts, in Istanbul's layout.
type coverage struct {
	StatementMap map[string]struct{ Start struct{ Line int } }
	S            map[string]float64
	B            map[string][]float64
}

// percentages gives the figures of Istanbul's own table: a line is covered when
// any statement that starts on it ran.
func percentages(files map[string]coverage) (lines, branches *float64) {
	var lineCount, branchCount share
	for _, f := range files {
		ran := map[int]bool{}
		for id, statement := range f.StatementMap {
			ran[statement.Start.Line] = ran[statement.Start.Line] || f.S[id] > 0
		}
		for _, hit := range ran {
			lineCount.add(hit)
		}
		for _, arms := range f.B {
			for _, hits := range arms {
				branchCount.add(hits > 0)
			}
		}
	}
	return lineCount.percent(), branchCount.percent()
}

type share struct{ hit, total float64 }

func (s *share) add(hit bool) {
	s.total++
	if hit {
		s.hit++
	}
}

func (s *share) percent() *float64 {
	if s.total == 0 {
		return nil
	}
	return new(math.Floor(s.hit*10000/s.total) / 100)
}
