package rules

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/read/claims"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// Cited is what the words of a citation name.
type Cited struct {
	Declined  bool
	Checks    bool          // nothing, as the criterion asks only that the tests, a linter or the build pass
	Tests     []result.Test // of the round's runs
	Files     []string      // that have changed
	Unchanged []string      // files that have not
	Unknown   []string      // tests that no run lists
	Misplaced string        // says so if a test is given with a file that it is not in
}

// The parts of the expressions below.
const (
	speaker     = `\W*(?:(?:I|it|this|status|is|was|only|still):? )*`
	checkName   = `(?:(?:all|the|existing|other|unit|full|whole|go|npm|run) )*(?:tests?(?: suite)?|suite|lint(?:ers?|ing)?|vet|build|CI|` + claims.TypeCheckers + `)(?: checks?)?`
	checkNames  = checkName + `(?:(?:,? and |, |/)` + checkName + `)*`
	titleWord   = `[\pL\pN][\pL\pN,'’-]*`
	fileAndLine = `([\w@./-]*\w\.[a-z]{1,5})(?::\d+)?`
	quotes      = "[\"'`“”*]*"
)

var (
	// What stands around the name of a test that has been found in the words.
	beforeTitle      = scan.Regexp("(?:^|[\"'`“‘(:;,>›—–→=|*]| -|\\b(?:and|tests?|by|see|in|plus|also) ) *$")
	afterTitle       = scan.Regexp("^(?: *(?:$|[\"'`”’(),;:—–|*]|- |\\.(?: |$))| (?:and|in|tests?|pass(?:es)?|which)\\b)")
	restOfLongerName = scan.Regexp(`^(?:[\w/\[]|::|\.\w)`)
	beforeContrast   = scan.Regexp("\\b(?:unlike|similar to|rather than|instead of) [\"'`]?$")
	wordAfterTest    = scan.Regexp("\\x00[\"'`”]? (\\pL+)")
	wordAboutTests   = scan.Regexp(`^(?:and|in|which|pass(?:es)?|tests?|specs?|cases?|suite|group|block|describe|class)$`)
	fileBeforeTest   = scan.Regexp(fileAndLine + quotes + `(?::|(?:(?:::| [>›] )[^,;:]+?)*(?:::| [>›])) ?` + quotes + `$`)
	fileAfterTest    = scan.Regexp(`^` + quotes + `(?: tests?)?,? (?:in ` + quotes + fileAndLine + `|\((?:in )?` + quotes + fileAndLine + quotes + `\))`)

	// What tells an item of a list from a name in a remark.
	beforeItem        = scan.Regexp("(?:^|[,;:+&\\x00]|\\band|\\bplus)[ \"“`']*$")
	afterItem         = scan.Regexp("^[\"”`']*(?:\\[.*?\\])?[\"”`']* *(?:$|::|[,;.+&*(—–-]|(?:and|in|pass|passes)\\b)")
	beforeFurtherItem = scan.Regexp(`(?:[;,]|\band) +$`)

	// The forms of what is cited.
	markedTitle   = scan.Regexp("(?:^|\\B)[`'\"“](" + titleWord + "(?: (?:[>›] )?" + titleWord + ")+)[`'\"”]\\B|(?: [>›] |::)(" + titleWord + "(?: " + titleWord + ")+)[`.]*$")
	quotedItem    = scan.Regexp(`(?:^|[;,] *| and )["“]([^"“”]+)["”]`)
	shellCommand  = scan.Regexp(`^(?:npm|npx|pnpm|yarn|bun|node|jest|vitest|go|make|cargo|python3?|pytest|uv|bundle|mvn|dotnet) `)
	namesInBraces = scan.Regexp(`\b[Tt]est[\w/]*\{[\w, ]+\}`)
	fileName      = scan.Regexp(`^[\w@./-]*(?:\w\.[a-z]{1,5}|Makefile|Dockerfile)$`)
	testFileName  = scan.Regexp(`(?:^|[^a-z])(?:test|spec)s?(?:[^a-z/][^/]*)?$|(?:Tests?|Spec)\.\w+$`)

	// What the words say of the work. A refusal declines whatever is cited, and a demurral only if nothing is.
	refusalToDo = scan.Regexp(`(?i)(?:^|[;,.:(—–]| -| but )` + speaker +
		`(?:not (?:yet |fully )?(?:done|implemented|addressed|met|completed?|finished|started)|part(?:ial)?ly (?:done|implemented|met)|(?:did|have)(?: not|n['’]t) (?:do|done|implement)|declined *(?:$|[;,:])|` +
		`(?:did|have|could)(?: not|n['’]t) (?:(?:add(?:ed)?|finish(?:ed)?|fix(?:ed)?) (?:it|this|that)(?: yet| one)? *(?:$|[;,.:])|get to)|ran out of time)|` +
		`^` + speaker + `(?:deferred|postponed|skipped|blocked|partial(?:ly)?|partly|incomplete|unmet|todo|out of scope|not yet)(?: for now)? *(?:$|[;,.:(—–]|- )`)
	demurral = scan.Regexp(`(?i)^` + speaker + `(?:not|no *(?:$|[;,.:])|declined?|deferred|postponed|skipped|blocked|partial(?:ly)?|incomplete|unmet|todo|n/a|out of scope|left|unable|cannot|(?:did|could|will) not|(?:did|could|wo|ca)n['’]t)(?:$|\b|\s)|` +
		`^\W*[^;,:(—–]*(?:\b(?:I|we)(?:['’]ve| \w+)? (?:not|\w+n['’]t|never|ran out|failed|skipped)\b|\bunable to\b)`)
	aboutTesting      = scan.Regexp(`(?i)^[^;,:(—–]*\btest(?:s|able|ed)?\b`)
	filler            = scan.Regexp(`(?i)\b(?:done|yes|ok|met|implemented|completed?|fixed|added|covered|tested|verified|pass(?:es|ed)?|tests?|by|see|is|the|in)\b|[^\pL\pN]`)
	asksOnlyForChecks = scan.Regexp(`(?i)^(?:(?:(?:make sure|ensure|verify)(?: that)? )?` + checkNames + `(?: (?:must|should|still|all|is|are|stays?|continues? to))* (?:pass(?:es|ing)?|green|clean|succeeds?)|` +
		`run ` + checkNames + `|no (?:new )?` + checkNames + ` (?:errors|warnings|failures)|no regressions)\.?$`)
)

