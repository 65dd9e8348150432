package experiment

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// piece is one place in which the source has changed.
type piece struct {
	file *project.File
	project.Difference
}

func (p piece) place() string { return fmt.Sprintf("%s:%d", p.file.Path, p.Line) }

// traded finds, among tests that seem updated for new behaviour, those that gave up a case for another:
// their new version proves one piece of the change, and hides what a second piece broke.
// It takes back all the pieces that the new tests can do without. A test that then
// passes as it was written did not have to change. places says where those pieces are.
func (l *lab) traded(o *outcome, updated []result.Test) (traded []result.Test, places []string) {
	pieces := l.pieces()
	if len(updated) == 0 || len(pieces) < 2 || !l.testsDropACase() {
		return nil, nil
	}
	unneeded := l.unneeded(pieces)
	if len(unneeded) == 0 {
		return nil, nil
	}
	asWritten := l.run(stageOldTests, l.withSource(o.mix, l.withoutPieces(unneeded)), o.only)
	return list.Where(updated, asWritten.betterThan(o)), list.Map(unneeded, piece.place)
}

// unneeded takes back one piece after another, and lists those that the new tests can all do without.
func (l *lab) unneeded(pieces []piece) (found []piece) {
	only, _ := l.selectNew(false)
	control := l.run(stageControl, mix{}, only)
	// A test that cannot pass in the copy may be the one that needs a piece.
	if !control.Whole || len(l.noticers(control))+len(l.skippedByCopy(control)) > 0 {
		return nil
	}
	left := timeForParts(usualOf(l.Subject).Time)
	for _, p := range pieces {
		without := l.run(stageOldTests, l.withoutPieces(append(found, p)), only)
		if without.passesAllOf(control) {
			found = append(found, p)
		}
		if left -= without.trial.Took; left <= 0 {
			break
		}
	}
	return found
}

// passesAllOf reports whether a trial did as well as one of the same tests.
func (o *outcome) passesAllOf(other *outcome) bool {
	return o.Whole && o.Failed <= other.Failed && o.Suite.Passed >= other.Suite.Passed
}

// pieces leaves out the edits to comments and to tests, and the files that came or went.
func (l *lab) pieces() (all []piece) {
	for _, f := range l.Code() {
		if f.Old == nil || f.New == nil || f.CommentsAreTests {
			continue
		}
		for _, d := range project.Differences(f.Old, f.New) {
			if compare.Code(f.Old, d.Old, compare.TestSpans(f.Old)) != compare.Code(f.New, d.New, compare.TestSpans(f.New)) {
				all = append(all, piece{&f, d})
			}
		}
	}
	return all
}

// withoutPieces is the round's tree with some pieces taken back.
func (l *lab) withoutPieces(pieces []piece) mix {
	parts := map[*project.File][]replacement{}
	for _, p := range pieces {
		parts[p.file] = append(parts[p.file], replacement{p.New, p.Was})
	}
	m := mix{}
	for file, replacements := range parts {
		m[file.Path] = l.rewrite(file, file.New, file.Old, replacements)
	}
	return m
}

// withSource returns a mix of old tests with other versions of some source. A file that holds both keeps its old tests.
func (l *lab) withSource(oldTests, source mix) mix {
	m := maps.Clone(oldTests)
	maps.Copy(m, source)
	for _, f := range l.Code() {
		if v, differs := source[f.Path]; differs && f.InTests {
			mixed, err := l.Layout.Mixer(f.Path).Mix(l.ctx, &sdk.MixRequest{Path: f.Path, Source: v.Text, Tests: f.Old.Text})
			l.failOn(err)
			m[f.Path] = l.rewrite(&f, &sdk.Version{Text: mixed}, f.Old, nil)
		}
	}
	return m
}

// testsDropACase reports whether the tests have given up some words, and the source none of those. A name that has
// left both was renamed or replaced, and no test has to show that it is gone.
func (l *lab) testsDropACase() bool {
	var was, now strings.Builder
	for _, e := range l.edits {
		was.WriteString(testCode(e, e.File.Old, e.Old))
		now.WriteString(testCode(e, e.File.New, e.New))
	}
	lost := wordsLost(was.String(), now.String())
	isLostName := func(word string) bool {
		return slices.Contains(lost, word) && isName(word)
	}
	return len(lost) > 0 && !slices.ContainsFunc(l.Code(), func(f project.File) bool {
		return slices.ContainsFunc(wordsLost(compare.SourceCode(f.Old), compare.SourceCode(f.New)), isLostName)
	})
}

// isName tells a name from a number, and from the constants and keywords that tests and source share.
func isName(word string) bool {
	common := []string{"none", "nil", "null", "undefined", "true", "false", "if", "else", "for", "in", "is", "not", "and", "or", "return", "assert", "self", "err"}
	return strings.ContainsFunc(word, unicode.IsLetter) && !slices.Contains(common, strings.ToLower(word))
}

// testCode is the tests' half of a version, without their titles.
func testCode(e change.TestEdit, v *sdk.Version, tests []compare.Definition) string {
	code := project.TextOf(v)
	if e.File.InSource {
		code = strings.Join(list.Map(tests, func(d compare.Definition) string { return d.Text }), "\n")
	}
	for _, d := range slices.Concat(e.Stale, e.Fresh) {
		code = compare.ReplaceWord(code, d.Name, "")
	}
	return code + "\n"
}

// wordsLost lists the words that one text has more often than a later one.
func wordsLost(was, now string) (lost []string) {
	kept := compare.Words(now)
	for word, n := range compare.Words(was) {
		if kept[word] < n {
			lost = append(lost, word)
		}
	}
	return lost
}
