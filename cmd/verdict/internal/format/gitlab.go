package format

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
)

// gitlabIssues keeps a report to a few megabytes, well within an artifact's limit.
const gitlabIssues = 1000

// gitlab writes a Code Quality report.
func gitlab(out *screen.Screen, j *result.Judgement) error {
	issues, seen := []object{}, map[string]int{}
	for _, a := range placed(j, atMost(annotations(j), gitlabIssues)) {
		// GitLab shows one issue for each fingerprint, and follows it between
		// pipelines. So twins are numbered, and the line is left out.
		summary, _, _ := strings.Cut(a.Message, "\n")
		identity := fmt.Sprintf("%q %q %q", a.Code, a.File, summary)
		seen[identity]++
		issues = append(issues, object{
			"check_name":  a.Code,
			"description": flat(strings.ReplaceAll(a.text(), "\nTo fix: ", ". To fix: ")),
			"severity":    []string{levelError: "major", levelWarning: "minor", levelNotice: "info"}[a.level],
			"fingerprint": fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, identity, seen[identity]))),
			"location":    object{"path": a.File, "lines": object{"begin": a.Line}},
		})
	}
	return writeJSON(out, issues)
}
