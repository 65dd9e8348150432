package inline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/severity"
	"github.com/verdict/verdict/sdk"
)

// reach is how many bytes on either side of a word are taken as its context.
const reach = 120

// statements finds where running text says that there are critical findings,
// or none. It gives at most one of each. A match's Text is "0", or "+"
// after the number, if one is stated. above is what leads up to text.
func statements(above, text string) []sdk.Match {
	text = above + text
	lower := asciiLower(text)
	var matches []sdk.Match
	for _, word := range [...]string{"critical", "blocker", "blocking", "showstopper", "must be fixed", "must fix", "must-fix", "blocks ", "p0"} {
		for at := len(above); len(matches) < 2; {
			n := strings.Index(lower[at:], word)
			if n < 0 {
				break
			}
			start := at + n
			at = start + len(word)
			if start > 0 && (lower[start-1] == '-' || lower[start-1] == '_' || lower[start-1]-'a' < 26) {
				continue
			}
			head, rest := lower[max(start-reach, 0):start], lower[at:min(at+reach, len(lower))]
			if isSought(head) {
				continue
			}
			total := claim(clauseBefore(head), word, rest, isMarked(text[start:at], head, rest))
			if total != "" && (len(matches) == 0 || (matches[0].Text == "0") != (total == "0")) {
				matches = append(matches, sdk.Match{Start: start - len(above), End: at - len(above), Value: severity.Critical, Scope: sdk.ScopeSection, Text: total})
			}
		}
	}
	return matches
}

// isMarked reports whether capitals or punctuation set a word apart as a tag,
// which marks a finding in a layout that no format knows.
func isMarked(word, head, rest string) bool {
	if !strings.EqualFold(word, "critical") && !strings.EqualFold(word, "blocker") {
		return false
	}
	if word == severity.Critical {
		logged := strings.Contains(head[max(len(head)-24, 0):], "log level") || strings.HasSuffix(head, "logging.") || scan.Starts(rest, " level", " log")
		return !logged && !strings.HasPrefix(rest, " path")
	}
	opensSentence := strings.HasSuffix(head, ". ") && scan.Starts(rest, ": ", " - ", " — ")
	endsLine := len(head) > 1 && strings.IndexByte("([", head[len(head)-1]) >= 0 && strings.TrimSuffix(rest, ".") != "" && strings.Trim(rest, ")].") == ""
	return opensSentence || endsLine
}

// isSought reports whether a sentence so far says only what was looked for.
func isSought(head string) bool {
	head = head[strings.LastIndex(head, ". ")+1:]
	for _, verb := range [...]string{"checked for ", "reviewed for ", "looked for ", "scanned for ", "searched for "} {
		if _, sought, ok := strings.Cut(head, verb); ok {
			return !scan.Holds(sought, "found", "there ", " but ", " a ", " one ", ":", ";")
		}
	}
	return false
}

// claim returns the total that one use of a word states, or "".
func claim(before []string, word, rest string, marked bool) string {
	if end := strings.IndexAny(rest, ".?!;"); end >= 0 {
		if rest[end] == '?' {
			return ""
		}
		rest = rest[:end]
	}
	after := strings.FieldsFunc(rest, isGap)
	last := strings.Join(before[max(len(before)-2, 0):], " ")
	named := marked || strings.HasSuffix(last, "severity") || namesFindings(before, word, rest, after)
	switch {
	case isGone(before, rest):
		return ""
	case last == "not all" && (named || word == "p0") && scan.Holds(rest, " fixed", " resolved", " addressed"):
		return "+"
	case !named:
		return ""
	}
	total := totalBefore(before)
	if total != "" && hasAny(after[:min(len(after), 5)], "none", "0") {
		return "0"
	}
	return total
}

// isGone knows "the blocker no longer applies", with no more to its sentence.
func isGone(before []string, rest string) bool {
	isOver := scan.Holds(rest, " is gone", " are gone", " no longer appl", " no longer exist", " no longer occur", " no longer happen", " no longer reproduc")
	return isOver && !scan.Holds(rest, " but ", ":", " because ", " and ", ",") && hasAny(before, "the", "both", "all")
}