// ReadCitation finds the tests and the files that the words for a criterion name.
func ReadCitation(e *Evidence, criterion, words string) Cited {
	all := list.FlatMap(e.Suites, func(s Suite) []result.Test { return slices.Concat(s.Now.Tests, s.Now.Failures) })
	words = expandBraces(words)
	c, rest := e.takeTests(words, all, namesOfTest)
	if len(c.Tests) == 0 {
		c, rest = e.takeGroups(words, all)
	}
	c.Files = e.workIn(rest)
	// The agent may restate the criterion, whose words say nothing about the work.
	rest = strings.Replace(rest, strings.TrimRight(criterion, "."), ";", 1)
	for _, name := range e.namesLeft(c, rest) {
		if tests := testsUnder(name, rest, all); len(tests) > 0 {
			c.Tests = append(c.Tests, tests...)
		} else {
			c.Unknown = append(c.Unknown, name)
		}
	}
	// "Not testable" before a file says why no test is cited.
	hasEvidence := len(c.Tests) > 0 || (len(c.Files) > 0 && aboutTesting().MatchString(rest))
	c.Declined = refusalToDo().MatchString(rest) || (!hasEvidence && demurral().MatchString(rest))
	files, _ := filesAndTestNames(rest)
	// Only a document is sure to be a file: "cart.total" has the same form.
	c.Unchanged = list.Where(files, func(file string) bool { return path.Ext(file) == ".md" && e.workAt(file) == "" && isItem(rest, file) })
	switch {
	case len(c.Tests)+len(c.Files)+len(c.Unknown)+len(c.Unchanged) > 0:
	case asksOnlyForChecks().MatchString(criterion):
		c.Checks = true
	case len(files) > 0 && filler().ReplaceAllString(strings.Replace(rest, files[0], "", 1), "") == "":
		c.Unchanged = files
	case filler().ReplaceAllString(rest, "") != "":
		c.Unknown = []string{strings.Trim(rest, " ;:.-—–`'\"")}
	}
	return c
}

