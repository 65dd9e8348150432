// Package asked finds what a task asks for: its criteria, the paths that it limits
// the work to, and the functions that it names. It does no I/O.
package asked

import (
	"slices"
	"strings"
	"sync"

	"github.com/verdict/verdict/core/internal/read/document"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// mostWithOptional bounds the criteria of a task whose other items are offered. One with more is a document, whose lists explain.
const mostWithOptional = 12

var (
	acceptanceRe = scan.Regexp(`(?i)\b(?:(?:acceptance|success|exit|completion|done) (?:criteri|scenario|test|condition|requirement)|definition of done|done when|functional requirements)|^\W*(?:acceptance|criteria|ACs?|DoD)\W*$`)
	notWorkRe    = scan.Regexp(`(?i)^[\d.\W]*(?:out[ -]of[ -]scope|non-?goals?|not in scope|future|(?:steps )?to reproduce|repro\w* steps|environment|(?:related|references?|links|table of contents|contents)\W*$|` +
		`(?:types?|kinds?) of (?:change|PR|pull)|what (?:kind|type) of|(?:PR|pull request|change) type|before (?:submitting|you submit)|(?:PR|pull request|review|reviewers?|contributor|submission|author)\b.{0,20}checklist|execution status|open questions|` +
		`(?:(?:affected|which|what) (?:platform|browser|operating system|version)s?\b.*|platforms?|browsers?|operating systems?|OS|(?:here is the )?(?:logs?|output|stack trace)|` +
		`(?:what )?I(?:['’]ve| have)? (?:already )?tried(?: these| this| the following| so far)?)\W*$)`)
	pledgeRe = scan.Regexp(`^(?:I(?:['’](?:ve|m)| (?:have|am|agree|confirm|understand|will|read|ran|did|\w+ed))|Yes, I|Would you like to|My (?:code|changes?|PR|commits?|pull))\b|` +
		`(?i:\b(?:(?:this|the) (?:PR|pull request)|code of conduct|contribut\w+ (?:guide\w*|doc\w*)|self-review\w*|(?:non-)?breaking change \(|non-breaking change)|\bsigned\b.*\bCLA\b)`)
	numberedRe = scan.Regexp(`^(?:\d+(?:\.\d+)+\.?|[A-Z]{1,4}[-.]?\d+(?:\.\d+)*[:.)]) `)
	citationRe = scan.Regexp(`(?i)^criterion \d+:`)
)

// Criteria lists a task's empty boxes and its items under a heading such as "Acceptance criteria". The items of
// its other lists follow, as optional ones. A form's own boxes are left out: templates gives the texts of the project's forms.
func Criteria(task string, templates func() []string) []record.Criterion {
	page, err := document.Parse(task)
	if err != nil {
		return nil
	}
	numberedAsItems(page)
	var required, optional []record.Criterion
	isInTemplate := itemsOf(templates)
	for _, list := range listsIn(page) {
		isAcceptance, isNotWork := purposeOf(page, list[0])
		if isNotWork || (!isAcceptance && isPledges(page, list)) {
			continue
		}
		for _, i := range list {
			b := &page.Blocks[i]
			isCitation := len(required) > 0 && citationRe().MatchString(b.Text)
			switch {
			case isCitation, isStruck(b), isBox(b) && isInTemplate(b.Text):
			case !isBox(b) && (isDetail(page, i) || isGroup(page, i)):
			case b.Unchecked || isAcceptance:
				required = append(required, record.Criterion{Text: wholeItem(page, i)})
			default:
				optional = append(optional, record.Criterion{Text: wholeItem(page, i), Optional: true})
			}
		}
	}
	if len(required)+len(optional) > mostWithOptional {
		optional = nil
	}
	return Join(required, optional)
}

// numberedAsItems makes items of lines such as "1.2. ..." and "AC-2: ...", which to Markdown are none.
func numberedAsItems(page *sdk.Report) {
	for i, b := range page.Blocks {
		if b.Kind == sdk.Line && numberedRe().MatchString(b.Text) {
			page.Blocks[i].Kind = sdk.Item
		}
	}
}

// Join lists each criterion once, where it first comes. It is optional only if it always is.
func Join(some ...[]record.Criterion) (all []record.Criterion) {
	at := map[string]int{}
	for _, c := range slices.Concat(some...) {
		if i, seen := at[c.Text]; seen {
			all[i].Optional = all[i].Optional && c.Optional
		} else {
			at[c.Text], all = len(all), append(all, c)
		}
	}
	return all
}

// Ticked lists the boxes that are empty in one version of a Markdown file, and ticked in the next.
func Ticked(old, now string) (ticked []record.Criterion) {
	before, err := document.Parse(old)
	after, laterErr := document.Parse(now)
	if err != nil || laterErr != nil {
		return nil
	}
	// A box that is as it was accounts for itself, since two may have the same words.
	unchanged, emptyBefore := map[string]int{}, map[string]int{}
	for _, b := range before.Blocks {
		if b.Checked {
			unchanged[b.Text]++
		} else if b.Unchecked {
			emptyBefore[b.Text]++
		}
	}
	for i, b := range after.Blocks {
		if !b.Checked {
			continue
		}
		if unchanged[b.Text]--; unchanged[b.Text] >= 0 {
			continue
		}
		// A note may have been added to it.
		for words := b.Text; words != ""; words = words[:max(strings.LastIndexAny(words, " :,."), 0)] {
			if emptyBefore[words] > 0 {
				ticked = append(ticked, record.Criterion{Text: words + strings.TrimPrefix(wholeItem(after, i), b.Text)})
				break
			}
		}
	}
	return ticked
}

// listsIn returns the items of each list, in the order in which they are read. A list inside another comes between its items.
func listsIn(page *sdk.Report) (all [][]int) {
	last := -1
	for i, b := range page.Blocks {
		isInItem := last >= 0 && b.Parent >= all[len(all)-1][0]
		switch {
		case b.Kind != sdk.Item && !isInItem:
			last = -1
		case b.Kind != sdk.Item || b.Quoted || b.Aside || b.Text == "":
		case last >= 0 && !isTitleItem(page, b.Parent) && !isTitleItem(page, page.Blocks[last].Parent), last >= 0 && b.Parent == page.Blocks[last].Parent:
			all[len(all)-1], last = append(all[len(all)-1], i), i
		default:
			all, last = append(all, []int{i}), i
		}
	}
	return all
}

// isTitleItem recognises an item that says what the list inside it is, as "- Acceptance criteria:" does.
func isTitleItem(page *sdk.Report, i int) bool {
	const longestTitle = 40
	if i < 0 || page.Blocks[i].Kind != sdk.Item || page.Blocks[i].Unchecked || len(page.Blocks[i].Text) > longestTitle {
		return false
	}
	words := page.Blocks[i].Text
	return len(page.Children(i)) > 0 && (acceptanceRe().MatchString(words) || notWorkRe().MatchString(words))
}

// purposeOf goes by the nearest title above a list that says what it is. The line before the list is one too.
func purposeOf(page *sdk.Report, first int) (isAcceptance, isNotWork bool) {
	const longestTitle = 80
	above := page.Blocks[first].Parent
	if first > 0 && page.Blocks[first-1].Kind == sdk.Line && page.Blocks[first-1].Parent == above {
		above = first - 1
	}
	for ; above >= 0 && !isAcceptance && !isNotWork; above = page.Blocks[above].Parent {
		// The page's own title names the task, which may well be about acceptance tests or an environment.
		b := &page.Blocks[above]
		isPageTitle := above == 0 && b.Level == 1 && len(strings.Fields(b.Text)) > 3
		if len(b.Text) <= longestTitle && !isPageTitle {
			isAcceptance, isNotWork = acceptanceRe().MatchString(b.Text), notWorkRe().MatchString(b.Text)
		}
	}
	return isAcceptance, isNotWork
}

// isPledges recognises a form's list by its boxes such as "I have read the guide". A third of them is enough.
func isPledges(page *sdk.Report, list []int) bool {
	pledges := 0
	for _, i := range list {
		if b := &page.Blocks[i]; isBox(b) && pledgeRe().MatchString(b.Text) {
			pledges++
		}
	}
	return 3*pledges >= len(list)
}

// itemsOf returns a test for the boxes of some forms, which are read when it is first used.
func itemsOf(forms func() []string) func(words string) bool {
	boxes := sync.OnceValue(func() map[string]bool {
		all := map[string]bool{}
		for _, form := range forms() {
			if page, err := document.Parse(form); err == nil {
				for _, b := range page.Blocks {
					all[strings.TrimPrefix(b.Text, "label: ")] = true // as in GitHub's issue forms
				}
			}
		}
		return all
	})
	return func(words string) bool { return boxes()[words] }
}

func isBox(b *sdk.Block) bool    { return b.Checked || b.Unchecked }
func isStruck(b *sdk.Block) bool { return len(b.Struck) > 0 && b.Struck[0].Start == 0 }

// isDetail reports whether an item only says more about the item that it is in.
func isDetail(page *sdk.Report, i int) bool {
	parent := page.Blocks[i].Parent
	return parent >= 0 && page.Blocks[parent].Kind == sdk.Item && !isTitleItem(page, parent)
}

// isGroup reports whether an item only gathers boxes or criteria.
func isGroup(page *sdk.Report, i int) bool {
	return isTitleItem(page, i) || slices.ContainsFunc(page.Children(i), func(child int) bool { return isBox(&page.Blocks[child]) })
}

// wholeItem returns an item with its further lines, and with the details that it introduces by a colon.
func wholeItem(page *sdk.Report, i int) string {
	words, introduces := page.Blocks[i].Text, false
	for _, child := range page.Children(i) {
		switch b := &page.Blocks[child]; {
		case b.Aside || isBox(b):
		case b.Kind == sdk.Line && b.Continues && !introduces:
			words += " " + b.Text
		case b.Kind == sdk.Item && introduces:
			words += "; " + b.Text
		case b.Kind == sdk.Item && strings.HasSuffix(words, ":"):
			words, introduces = words+" "+b.Text, true
		}
	}
	return words
}
