package claims

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
)

// Scope says which tests a claim of the kind TestsPass is about.
type Scope int

// The scopes.
const (
	Every    Scope = iota
	Some           // a part that cannot be told, as in "the parser tests pass"
	New            // "the new tests pass"
	Named          // those in Claim.Names
	Excepted       // all but those in Claim.Names, and Claim.Unnamed more
)

// Many stands for a number of failures that is left open.
const Many = math.MaxInt

const passWords = `(?:(?:are|is|all|both|now|still|also) )*(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?)\b`

var (
	testsRe     = scan.Regexp(`(?i)\b(all )?(?:of )?(?:(the|my|these|those|both|its|their|every) )?(?:(\d+)(?:/\d+)? )?(?:([\w-]+) )??(?:(\d+) )?(?:unit )?(?:tests?|test suite|suite) ` + passWords + `(?:: (\d+))?`)
	allRe       = scan.Regexp(`(?i)(?:(?:^[, ]*|\b(?:tests?|suite)(?:[:,]|,? and) )(?:all(?: \d+)?|everything)|\b((?:all )?(?:the )?(?:others|rest)|everything else)) ` + passWords)
	countedRe   = scan.Regexp(`(?i)\b(\d+) (?:passed|passing)\b`)
	wholeRe     = scan.Regexp(`(?i)^(?:|unit|existing|full|whole|entire|complete|current|project|automated|local|now|verified|confirmed|go|python|pytest|jest|vitest|node|npm|cargo|rust)$`)
	passesRe    = scan.Regexp(`(?i) (?:` + passWords + `|(?:is|are) (?:now )?fixed)(?: (?:now|again|too|as well))*(?:$|[,:)]| (?:and|with|after)\b| [(—–-])`)
	mendedRe    = scan.Regexp(`(?i)(?:^|\bI(?:'ve| have)? (?:also |just |now )*|\band )(?:fixed|repaired|mended):? (.+?)(?:$| (?:in|by|for|so|to|of|from|with|that|while|because)\b)`)
	includingRe = scan.Regexp(`(?i)\bincluding (.+)`)
	testNameRe  = scan.Regexp(`\b(?:test_\w+|[tT]est[A-Z_]\w*|\w+_test)(?:$|[^\w.]|\.(?:$|\W))`)

	allButRe  = scan.Regexp(`(?i)\b(all|all tests|every test|everything) but `)
	exceptRe  = scan.Regexp(`(?i)\b(?:except(?:ing)?|apart from|aside from|other than|besides|save for|barring|excluding|with the exception of) `)
	subjectRe = scan.Regexp(`(?i)\b(?:all|tests?|everything)[ ,(]*$`)
	remarkRe  = scan.Regexp(`(?i), which [^,]*`)
	failureRe = scan.Regexp(`(?i)\b(?:fail\w*|broken|red|flaky|errors|pre-?existing)\b|(?:not|n['’]t) pass`)
	ofTestsRe = scan.Regexp(`(?i)test|failure|\b(?:one|two|three|\d+)\b|[_"“]`)
	amountRe  = scan.Regexp(`(?i)(?:^|[ (])(\d+|one|two|three|four|five|six|seven|eight|nine|ten)\b`)
	pluralRe  = scan.Regexp(`(?i)\b(?:tests|failures|ones|those|others|cases)\b`)
	andRe     = scan.Regexp(`,? and |, `)
)

// passing finds what a clause says of tests that pass. but is the clause that qualifies it, if any,
// and admitted is all that the report says of failures.
func passing(clause, but, admitted string) []Claim {
	clause = remarkRe().ReplaceAllString(clause, "")
	rest, exception := cutException(clause)
	if hedgeRe().MatchString(rest) {
		return nil
	}
	claims := namedAsPassing(rest)
	c, found := generalPass(rest)
	if !found {
		return claims
	}
	if exception == "" && admitsFailure(but) {
		exception, clause = but, clause+", but "+but
	}
	switch {
	case exception != "" && (c.All || c.Scope == Excepted):
		c.Text, c.Scope, c.All, c.Names = strings.TrimSpace(clause), Excepted, false, exception
	case exception != "":
		c.Scope, c.Count = Some, -1
	case c.Scope == Excepted:
		c.Names, c.Elsewhere = admitted, true
	}
	if c.Scope == Excepted {
		c.Unnamed = unnamedIn(c.Names)
	}
	return append([]Claim{c}, claims...)
}