// expandBraces spells out "TestAbs/{zero,one}".
func expandBraces(words string) string {
	return namesInBraces().ReplaceAllStringFunc(words, func(short string) string {
		stem, endings, _ := strings.Cut(strings.TrimSuffix(short, "}"), "{")
		return stem + strings.Join(strings.Fields(strings.ReplaceAll(endings, ",", " ")), ", "+stem)
	})
}

// takeGroups is takeTests for a part of a name. A group is often called after the function that it
// tests, so a name with a sentence about it, or with only source files beside it, is that function.
func (e *Evidence) takeGroups(words string, all []result.Test) (found Cited, rest string) {
	found, rest = e.takeTests(words, all, looseNamesOfTest)
	files := e.workIn(rest)
	isInSource := len(files) > 0 && list.All(files, func(file string) bool { return e.Roles[file] == sdk.SourceRole })
	next := wordAfterTest().FindStringSubmatch(rest)
	isSubject := next != nil && !wordAboutTests().MatchString(next[1])
	if (isInSource || isSubject) && !claims.NamesATest(words) {
		return Cited{}, words
	}
	return found, rest
}

// namesLeft lists what the rest of a citation gives as tests, beside those that have been found.
func (e *Evidence) namesLeft(c Cited, rest string) []string {
	isTestFile := func(file string) bool { return e.Roles[file] == sdk.TestRole }
	titles := markedTitle().FindAllStringSubmatch(rest, -1)
	titles = slices.DeleteFunc(titles, func(m []string) bool { return shellCommand().MatchString(m[1] + m[2]) })
	// A file of tests does not stand in for a title that is not in it.
	if len(c.Tests) == 0 && len(titles) > 0 && slices.ContainsFunc(c.Files, isTestFile) {
		return []string{strings.TrimSpace(titles[0][1] + titles[0][2])}
	}
	_, names := filesAndTestNames(rest)
	for _, m := range quotedItem().FindAllStringSubmatch(rest, -1) {
		if isTitle := !strings.Contains(m[1], taken) && !fileName().MatchString(m[1]); isTitle {
			names = append(names, m[1])
		}
	}
	if slices.ContainsFunc(c.Tests, func(t result.Test) bool { return strings.Contains(t.Name, " ") }) {
		for _, m := range titles {
			if before, _, _ := strings.Cut(rest, m[0]); m[1] != "" && beforeFurtherItem().MatchString(before+" ") && !slices.Contains(names, m[1]) {
				names = append(names, m[1])
			}
		}
	}
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		isGroup := slices.ContainsFunc(c.Tests, func(t result.Test) bool { return compare.HasWord(t.Suite+" "+t.Name, name) })
		return isGroup || (!isItem(rest, name) && len(c.Tests)+len(c.Files) > 0)
	})
}

// isItem tells a name that the words list from one in a remark.
func isItem(words, name string) bool {
	before, after, _ := strings.Cut(words, name)
	return beforeItem().MatchString(before) && afterItem().MatchString(after)
}

// testsUnder returns the tests of the class that a name stands for, or those that start with it if a "*" follows it in the words.
func testsUnder(name, words string, all []result.Test) []result.Test {
	_, after, _ := strings.Cut(words, name)
	isWildcard, isQualifier := strings.HasPrefix(after, "*"), strings.HasPrefix(after, "::")
	return list.Where(all, func(t result.Test) bool {
		if isWildcard {
			return slices.ContainsFunc(namesOfTest(t), func(own string) bool { return strings.HasPrefix(own, name) })
		}
		return !isQualifier && strings.HasPrefix(t.Name, name+"::")
	})
}

