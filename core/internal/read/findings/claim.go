package findings

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/core/result"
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
	// earlierWords place findings in an earlier round.
	earlierWords = " earlier previous previously prior original former "
	// sequels may follow a status.
	sequels = " in by via since from during after with and it them both all this here now "
)

// claimsClosed reports whether a title or a sentence says that findings are
// closed: "Resolved issues", "both blockers are fixed". The status must be said
// of findings, which it is not in "a bug where the socket is closed twice".
func (r *review) claimsClosed(text string) bool {
	if whole := plain(text); !r.cues.has(whole, cueClosed) || r.cues.has(r.withoutFormerState(whole), cueOpen) {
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

// withoutFormerState takes "remaining" out of "the remaining blockers are resolved".
func (r *review) withoutFormerState(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		if oneOf(word, " remaining open outstanding unresolved pending ") && r.closesAtOnce(words[i+1:]) {
			return strings.Join(slices.Delete(words, i, i+1), " ")
		}
	}
	return text
}

// closesAtOnce knows words that name findings and go straight on to their status: "two blockers are now fixed".
func (r *review) closesAtOnce(words []string) bool {
	verb := slices.IndexFunc(words, func(word string) bool { return !isFindingWord(word) && !isCount(word) })
	if verb < 1 {
		return false
	}
	status := verb
	for status < len(words) && oneOf(words[status], links) {
		status++
	}
	return anyOf(strings.Join(words[verb:status], " "), auxiliaries) && r.cues.opens(strings.Join(words[status:], " "), cueClosed)
}

func isCount(word string) bool {
	return leadingNumber(word) > 0 || oneOf(word, " two three four five ")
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
		if !oneOf(last, links) && (!isEvery || !isCount(last)) {
			break
		}
		isPredicate = isPredicate || oneOf(last, auxiliaries)
	}
	for i, word := range slices.Backward(before) {
		opensRelative := i > 0 && oneOf(word, " that which ") && isFindingWord(before[i-1])
		if isEvery && isLast && opensRelative {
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

// isRepairNote knows a line that says no more than "The earlier blockers are resolved."
func (r *review) isRepairNote(text string) bool {
	words := strings.Fields(r.withoutFormerState(plain(clip(text, 160))))
	subject := slices.IndexFunc(words, func(word string) bool { return !oneOf(word, earlierWords+"the these those ") })
	isOneClause := !strings.ContainsAny(strings.TrimRight(text, ".:"), ".,;:—–") && !anyOf(plain(text), " and by so ")
	return subject > 0 && isOneClause && r.closesAtOnce(words[subject:]) && r.claimsClosed(text)
}

// closesSection reports whether line i, the first of its section, says that the section's findings are closed.
func (r *review) closesSection(i int) bool {
	b, n := &r.blocks[i], &r.nodes[i]
	isAll := r.saysAllClosed(b.Text)
	if !isAll && !r.isRepairNote(b.Text) {
		return false
	}
	section := &r.nodes[n.parent]
	if i+1 >= section.end {
		return true
	}
	words, next := plain(sentence(b.Text)), &r.blocks[i+1]
	isCritical := section.group != nil && section.group.severity == result.Critical
	namesLesser := anyOf(words, " warning warnings suggestion suggestions nit nits minor ") && !anyOf(words, " critical criticals blocker blockers blocking ")
	introduces := strings.HasSuffix(b.Text, ":") || strings.ContainsAny(next.Emoji, "✅✔✓") || next.Checked
	switch {
	case isCritical && namesLesser:
		return false
	case introduces:
		return true
	}
	// What is listed after a word on earlier findings is new.
	return isAll && (next.Kind == sdk.Line || !anyOf(words, earlierWords))
}

// countsClosed reports whether a total is followed by as many repairs: "3 found, 3 fixed".
func (r *review) countsClosed(t total) bool {
	b := &r.blocks[t.mark.Block]
	if b.Kind > sdk.Item {
		return false
	}
	words := strings.Fields(plain(sentence(b.Text[t.mark.End:])))
	for i, word := range words {
		rest, isStatus := r.cues.cut(strings.Join(words[i:], " "), cueClosed)
		if isStatus && i > 0 {
			rest = strings.NewReplacer("0 remaining", "", "0 open", "").Replace(rest)
			return leadingNumber(words[i-1]) >= t.count && rest == ""
		}
		if !isCount(word) && !oneOf(word, foundWords+"issues findings and ") || oneOf(word, openWords) {
			break
		}
	}
	return false
}

// isSaidClosed reports whether the sentence of a total closes it. A clause that
// reports the findings is not closed by a clause about others: "Nits fixed, 1 critical bug found".
func (r *review) isSaidClosed(m *mark) bool {
	text := r.clause(m)
	start := 0
	if b := &r.blocks[m.Block]; b.Kind != sdk.Cell && b.Kind != sdk.Code {
		start = strings.LastIndexAny(strings.TrimSuffix(text, r.restOfSentence(m)), ",;") + 1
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
