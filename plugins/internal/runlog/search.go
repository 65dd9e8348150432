package runlog

import (
	"iter"
	"strings"
)

// block is how much of a text is searched at a time: little enough to stay in the cache.
const block = 1 << 14

// Index returns the offset of the first of the needles in the text, or -1. A
// needle that starts with a line end also matches at the start of the text.
//
// Every adapter searches every log, mostly in vain. So this reads the text from
// memory once for all the needles, and looks for the byte of each that is rarest
// in a sample: [strings.Index] looks for the first, which is often a space.
func Index(text string, needles ...string) int {
	for _, needle := range needles {
		if needle[0] == '\n' && strings.HasPrefix(text, needle[1:]) {
			return 0
		}
	}
	first := -1
	var rare []int
	// Small blocks come first, so that a near match costs little.
	for start, size := 0, 128; start < len(text) && first < 0; start, size = start+size, min(2*size, block) {
		if size == block && rare == nil {
			rare = rarest(text, needles)
		}
		for n, needle := range needles {
			window := text[start:min(len(text), start+size+len(needle)-1)]
			var i int
			if rare == nil {
				i = strings.Index(window, needle)
			} else {
				i = indexBy(window, needle, rare[n])
			}
			if i >= 0 && (first < 0 || start+i < first) {
				first = start + i
			}
		}
	}
	return first
}

// rarest returns the offset in each needle of its rarest byte.
func rarest(text string, needles []string) []int {
	const samples, size = 509, 8
	var seen [256]int
	for i := range samples {
		at := i * ((len(text) - size) / samples)
		for _, c := range []byte(text[at : at+size]) {
			seen[c]++
		}
	}
	rare := make([]int, len(needles))
	for n, needle := range needles {
		for i := range len(needle) {
			if seen[needle[i]] < seen[needle[rare[n]]] {
				rare[n] = i
			}
		}
	}
	return rare
}

func indexBy(text, needle string, rare int) int {
	for at := rare; at < len(text); at++ {
		i := strings.IndexByte(text[at:], needle[rare])
		if i < 0 {
			break
		}
		if at += i; strings.HasPrefix(text[at-rare:], needle) {
			return at - rare
		}
	}
	return -1
}

// Has reports whether [Index] finds any of the needles.
func Has(text string, needles ...string) bool { return Index(text, needles...) >= 0 }

// LinesWith yields each line that holds any of the needles.
func LinesWith(text string, needles ...string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			i := Index(text, needles...)
			if i < 0 {
				return
			}
			var line string
			line, text, _ = strings.Cut(text[strings.LastIndexByte(text[:i+1], '\n')+1:], "\n")
			if !yield(line) {
				return
			}
		}
	}
}

// FirstWith returns the first few lines that hold any of the needles.
func FirstWith(text string, needles ...string) string {
	var lines []string
	for line := range LinesWith(text, needles...) {
		if lines = append(lines, line); len(lines) == 10 {
			break
		}
	}
	return strings.Join(lines, "\n")
}