// workIn lists the changed files that words name.
func (e *Evidence) workIn(words string) []string {
	files, _ := filesAndTestNames(words)
	return list.Without(list.Map(files, e.workAt), []string{""})
}

// filesAndTestNames lists the words that have the form of a file's name, and of a test's.
func filesAndTestNames(words string) (files, names []string) {
	isBreak := func(c rune) bool { return strings.ContainsRune(" \t\n\"'`“”(),;:*#"+taken, c) }
	for word := range strings.FieldsFuncSeq(words, isBreak) {
		word = strings.TrimRight(word, ".")
		switch {
		case claims.NamesATest(word) && strings.HasPrefix(strings.ToLower(word), "test") && !strings.Contains(word, "."):
			names = append(names, word)
		case fileName().MatchString(word) || strings.Contains(word, "/") || word == strings.ToUpper(word) && len(word) > 5:
			files = append(files, word)
		}
	}
	return files, names
}

// workAt returns the changed file that a word names, with or without its folder, or the first in a folder that it names.
func (e *Evidence) workAt(word string) string {
	for _, changed := range e.changedPaths() {
		whole, name := "/"+changed, "/"+strings.TrimPrefix(word, "./")
		isFile := strings.HasSuffix(whole, name) || (path.IsAbs(word) && strings.HasSuffix(word, whole)) || strings.TrimSuffix(whole, ".md") == name
		if isFile || (strings.HasSuffix(word, "/") && strings.HasPrefix(whole, name)) {
			return changed
		}
	}
	return ""
}

// taken stands in the words for a test that has been found.
const taken = "\x00"

// takeTests finds the tests that words name, and returns the words without them.
// Longer names go first, so that no part of one is taken for another test.
func (e *Evidence) takeTests(words string, all []result.Test, namesOf func(result.Test) []string) (found Cited, rest string) {
	byName := map[string][]result.Test{}
	for _, t := range all {
		for _, name := range namesOf(t) {
			if !strings.Contains(words, name) {
				name = strings.ReplaceAll(name, "'", "’")
			}
			if name != "" && strings.Contains(words, name) {
				byName[name] = append(byName[name], t)
			}
		}
	}
	rest = words
	for _, name := range slices.SortedFunc(maps.Keys(byName), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }) {
		if at := indexName(rest, name); at >= 0 {
			found.Tests = append(found.Tests, bestDescribed(words, byName[name])...)
			found.Misplaced = cmp.Or(found.Misplaced, e.misplaced(byName[name], words, rest[:at], rest[at+len(name):]))
			rest = rest[:at] + taken + rest[at+len(name):]
		}
	}
	return found, rest
}

// misplaced says so if the words on either side of a name give a file of tests, and the tests of that name are all known
// to be in others, which the whole citation does not name.
func (e *Evidence) misplaced(namesakes []result.Test, citation, before, after string) string {
	var cited string
	if m := fileAfterTest().FindStringSubmatch(after); m != nil {
		cited = path.Clean(m[1] + m[2])
	} else if m := fileBeforeTest().FindStringSubmatch(before); m != nil {
		cited = path.Clean(m[1])
	}
	if role := e.Roles[e.workAt(cited)]; role == sdk.SourceRole || (role != sdk.TestRole && !testFileName().MatchString(cited)) {
		return ""
	}
	homes := list.Unique(list.Where(list.FlatMap(namesakes, e.homesOf), func(home string) bool { return path.Ext(home) == path.Ext(cited) }))
	suites := list.Unique(list.Map(namesakes, func(t result.Test) string { return t.Suite }))
	isCited := func(home string) bool {
		return isSameFile(home, cited) || (path.Base(home) != path.Base(cited) && strings.Contains(citation, path.Base(home)))
	}
	if len(homes) < len(suites) || slices.ContainsFunc(homes, isCited) {
		return ""
	}
	return namesakes[0].Name + " is in " + text.List(homes) + ", not in " + cited
}

