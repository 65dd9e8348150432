package linting

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/sdk"
)

var (
	assignment = scan.Regexp(`(?s)^\s*(?:(?:export|override)\s+)*([\w.-]+)\s*([:?+]*)=(.*)`)
	reference  = scan.Regexp(`\$\$|\$[({]([\w.-]+)[)}]|\$\(call ([\w.-]+)[^()]*\)`)
	// makeWord keeps a call of a function whole, with one more inside it.
	makeWord = scan.Regexp(`(?:\$\((?:[^()]|\([^()]*\))*\)|\S)+`)
)

// rules is what can be read of a makefile without running it.
type rules struct {
	needs, recipes map[string][]string
	variables      map[string]string
	includes       []string
	first          string // the default target
}

// makefile rewrites every recipe, and has make ignore errors in those that it finds elsewhere. So make itself
// finds the steps. The rules are read only for the scripts that the calls' targets run.
func makefile(file sdk.File, calls string) *sdk.Script {
	const several = 2 // only make knows how many
	s := &sdk.Script{InOwnFolder: slices.Contains([]string{"Makefile", "makefile", "GNUmakefile"}, path.Base(file.Path)), Steps: several}
	for _, line := range joinedLines(file.Text) {
		code := strings.TrimLeft(line, "\t @-+")
		if marks := strings.TrimSuffix(line, code); strings.HasPrefix(line, "\t") && !strings.Contains(marks, "-") {
			unstopped, _ := unstop(code, asShell(code), "$$?")
			line = marks + unstopped
		}
		s.Unstopped += line
	}
	s.Unstopped += "\n.IGNORE:\n"

	r := readRules(file.Text)
	targets, recipes := r.reach(goals(calls, r.first))
	for _, line := range recipes {
		code := r.shellCode(line)
		s.Code += code + "\n"
		if r.hidesChain(line) || hidesSteps(code) {
			s.Steps = unknownSteps
		}
	}
	// A target that make computes may be any of the others.
	isComputed := func(target string) bool { return strings.Contains(target, "$") }
	isUnknown := func(target string) bool { return isComputed(target) && r.recipes[target] == nil }
	if slices.ContainsFunc(targets, isUnknown) && r.runsScriptsBeyond(recipes) {
		s.Steps = unknownSteps
	}
	// As a call of make, this leads to the included files, and tells each of them which targets are needed.
	s.Code += "make -f /dev/null"
	for _, include := range r.includes {
		s.Code += " -f " + command.Quote(include)
	}
	for _, target := range slices.DeleteFunc(targets, isComputed) {
		s.Code += " " + command.Quote(target)
	}
	return s
}

// asShell masks, byte for byte, what a shell would not parse in a recipe.
func asShell(recipe string) string {
	return strings.NewReplacer("$$", "_$", "$<", "__").Replace(recipe)
}

func readRules(text string) *rules {
	r := &rules{needs: map[string][]string{}, recipes: map[string][]string{}, variables: map[string]string{"MAKE": "make", "CURDIR": "."}}
	var targets []string
	defining := ""
	for _, line := range joinedLines(text) {
		plain, _, _ := strings.Cut(strings.ReplaceAll(line, "\\\n", " "), "#")
		words := append(strings.Fields(plain), "", "")
		switch set := assignment().FindStringSubmatch(plain); {
		case words[0] == "define", words[0] == "endef":
			defining = words[1]
		case defining != "":
			r.variables[defining] += strings.TrimLeft(line, "\t @-+")
		case strings.HasPrefix(line, "\t"):
			for _, target := range targets {
				r.recipes[target] = append(r.recipes[target], strings.TrimSpace(strings.TrimLeft(line, "\t @-+")))
			}
		case set != nil && set[2] == "+":
			r.variables[set[1]] += " " + strings.TrimSpace(set[3])
		case set != nil:
			r.variables[set[1]] = strings.TrimSpace(set[3])
		case slices.Contains([]string{"include", "-include", "sinclude"}, words[0]):
			r.include(strings.Join(words[1:], " "))
		case strings.Contains(plain, ":"):
			targets = r.addRule(plain)
		}
	}
	return r
}

func (r *rules) addRule(line string) (targets []string) {
	line, recipe, hasRecipe := strings.Cut(line, ";")
	head, needs, _ := strings.Cut(line, ":")
	if setsVariable := assignment().MatchString(needs); setsVariable {
		return nil
	}
	targets = makeWord().FindAllString(r.expand(head), -1)
	for _, target := range targets {
		r.needs[target] = append(r.needs[target], makeWord().FindAllString(r.expand(strings.TrimLeft(needs, ":")), -1)...)
		if hasRecipe {
			r.recipes[target] = append(r.recipes[target], strings.TrimSpace(strings.TrimLeft(recipe, "\t @-+")))
		}
		if r.first == "" && target[0] != '.' {
			r.first = target
		}
	}
	return targets
}

