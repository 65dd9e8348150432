package findings

import (
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

const (
	findingNouns = " issue issues finding findings problem problems concern concerns blocker blockers bug bugs defect defects vulnerability" +
		" vulnerabilities regressions nits criticals "
	looseNouns = " warnings suggestions recommendations items risks gaps action actions change changes fix fixes "
	foundWords = " found identified detected noted observed reported remain remaining outstanding spotted discovered needed required "
	contrasts  = " but still except however "
	// What follows "none" in other languages where it stands alone: "for", "in", "found".
	noneSequels = " para neste nesta en pour dans für in encontrado encontrada identificado identificada detectado detectada trouvé trouvée identifié identifiée gefunden "
)

// saysNone reports whether the first block of a group says that the group is empty.
func (r *review) saysNone(i int) bool {
	b, n := &r.blocks[i], &r.nodes[i]
	switch {
	case n.detail:
		return n.label == "status" && r.isNone(n.value)
	case b.Kind > sdk.Code, b.Kind == sdk.Code && strings.Contains(b.Text, "\n"):
		return false
	case r.isNone(b.Text):
		return !strings.HasSuffix(b.Text, ":") || !anyOf(plain(clip(b.Text, 200)), " still remain remains except ")
	}
	return r.closesSection(i)
}

// isNone tells "No issues found" and "None" from "No limit on retries", "No
// tests found" and "None of the inputs is checked".
func (r *review) isNone(text string) bool {
	whole := strings.TrimLeft(sentence(text), "*_([—–- ")
	words := asDenial(plain(scan.BeforeFirst(whole, " - ", "—", "–", ";", "(", ",")))
	for _, opening := range [...]string{"there are ", "there were ", "there is ", "i found ", "we found ", "found ", "i see ", "i have "} {
		words = strings.TrimPrefix(words, opening)
	}
	rest, ok := r.cues.cut(words, cueNone)
	next := firstWord(rest)
	switch first := firstWord(words); {
	case words == "":
		return plain(whole) == ""
	case !ok:
		return false
	case rest == "":
		return first == "none" || !anyOf(plain(whole), contrasts)
	case first == "none":
		return oneOf(next, foundWords+"that at in for so this the all beyond besides other further outside currently here new from worth yet blocking critical major significant ")
	case first == "nothing":
		return oneOf(next, foundWords+"new worth blocking critical major significant else further ") || oneOf(strings.TrimSuffix(strings.TrimPrefix(rest, "to "), " here"), " report flag add note fix ")
	case oneOf(first, " nenhum nenhuma ninguno ninguna aucun aucune keine ") && oneOf(next, noneSequels):
		return !anyOf(plain(whole), " mas porém exceto pero salvo excepto mais sauf aber außer ")
	case oneOf(first, " no 0 zero "):
		return namesNoFindings(strings.Fields(rest))
	}
	return len(rest) <= 24 && scan.Holds(rest, "问题", "問題", "probl")
}

// namesNoFindings reads the words after "no".
func namesNoFindings(words []string) bool {
	for k, word := range words[:min(len(words), 6)] {
		ends := k+1 == len(words) || oneOf(words[k+1], foundWords+"were was here or ")
		switch {
		case oneOf(word, findingNouns) && (ends || oneOf(words[k+1], " in to at for with that from this and of have after beyond introduced prevent ")):
			return true
		case oneOf(word, looseNouns) && ends:
			return true
		case oneOf(word, " for on of in when is are to "):
			return false
		}
	}
	return false
}

// asDenial turns "i did not find any bugs" into "no bugs", and leaves "we do not check any input".
func asDenial(words string) string {
	head, rest, ok := strings.Cut(words, " any")
	isReviewer := oneOf(firstWord(head), " i we did didn ") && strings.Count(head, " ") <= 3
	foundNot := anyOf(head, " not t ") && anyOf(head, " find found see identify spot notice detect have ")
	if !ok || !isReviewer || !foundNot {
		return words
	}
	return "no" + rest // "anything" becomes "nothing"
}
