package node

import (
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
)

var managers = []string{"npm", "pnpm", "yarn", "bun"}

// scriptCall is a command such as "npm run unit -- --bail".
type scriptCall struct {
	prefix        []string // what comes before the manager, and only sets variables
	manager, name string
	args          []string
}

// scriptCall recognises a call of one of this package's own scripts.
func (p *planner) scriptCall(words []string) (scriptCall, bool) {
	at := slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") && word != "env" && word != "cross-env" })
	if at < 0 || !slices.Contains(managers, command.Name(words[at])) {
		return scriptCall{}, false
	}
	call := scriptCall{prefix: words[:at], manager: command.Name(words[at])}
	own, passed := command.Cut(words[at+1:], "--")
	own = command.Without(own, "-s", "--silent", "--if-present")
	if len(own) > 1 && (own[0] == "run" || own[0] == "run-script") {
		own = own[1:]
	} else if len(own) == 0 || !isShorthand(call.manager, own[0]) {
		return call, false
	}
	if call.name = own[0]; call.name == "t" {
		call.name = "test"
	}
	call.args = slices.Concat(own[1:], passed[min(1, len(passed)):])
	// npm keeps the flags before "--" for itself, and they may lead to another package.
	elsewhere := call.manager == "npm" && slices.ContainsFunc(own[1:], func(word string) bool { return strings.HasPrefix(word, "-") })
	return call, p.manifest.Scripts[call.name] != "" && !elsewhere && !command.Has(own, "-r", "--recursive", "--filter")
}

// isShorthand reports whether "MANAGER word" runs the script of that name.
func isShorthand(manager, word string) bool {
	if manager == "npm" {
		return word == "test" || word == "t"
	}
	if manager == "bun" && (word == "test" || word == "build") { // its own runner and bundler
		return false
	}
	return !slices.Contains([]string{"install", "audit", "exec", "pack", "publish"}, word)
}

func (p *planner) lineOf(call scriptCall) string {
	return strings.TrimSpace(p.manifest.Scripts[call.name] + " " + spell(call.args...))
}

// script returns a shell line that does what the call does, with its pre and post scripts.
func (p *planner) script(call scriptCall) string {
	var lines []string
	for _, part := range p.withHooks(call) {
		p.calling = append(p.calling, part.name)
		lines = append(lines, "( "+p.rewrite(p.lineOf(part))+"\n)")
		p.calling = p.calling[:len(p.calling)-1]
	}
	return strings.Join(lines, " && ")
}

// rewrite replaces a line's steps, and keeps what joins them.
func (p *planner) rewrite(line string) string {
	steps := command.Parse(line)
	chained := isChain(line, steps)
	var out strings.Builder
	done := 0
	for _, step := range steps {
		if step.Start < done { // within a here-document
			continue
		}
		out.WriteString(line[done:step.Start])
		out.WriteString(p.step(step, chained))
		done = step.End
	}
	return out.String() + line[done:]
}

// isChain reports whether only && joins the steps, so that any failure fails the line.
func isChain(line string, steps []command.Step) bool {
	for i, step := range steps {
		joined := i == 0 || (steps[i-1].End <= step.Start && strings.TrimSpace(line[steps[i-1].End:step.Start]) == "&&")
		if !joined {
			return false
		}
	}
	return len(steps) > 0 && steps[0].Start == 0 && steps[len(steps)-1].End == len(line)
}

func (p *planner) step(step command.Step, chained bool) string {
	const deepest, mostSteps = 10, 200
	if p.Scratch != "" && !p.Coverage {
		step.Words = withoutCoverageTool(step.Words)
	}
	written := step.Spell(step.Words)
	call, isCall := p.scriptCall(step.Words)
	if chained && (isCheck(step.Words) || (isCall && isCheckScript(call.name))) {
		return p.check(written)
	}
	if p.Scratch != "" && isInstall(step.Words) {
		return "true" // the copy has its dependencies already
	}
	followed := len(p.calling) < deepest && p.others < mostSteps && !slices.Contains(p.calling, call.name)
	if isCall && followed && step.Dir == "" && chained {
		if variables := command.Without(call.prefix, "env", "cross-env"); len(variables) > 0 {
			return "( export " + step.Spell(variables) + "; " + p.script(call) + " )"
		}
		return "( " + p.script(call) + " )"
	}
	p.others++
	p.addLoads(step)
	if words, ok := p.runner(step); ok && !step.Piped && !slices.Equal(words, step.Words) {
		p.edits++
		return step.Spell(words)
	}
	return written
}

