package testlog

import (
	"strings"
	"unicode"

	"github.com/verdict/verdict/core/internal/read/document"
)

// Clean removes what CI systems and task runners put before each line of a
// decoded log. It refuses JSON or XML that nests too deep.
func Clean(text string) (string, error) {
	if tooDeep(text) {
		return "", document.ErrTooDeep
	}
	if common(text, cutTimestamp) {
		text = strip(text, cutTimestamp)
	}
	if common(text, cutJob) {
		text = strip(text, cutJob)
	}
	return text, nil
}

// A cutter splits a line into the job that printed it, if it says, and what the
// job printed. A line without the prefix comes back whole.
type cutter func(line string) (job, rest string)

// common reports whether a third of the lines, in samples from all over the
// text, have the prefix. A few such lines are only some test's output.
func common(text string, cut cutter) bool {
	const samples, size = 16, 4096
	with, all := 0, 0
	for at := 0; at < len(text); at += max(size, len(text)/samples) {
		for line := range strings.Lines(text[at:min(len(text), at+size)]) {
			if _, rest := cut(line); len(rest) < len(line) {
				with++
			}
			if line != "\n" {
				all++
			}
		}
	}
	return with > 0 && with*3 >= all
}

// strip removes the prefix, and puts each job's lines together, since jobs
// that run side by side interleave.
func strip(text string, cut cutter) string {
	var order []string
	next := map[string]int{} // first each job's size, then where its next line goes
	for line := range strings.Lines(text) {
		job, rest := cut(line)
		if _, ok := next[job]; !ok {
			order = append(order, job)
		}
		next[job] += len(strings.TrimSuffix(rest, "\n")) + 1
	}
	size := 0
	for _, job := range order {
		next[job], size = size, size+next[job]
	}
	out := make([]byte, size)
	for line := range strings.Lines(text) {
		job, rest := cut(line)
		end := next[job] + copy(out[next[job]:], strings.TrimSuffix(rest, "\n"))
		out[end], next[job] = '\n', end+1
	}
	return string(out)
}

// cutTimestamp knows GitHub Actions, "gh run view --log", GitLab, Azure, Jenkins, TeamCity and ts.
func cutTimestamp(line string) (job, rest string) {
	rest = line
	if name, after, ok := strings.Cut(line, "\t"); ok {
		if _, after, ok = strings.Cut(after, "\t"); ok && fits(after, "0000-00-00T") {
			job, rest = name, after
		}
	}
	rest, bracket := strings.CutPrefix(rest, "[")
	dated := fits(rest, "0000-00-00T") || fits(rest, "0000-00-00 ")
	if dated {
		rest = rest[len("0000-00-00T"):]
	}
	if !fits(rest, "00:00:00") {
		return "", line
	}
	rest = strings.TrimPrefix(strings.TrimLeft(rest, "0123456789:.,+-"), "Z")
	if bracket {
		rest = strings.TrimPrefix(strings.TrimPrefix(rest, "]"), ":")
	}
	switch {
	case fits(rest, " 00O ") || fits(rest, " 00E ") || fits(rest, " 00O+") || fits(rest, " 00E+"):
		return job, rest[len(" 00O "):]
	case !dated && !bracket && strings.HasPrefix(rest, "  "): // Jenkins
		return job, rest[2:]
	case rest == "" || rest[0] == '\n' || rest[0] == ' ':
		return job, strings.TrimPrefix(rest, " ")
	}
	return "", line
}

// cutJob knows Docker Compose ("web-1  | "), BuildKit ("#8 0.53 "), Turborepo
// ("web:test: "), pnpm ("packages/web test: ") and concurrently ("[web] ").
func cutJob(line string) (job, rest string) {
	job, rest, _ = strings.Cut(strings.TrimSuffix(line, "\n"), " ")
	if len(job) < 2 || len(job) > 200 {
		return "", line
	}
	second, after, _ := strings.Cut(rest, " ")
	switch stem := strings.TrimRight(job, "0123456789"); {
	case stem == "#" && second != "" && strings.Trim(second, "0123456789.") == "":
		return job, after
	case stem != job && (strings.HasSuffix(stem, "-") || strings.HasSuffix(stem, "_")):
		if rest, ok := strings.CutPrefix(strings.TrimLeft(rest, " "), "|"); ok {
			return job, strings.TrimPrefix(rest, " ")
		}
	case job[0] == '[' && job[len(job)-1] == ']' && isJobName(job[1:len(job)-1]):
		return job, rest
	case job[len(job)-1] == ':':
		if _, task, _ := strings.Cut(job, ":"); task != "" && task[0]-'a' < 26 {
			return job, rest
		}
	case strings.HasPrefix(second, "test") && strings.HasSuffix(second, ":"):
		return job, after
	}
	return "", line
}

// isJobName tells a job's name in brackets from what a runner itself puts there:
// a test's outcome, a log level, a symbol, a count such as "3/7", or a pytest worker.
func isJobName(name string) bool {
	switch strings.ToLower(name) {
	case "pass", "passed", "ok", "success", "fail", "failed", "failure", "skip", "skipped", "pending", "todo", "xfail", "xpass",
		"trace", "debug", "info", "warn", "warning", "error", "fatal":
		return false
	}
	isCount := strings.ContainsAny(name, "/%") && strings.Trim(name, "0123456789/%") == ""
	isSymbol := !strings.ContainsFunc(name, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	return !isCount && !isSymbol && !strings.HasPrefix(name, "gw")
}

// fits reports whether s starts like the pattern, in which 0 stands for any digit.
func fits(s, pattern string) bool {
	if len(s) < len(pattern) {
		return false
	}
	for i := range len(pattern) {
		if s[i] != pattern[i] && (pattern[i] != '0' || s[i]-'0' > 9) {
			return false
		}
	}
	return true
}