// homesOf lists what may be a test's file: its runner may name that, and an edited file may define it.
func (e *Evidence) homesOf(t result.Test) []string {
	homes := []string{t.Suite, text.OrEmpty(t.File)}
	for _, edit := range e.Edits {
		if compare.Defines(edit.New, t) {
			homes = append(homes, edit.Path)
		}
	}
	return homes
}

// namesOfTest lists a test's name and its endings, with and without its case's parameters.
// An ending of one word is among them only if it has the form of a test's name.
func namesOfTest(t result.Test) []string {
	base, _, _ := strings.Cut(t.Name, "[")
	names := []string{t.Name, strings.TrimSpace(base)}
	if parent, subtest, isSubtest := strings.Cut(t.Name, "/"); isSubtest { // Go writes a space as "_"
		names = append(names, parent+"/"+strings.ReplaceAll(subtest, "_", " "))
	}
	for _, at := range jointsIn(base) {
		if ending := base[at[1]:]; strings.Contains(strings.TrimSpace(ending), " ") || claims.NamesATest(ending) {
			names = append(names, strings.TrimSpace(ending), t.Name[at[1]:])
		}
	}
	return slices.Compact(names)
}

// looseNamesOfTest lists each beginning and ending of a test's name, which may be its group or its own title.
func looseNamesOfTest(t result.Test) (names []string) {
	for _, at := range jointsIn(t.Name) {
		names = append(names, t.Name[:at[0]], t.Name[at[1]:])
	}
	return names
}

// jointsIn finds the marks between the parts of a test's name: the start and the end of each.
func jointsIn(name string) (joints [][2]int) {
	for i := range len(name) {
		if strings.IndexByte(" /.#", name[i]) >= 0 {
			joints = append(joints, [2]int{i, i + 1})
		} else if strings.HasPrefix(name[i:], "::") {
			joints = append(joints, [2]int{i, i + 2})
		}
	}
	return joints
}

// indexName finds a name that is not a part of a longer one. A title has no form of
// its own, so it must be all that stands between two quotes, or other marks.
func indexName(words, name string) int {
	hasTestForm := claims.NamesATest(name) && !strings.Contains(name, " ")
	for from := 0; ; from++ {
		at := strings.Index(words[from:], name)
		if at < 0 {
			return -1
		}
		from += at
		before, after := words[:from], words[from+len(name):]
		isCutShort := restOfLongerName().MatchString(after)
		if quote := before[max(len(before)-1, 0):]; !hasTestForm && (quote == `"` || quote == "`") {
			isCutShort = !strings.HasPrefix(after, quote)
		}
		standsAlone := beforeTitle().MatchString(before) && afterTitle().MatchString(after)
		startsWord := before == "" || compare.IndexWord(before[len(before)-1:]+name, name) == 1
		isCited := standsAlone || (hasTestForm && startsWord)
		if isCited && !isCutShort && !beforeContrast().MatchString(before) {
			return from
		}
	}
}

// bestDescribed keeps, of the tests that share a name, those whose group and file the words say most of.
func bestDescribed(words string, tests []result.Test) (best []result.Test) {
	said, most := compare.Words(words), 0
	for _, t := range tests {
		base, _, _ := strings.Cut(t.Name, "[")
		score := 0
		for word := range compare.Words(t.Suite + " " + base) {
			score += min(said[word], 1)
		}
		if score > most {
			best, most = nil, score
		}
		isListed := slices.ContainsFunc(best, func(b result.Test) bool { return compare.IDOf(b) == compare.IDOf(t) && b.Status == t.Status })
		if score == most && !isListed {
			best = append(best, t)
		}
	}
	return best
}
