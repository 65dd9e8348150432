package findings

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/sdk"
)

const (
	// findingWords are what a status can be said of.
	findingWords = findingNouns + looseNouns + "item comment comments flaw flaws gap hole holes feedback critical blocking high major p0 p1 p2 "
	auxiliaries  = " is are was were been "
	// links stand between findings and their status, and name nothing else.
	links = auxiliaries + "has have had now all both each of these them they it i we that which and already since previously fully successfully verified confirmed "
	// subordinators open a clause with a subject of its own.
	subordinators = " where that which when because how why as and so while after before once until if "
	// sequels may follow a status.
	sequels = " in by via since from during after with and it them both all this here now "
)

// claimsClosed reports whether a title or a sentence says that findings are
// closed: "Resolved issues", "both blockers are fixed". The status must be said
// of findings, which it is not in "a bug where the socket is closed twice".
func (r *review) claimsClosed(text string) bool {
	if whole := plain(text); !r.cues.has(whole, cueClosed) || r.cues.has(whole, cueOpen) {
		return false
	}
	for part := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune(",:;()[]|—–：（", c) }) {
		words := strings.Fields(plain(part))
		for i := range words {
			rest, isStatus := r.cues.cut(strings.Join(words[i:], " "), cueClosed)
			if isStatus && (precedesFindings(words[:i], rest) || followsFindings(words[:i], rest)) {
				return true
			}
		}
	}
	return false
}

// precedesFindings takes the words around a status, and knows "fixed two critical bugs".
func precedesFindings(before []string, after string) bool {
	object := strings.Fields(strings.NewReplacer("all of ", "", "both of ", "", "each of ", "").Replace(after))
	at := slices.IndexFunc(object, isFindingWord)
	return at >= 0 && at < 4 && !slices.Contains(object[:at], "of") && !anyOf(strings.Join(before, " "), findingNouns)
}

// followsFindings takes the words around a status, and knows "the bugs are fixed" and "all fixed".
func followsFindings(before []string, after string) bool {
	isPredicate := after == "" || oneOf(firstWord(after), sequels)
	isEvery := slices.Contains(before, "all") || slices.Contains(before, "both")
	isLast := isPredicate
	for ; len(before) > 0; before = before[:len(before)-1] {
		last := before[len(before)-1]
		isCount := leadingNumber(last) > 0 || oneOf(last, " two three four five ")
		if !oneOf(last, links) && (!isEvery || !isCount) {
			break
		}
		isPredicate = isPredicate || oneOf(last, auxiliaries)
	}
	for i, word := range slices.Backward(before) {
		if isEvery && isLast && i > 0 && oneOf(word, " that which ") && isFindingWord(before[i-1]) {
			return true // "all bugs that I raised are fixed"
		}
		if isFindingWord(word) || oneOf(word, subordinators) {
			return isPredicate && isFindingWord(word)
		}
	}
	return isPredicate && len(before) == 0
}

func isFindingWord(word string) bool { return oneOf(word, findingWords) }

// isClosedSection reports whether a title says that what it lists is closed.
func (r *review) isClosedSection(title string, group bool) bool {
	words := strings.TrimLeft(plain(title), "0123456789 ")
	if anyOf(words, " must should to new ") || r.cues.has(words, cueOpen) {
		return false
	}
	endsInStatus := strings.Count(words, " ") < 3 && r.cues.ends(words, cueClosed) // in any language
	rejects := !group && anyOf(words, listNouns) && anyOf(words, " rejected ")
	isAboutList := group || anyOf(words, listNouns+"items comments ") || r.cues.opens(words, cueClosed)
	return endsInStatus || rejects || isAboutList && r.claimsClosed(title)
}

// saysAllClosed reads "All earlier findings are resolved."
func (r *review) saysAllClosed(text string) bool {
	first := sentence(text)
	return anyOf(plain(first), " all both ") && r.claimsClosed(first) && !anyOf(plain(clip(text, 200)), " new following below but however ")
}

// isSaidClosed reports whether the sentence of a total closes it. A clause that
// reports the findings is not closed by a clause about others: "Nits fixed, 1 critical bug found".
func (r *review) isSaidClosed(m *mark) bool {
	text := r.clause(m)
	start := 0
	if b := &r.blocks[m.Block]; b.Kind != sdk.Cell && b.Kind != sdk.Code {
		start = strings.LastIndexAny(strings.TrimSuffix(text, sentence(b.Text[m.Start:])), ",;") + 1
	}
	own, later, _ := strings.Cut(strings.ReplaceAll(text[start:], ";", ","), ",")
	switch words := plain(own); {
	case strings.Contains(words, "there is "):
		return false
	case !anyOf(words, foundWords+"there has see "):
		return r.claimsClosed(text)
	case anyOf(plain(later), findingWords) && !anyOf(plain(later), " all both "):
		return r.claimsClosed(own)
	}
	return r.claimsClosed(text[start:])
}