// totalBefore returns the total that the words before some findings give them. It is "" if they only suppose them.
func totalBefore(before []string) string {
	count := ""
	for i, w := range before {
		switch w {
		case "no", "zero", "0", "without", "neither", "nothing", "none":
			return "0"
		case "not", "never", "nor", "cannot", "free", "if", "unless", "whether", "when", "once", "until", "would", "could", "might", "any",
			"prevent", "prevents", "avoid", "avoids", "catch", "catches", "detect", "detects", "fixes", "resolves", "addresses", "closes",
			"handles", "fixing", "resolving", "addressing", "preventing":
			return ""
		case "for", "on", "each", "every":
			if i == len(before)-1 {
				return ""
			}
		}
		if scan.Ends(w, "n't", "n’t") {
			return ""
		}
		if n := number(w); n > 0 && i >= len(before)-2 {
			count = strconv.Itoa(n)
		}
	}
	return count + "+"
}

// namesFindings reports whether the word is about findings: "a critical bug",
// "this is blocking", but not "the critical path" or "a blocking call".
func namesFindings(before []string, word, rest string, after []string) bool {
	clause := " " + strings.Join(before, " ")
	switch word {
	case "blocker", "showstopper":
		return len(before) > 0 && !strings.HasPrefix(rest, "-") && !hasAny(before[len(before)-1:], "ad", "popup", "content")
	case "must be fixed", "must fix":
		return word == "must be fixed" || hasAny(after, "before")
	case "blocks ":
		return hasAny(after[:min(len(after), 2)], "merge", "merging", "approval", "release")
	case "p0", "must-fix":
		if scan.Ends(clause, " is a", "'s a") {
			return true
		}
	}
	isLast := len(after) == 0 || rest[0] != ' ' || hasAny(after[:1], "and", "because")
	switch {
	case rest != "" && ascii.IsLower(rest[0]):
		return false
	case isLast && len(before) > 0:
		return isPredicate(before)
	}
	return precedesFindings(word, after)
}

// isPredicate knows the words that lead up to a rank: "this is", "I rate it as", "two".
func isPredicate(before []string) bool {
	last := before[len(before)-1]
	if last == "as" {
		return hasAny(before, "rate", "rated", "rank", "class", "classify", "flag", "flagging", "treat", "see")
	}
	return number(last) > 0 || slices.Contains([]string{"is", "are", "it's", "that's", "remains", "still"}, last)
}

// precedesFindings reports whether a noun for findings follows. Only "critical" may stand apart from it.
func precedesFindings(word string, after []string) bool {
	for i, w := range after[:min(len(after), 4)] {
		switch strings.TrimSuffix(w, "s") {
		case "bug", "issue", "problem", "flaw", "defect", "finding", "vulnerability", "vulnerabilitie", "regression", "concern", "hole", "gap",
			"injection", "leak", "race", "bypas", "exploit", "blocker":
			return word == "critical" || i == 0
		case "comment", "item":
			return i == 0
		case "risk":
			return word == "critical" && i <= 1
		case "error", "failure", "one":
			return word == "critical" && i == 0
		case "path", "section", "to", "for", "that", "in", "of", "the", "a", "with", "is", "are", "but":
			return false
		}
	}
	return false
}

// clauseBefore returns the words of the clause that text ends in.
func clauseBefore(text string) []string {
	clause := scan.AfterLast(text, ". ", "; ", ": ", "! ", "? ", " but ", " however", "— ", " - ", " except ", " apart from ", " other than ", ", and ", " because of ", " due to ",
		" besides ", " aside from ", " which is a ", " and there ", ", there is ", ", there are ", ", there's ", " and found ", " and i found ")
	// A comma starts a new clause too, unless a list or a condition goes on: "not ready, two critical bugs remain".
	last := scan.AfterLast(clause, ", ")
	if words := strings.Fields(last); len(words) > 0 && !hasAny(words[:1], "or", "nor") && !strings.HasPrefix(clause, "if ") {
		clause = last
	}
	return strings.FieldsFunc(clause, isGap)
}

func hasAny(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

func isGap(r rune) bool { return strings.ContainsRune(` ,:()/-<>="`, r) }

func number(word string) int {
	if n, err := strconv.Atoi(word); err == nil && n < 1000 {
		return n
	}
	return slices.Index([]string{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine"}, word) + 1
}

// asciiLower keeps every byte offset, which strings.ToLower does not.
func asciiLower(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if c-'A' < 26 {
			lower[i] = c | 0x20
		}
	}
	return string(lower)
}