// check leaves a lint step out of an experiment. In a real run its failure is
// noted for the end, so that the tests still run.
func (p *planner) check(written string) string {
	p.checks++
	if p.Scratch != "" {
		return "true"
	}
	return "{ " + written + " || echo " + spell("the step `"+written+"` failed") + " >>" + p.failedSteps() + "; }"
}

// addLoads leaves out the programs of a build script, which may be the work itself.
func (p *planner) addLoads(step command.Step) {
	p.plan.Loads = append(p.plan.Loads, loadedBy(step)...)
	if len(p.calling) > 1 && !strings.Contains(p.calling[len(p.calling)-1], "test") {
		return
	}
	for _, script := range command.Scripts(step.Words) {
		if !layout.IsTestProgram(script) && !strings.Contains(script, "node_modules/") {
			p.plan.Loads = append(p.plan.Loads, layout.Literal(path.Join(step.Dir, script)))
		}
	}
}

func isInstall(words []string) bool {
	_, operands := command.Split(words)
	return len(operands) == 2 && slices.Contains(managers, operands[0]) && command.Has(operands[1:], "ci", "install", "i")
}

func isCheckScript(name string) bool {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == ':' || r == '-' })
	return command.Has(parts, "lint", "eslint", "audit", "prettier", "typecheck")
}

// isCheck recognises a step that judges the code without building or testing it.
func isCheck(words []string) bool {
	linters := []string{
		"eslint", "standard", "semistandard", "xo", "prettier", "biome", "oxlint", "jshint", "tslint", "stylelint",
		"markdownlint", "tsd", "attw", "publint", "knip", "aud", "audit", "codecov", "coveralls", "check-coverage",
	}
	switch {
	case command.Find(words, linters...) >= 0:
		return true
	case command.Find(words, "tsc", "vue-tsc") >= 0:
		return command.Has(words, "--noEmit")
	case command.Find(words, "nyc", "c8") >= 0:
		return command.Find(words, "report") >= 0
	}
	return command.Find(words, "npx") >= 0 && slices.Contains(words, "audit")
}

// withoutCoverageTool takes c8 or nyc from before a program, unless it also loads something.
func withoutCoverageTool(words []string) []string {
	at := command.Find(words, "nyc", "c8")
	if at < 0 {
		return words
	}
	programs := slices.Concat(managers, []string{"node", "tsx", "jest", "vitest", "mocha", "_mocha", "tape", "ava", "uvu"})
	n := slices.IndexFunc(words[at:], func(word string) bool { return slices.Contains(programs, command.Name(word)) })
	if n < 0 || command.Has(words[at:at+n], "--require", "-i") {
		return words
	}
	return slices.Concat(words[:at], words[at+n:])
}

// skipsHooks holds a shell condition for each package manager that may leave out a script's pre and post scripts.
// Only the manager knows: it depends on its version, and on settings that may be anywhere.
var skipsHooks = map[string]string{
	"npm":  `npm --prefix "$(npm prefix)" config get ignore-scripts | grep -qx true`,
	"pnpm": `echo "$(pnpm config get enable-pre-post-scripts) $(pnpm --version)" | grep -Eq '^(false |undefined [78]\.)'`,
	"yarn": `yarn --version | grep -qv '^[01]\.'`,
}

// withHooks returns the scripts that a call runs, in order.
func (p *planner) withHooks(call scriptCall) []scriptCall {
	all := slices.DeleteFunc([]scriptCall{{name: "pre" + call.name}, call, {name: "post" + call.name}}, func(c scriptCall) bool {
		return p.manifest.Scripts[c.name] == ""
	})
	if len(all) == 1 || slices.Contains(strings.Fields(p.Answer), call.manager) {
		return []scriptCall{call}
	}
	if skipsHooks[call.manager] != "" {
		p.hooked = append(p.hooked, call.manager)
	}
	return all
}

// hooksQuestion prints those of the managers that run no pre or post script here.
func hooksQuestion(managers []string) []string {
	if len(managers) == 0 {
		return nil
	}
	var lines []string
	for _, manager := range layout.Set(managers) {
		lines = append(lines, "if "+skipsHooks[manager]+"; then echo "+manager+"; fi")
	}
	return []string{"sh", "-c", strings.Join(lines, "\n")}
}