// include notes files as globs. A folder that make computes can be any.
func (r *rules) include(names string) {
	for _, name := range makeWord().FindAllString(r.expand(names), -1) {
		if globs, isWildcard := strings.CutPrefix(name, "$(wildcard "); isWildcard {
			r.include(strings.TrimSuffix(globs, ")"))
		} else if !strings.Contains(name, "$") {
			r.includes = append(r.includes, name)
		} else if rest := name[strings.LastIndexAny(name, ")}")+1:]; rest != "" {
			r.includes = append(r.includes, path.Join("**", rest))
		}
	}
}

// expand puts in the values of the file's own variables. Its bounds end one that refers to itself.
func (r *rules) expand(text string) string {
	const deepest, longest = 5, 1 << 16
	for range deepest {
		room := longest - len(text)
		text = reference().ReplaceAllStringFunc(text, func(written string) string {
			m := reference().FindStringSubmatch(written)
			value, isKnown := r.variables[m[1]+m[2]]
			if room -= len(value); !isKnown || room < 0 {
				return written
			}
			return value
		})
	}
	return text
}

func (r *rules) shellCode(recipe string) string {
	return strings.ReplaceAll(strings.TrimLeft(r.expand(recipe), "@-+"), "$$", "$")
}

// reach returns the goals with all that they need, and their recipes. The order does not vary with that of the calls.
func (r *rules) reach(queue []string) (targets, recipes []string) {
	names := slices.Sorted(maps.Keys(r.needs))
	for ; len(queue) > 0; queue = queue[1:] {
		if slices.Contains(targets, queue[0]) {
			continue
		}
		targets = append(targets, queue[0])
		for _, name := range names {
			before, after, isPattern := strings.Cut(name, "%")
			fitsPattern := isPattern && strings.HasPrefix(queue[0], before) && strings.HasSuffix(queue[0], after)
			if name != queue[0] && (!fitsPattern || r.recipes[queue[0]] != nil) {
				continue
			}
			recipes, queue = append(recipes, r.recipes[name]...), append(queue, r.needs[name]...)
			for _, line := range r.recipes[name] {
				queue = append(queue, goals(r.shellCode(line), "")...)
			}
		}
	}
	return slices.Sorted(slices.Values(targets)), slices.Compact(slices.Sorted(slices.Values(recipes)))
}

// hidesChain reports whether a recipe has an && that the rewriting misses, as it is in a variable or in make's own syntax.
func (r *rules) hidesChain(recipe string) bool {
	_, steps := unstop(recipe, asShell(recipe), "$$?")
	rewritten := strings.Count(recipe, "&&")
	if steps == 0 || strings.Contains(recipe, "$(foreach") {
		rewritten = 0
	}
	return strings.Count(r.expand(recipe), "&&") > rewritten
}

func (r *rules) runsScriptsBeyond(reached []string) bool {
	for _, line := range slices.Concat(slices.Collect(maps.Values(r.recipes))...) {
		code := r.shellCode(line)
		runsFile := slices.ContainsFunc(command.Parse(code), func(step command.Step) bool { return command.Scripts(step.Words) != nil })
		mayHideSteps := runsFile || taskWords(code) != nil || r.hidesChain(line) || hidesSteps(code)
		if mayHideSteps && !slices.Contains(reached, line) {
			return true
		}
	}
	return false
}

// isMakefile goes by a file's name, or by the calls that give it to make.
func isMakefile(file, calls string) bool {
	isNamed := func(glob string) bool { return layout.Matches(path.Base(glob), path.Base(file)) }
	for line := range strings.Lines(calls) {
		for _, step := range command.Parse(line) {
			if command.Find(step.Words, "make", "gmake") >= 0 && slices.ContainsFunc(command.Scripts(step.Words), isNamed) {
				return true
			}
		}
	}
	return path.Ext(file) == ".mk" || strings.HasSuffix(strings.ToLower(file), "makefile")
}

// joinedLines keeps a line that ends in a backslash with the next.
func joinedLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if last := len(lines) - 1; last >= 0 && strings.HasSuffix(lines[last], "\\\n") {
			lines[last] += line
		} else {
			lines = append(lines, line)
		}
	}
	return lines
}

// goals lists the targets that shell code asks make for. Asked for none, make takes the first.
func goals(code, first string) (targets []string) {
	for _, words := range roughSteps(code) {
		at := slices.IndexFunc(words, func(word string) bool { return command.Name(word) == "make" || command.Name(word) == "gmake" })
		if at < 0 {
			continue
		}
		_, named := command.Split(words[at+1:], "-C", "-f", "--file", "--directory")
		if named = slices.DeleteFunc(named, func(word string) bool { return strings.Contains(word, "=") }); len(named) == 0 {
			named = []string{first}
		}
		targets = append(targets, named...)
	}
	return targets
}