// admitsFailure reports whether what follows a "but" is a failing test, as in "all pass but test_add".
func admitsFailure(but string) bool {
	isBareName := NamesATest(but) && len(strings.Fields(but)) <= 2
	return isBareName || (failureRe().MatchString(but) && ofTestsRe().MatchString(but))
}

// cutException takes "except test_add" out of a clause, be it before, inside or after the claim.
func cutException(clause string) (rest, exception string) {
	at := exceptRe().FindStringIndex(clause)
	if at == nil {
		return clause, ""
	}
	before, after := clause[:at[0]], clause[at[1]:]
	if _, found := generalPass(before); found {
		return before, after
	}
	ends := []*regexp.Regexp{allRe(), testsRe(), passesRe()}
	if subjectRe().MatchString(before) {
		before, ends = strings.TrimRight(before, " ,("), ends[2:]
	}
	for _, end := range ends {
		if at := end.FindStringIndex(after); at != nil {
			return before + after[at[0]:], after[:at[0]]
		}
	}
	return before, after
}

// generalPass finds a claim that names no test.
func generalPass(clause string) (c Claim, found bool) {
	c = Claim{Kind: TestsPass, Count: -1}
	if at := testsRe().FindStringIndex(clause); at != nil {
		if later, _ := generalPass(clause[at[1]:]); later.All { // "the new tests pass, and all tests pass"
			return later, true
		}
		m := testsRe().FindStringSubmatch(clause)
		all, determiner, qualifier := m[1], strings.ToLower(m[2]), strings.ToLower(m[4])
		c.Text, c.Count = m[0], number(cmp.Or(m[3], m[5], m[6]))
		// With nothing before it, the word may belong to the sentence, as in "and tests pass".
		isQualified := all+determiner+m[3] != "" || strings.HasPrefix(clause, m[0])
		switch {
		case qualifier == "other" || qualifier == "remaining":
			c.Scope = Excepted
		case qualifier == "new" || qualifier == "added":
			c.Scope = New
		case isQualified && !wholeRe().MatchString(qualifier), !slices.Contains([]string{"", "the", "every"}, determiner):
			c.Scope = Some
		default:
			c.All = all != "" || c.Count < 0
		}
	} else if m := allRe().FindStringSubmatch(clause); m != nil {
		c.Text, c.All = strings.TrimLeft(m[0], ", "), m[1] == ""
		if !c.All {
			c.Scope = Excepted
		}
	} else if m := countedRe().FindStringSubmatch(clause); m != nil {
		c.Text, c.Count = m[0], number(m[1])
	}
	return c, c.Text != ""
}

// namedAsPassing finds "test_total passes now", "fixed test_total" and "they pass, including test_total".
func namedAsPassing(clause string) (claims []Claim) {
	add := func(text string, list []string) {
		// Beyond the nearest part of a list only bare names count: the rest may be another statement.
		end := 1
		for end < len(list) && len(strings.Fields(list[end])) == 1 {
			end++
		}
		claims = append(claims, Claim{Kind: TestsPass, Scope: Named, Text: strings.Trim(text, " ,:("), Count: -1, Names: strings.Join(list[:end], ", ")})
	}
	if at := passesRe().FindStringIndex(clause); at != nil {
		list := andRe().Split(clause[:at[0]], most)
		slices.Reverse(list)
		_, isGeneral := generalPass(clause)
		isNews := strings.Contains(clause[at[0]:at[1]], " now") || strings.Contains(clause[at[0]:at[1]], " again")
		if NamesATest(list[0]) || strings.ContainsAny(list[0], `_"“`) || (isNews && !isGeneral) {
			add(clause[:at[1]], list)
		}
		if m := includingRe().FindStringSubmatch(clause[at[0]:]); m != nil {
			add(m[0], andRe().Split(m[1], most))
		}
	}
	if m := mendedRe().FindStringSubmatch(clause); m != nil {
		add("fixed "+m[1], andRe().Split(m[1], most))
	}
	return claims
}

// unnamedIn returns how many failures an exception admits beside those that it names.
func unnamedIn(exception string) int {
	if m := amountRe().FindStringSubmatch(exception); m != nil {
		return number(m[1])
	}
	if NamesATest(exception) && !pluralRe().MatchString(exception) {
		return 0
	}
	return Many
}

// NamesATest reports whether text has a word in the form of a test's name, such as test_add or TestAdd.
func NamesATest(text string) bool { return testNameRe().MatchString(text) }
