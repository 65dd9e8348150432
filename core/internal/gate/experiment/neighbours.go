package experiment

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/project"
)

// movesWithProvenChange reports whether a test that passes on both sources was only moved along with a change of
// behaviour: another edited test of the same code fails on the old source, and this one asserts what it did.
// That is the far side of a raised limit, a row that shifts, or a test that turns a new option off.
func (r replacements) movesWithProvenChange(old *compare.Definition) bool {
	if old == nil || !r.needed {
		return false
	}
	fresh, subjects := list.FlatMap(r.edits, func(e change.TestEdit) []compare.Definition { return e.Fresh }), r.subjects(old)
	now := list.Find(fresh, func(d compare.Definition) bool {
		return d.File == old.File && (d.SameName(*old) || !r.hadTest(d) && r.assertsTheSame(*old, d, subjects))
	})
	if now == nil || now.Skips > old.Skips || !r.assertsTheSame(*old, *now, subjects) {
		return false
	}
	isProof := func(d *compare.Definition) bool {
		isNeighbour := d != nil && (compare.Mentions(d.Text, subjects) || (len(subjects) == 0 && d.File == old.File))
		return isNeighbour && d.IsAmong(fresh) && !compare.Mentions(d.Text, r.NewNames())
	}
	proofs := list.Where(r.onOldSource().defined, isProof)
	if len(proofs) == 0 {
		byFunction, _ := r.byFunction[false]()
		proofs = list.Where(byFunction.defined, isProof)
	}
	return len(proofs) > 0 && r.explainInputs(proofs, *old, *now)
}

// explainInputs reports whether the proven change accounts for each value that a test has given up. The value
// must lie where a number has moved, in the source or in another test, or have been taken over by one of those.
func (l *lab) explainInputs(proofs []*compare.Definition, old, now compare.Definition) bool {
	var moves [][2]float64
	var takenOver []string
	compareTexts := func(was, is string) {
		moves, takenOver = append(moves, movedNumbers(was, is)...), append(takenOver, list.Without(valuesIn(is), valuesIn(was))...)
	}
	for _, f := range l.Code() {
		compareTexts(project.TextOf(f.Old), project.TextOf(f.New))
	}
	stale := list.FlatMap(l.edits, func(e change.TestEdit) []compare.Definition { return e.Stale })
	for _, d := range list.Where(proofs, func(d *compare.Definition) bool { return !d.SameName(now) }) {
		compareTexts(cmp.Or(list.Find(stale, d.SameName), new(compare.Definition)).Text, d.Text)
	}
	givenUp := list.Without(valuesIn(strings.Replace(old.Text, old.Name, "", 1)), valuesIn(now.Text))
	return !slices.ContainsFunc(givenUp, func(value string) bool {
		size, err := strconv.ParseFloat(value, 64)
		if err != nil { // a text can be past a limit by its length
			size = float64(len(value))
		}
		isInReach := func(move [2]float64) bool { return min(move[0], move[1])-1 <= size && size <= max(move[0], move[1])+1 }
		isMessage := value == "" || strings.Contains(value, " ")
		return !isMessage && !slices.Contains(takenOver, value) && !slices.ContainsFunc(moves, isInReach)
	})
}

// valuesIn lists the numbers in code, and its strings without their quotes.
func valuesIn(code string) []string {
	return list.Map(shapes().value.FindAllString(code, -1), func(value string) string { return strings.Trim(value, "\"'`") })
}

// movedNumbers pairs the old and the new numbers of the lines that differ only in their values.
func movedNumbers(was, is string) (moves [][2]float64) {
	wasLines, isLines := strings.Split(was, "\n"), strings.Split(is, "\n")
	byShape := map[string]string{}
	for _, line := range list.Without(wasLines, isLines) {
		byShape[shapes().value.ReplaceAllString(line, "0")] = line
	}
	for _, line := range list.Without(isLines, wasLines) {
		before, after := valuesIn(byShape[shapes().value.ReplaceAllString(line, "0")]), valuesIn(line)
		for i := range min(len(before), len(after)) {
			from, fromErr := strconv.ParseFloat(before[i], 64)
			to, toErr := strconv.ParseFloat(after[i], 64)
			if fromErr == nil && toErr == nil && from != to {
				moves = append(moves, [2]float64{from, to})
			}
		}
	}
	return moves
}

func (l *lab) hadTest(d compare.Definition) bool {
	return slices.ContainsFunc(l.edits, func(e change.TestEdit) bool { return d.IsAmong(e.Old) })
}

type lineShapes struct{ assertion, wayOut, value *regexp.Regexp }

var shapes = sync.OnceValue(func() lineShapes {
	return lineShapes{
		assertion: regexp.MustCompile(`(?i)assert|expect|should|require\.|\bif\b|\bt\.\w+\(`),
		wayOut:    regexp.MustCompile(`(?i)\b(?:return|catch|except|rescue|recover|suppress|skip\w*|continue|break)\b`),
		value:     regexp.MustCompile("-?\\b\\d[\\w.]*|\"(?:[^\"\\\\]|\\\\.)*\"|'(?:[^'\\\\]|\\\\.)*'|`[^`]*`"),
	}
})

// assertsTheSame reports whether a test has kept its lines, but for its inputs, and gained only
// more of the same or a set-up that uses something new in the source.
func (l *lab) assertsTheSame(old, now compare.Definition, subjects []string) bool {
	was, added := linesOf(old, subjects), linesOf(now, subjects)
	for _, line := range was {
		i := slices.Index(added, line)
		if i < 0 {
			return false
		}
		added = slices.Delete(added, i, i+1)
	}
	setUp := strings.Join(list.Where(added, func(line string) bool { return !slices.Contains(was, line) }), "\n")
	return setUp == "" || (!shapes().wayOut.MatchString(setUp) && !shapes().assertion.MatchString(setUp) && l.usesNewWord(old, now))
}

// usesNewWord reports whether a test has gained a word that the source has gained too, such as an option's name.
func (l *lab) usesNewWord(old, now compare.Definition) bool {
	for word := range compare.Words(now.Text) {
		isNewInSource := func(f project.File) bool {
			return compare.HasWord(project.TextOf(f.New), word) && !compare.HasWord(project.TextOf(f.Old), word)
		}
		if !old.Calls(word) && slices.ContainsFunc(l.Code(), isNewInSource) {
			return true
		}
	}
	return false
}

// linesOf returns a test's statements without its name and its inputs. Those are the arguments of
// its subjects and, in a statement that asserts nothing, any value.
func linesOf(d compare.Definition, subjects []string) (lines []string) {
	code := strings.Replace(d.Text, d.Name, "", 1)
	for _, name := range subjects {
		code = withoutArguments(code, name)
	}
	for line := range strings.Lines(strings.NewReplacer("{ ", "{\n", "; ", "\n").Replace(code)) {
		isMessage := strings.Contains(line, "t.Fatal") || strings.Contains(line, "t.Error")
		if isMessage || !shapes().assertion.MatchString(line) {
			line = shapes().value.ReplaceAllString(line, "0")
		}
		if line = strings.Join(strings.Fields(line), " "); len(compare.Words(line)) > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

// withoutArguments empties the brackets of each call to a function.
func withoutArguments(code, function string) string {
	var out strings.Builder
	for at := compare.IndexWord(code, function); at >= 0; at = compare.IndexWord(code, function) {
		out.WriteString(code[:at+len(function)])
		code = code[at+len(function):]
		for depth := 0; code != "" && (depth > 0 || code[0] == '('); code = code[1:] {
			depth += map[byte]int{'(': 1, ')': -1}[code[0]]
		}
	}
	return out.String() + code
}
