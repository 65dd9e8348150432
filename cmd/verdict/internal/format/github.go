package format

import (
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
)

// githubPerLevel is how many annotations of each level GitHub shows for a step.
// It drops the rest without a word.
const githubPerLevel = 10

// github writes workflow commands, which GitHub Actions shows as annotations.
func github(out *screen.Screen, j *result.Judgement) error {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	all := annotations(j)
	for weight, command := range []string{levelError: "error", levelWarning: "warning", levelNotice: "notice"} {
		ofLevel := slices.DeleteFunc(slices.Clone(all), func(a annotation) bool { return a.level != level(weight) })
		for _, a := range atMost(ofLevel, githubPerLevel) {
			where := ""
			if a.File != "" {
				where = fmt.Sprintf("file=%s,line=%d,", screen.Safe(property.Replace(a.File)), max(a.Line, 1))
			}
			title := screen.Safe(property.Replace(fitWidth("verdict "+a.Code, 200)))
			if _, err := fmt.Fprintf(out, "::%s %stitle=%s::%s\n", command, where, title, message.Replace(a.text())); err != nil {
				return err
			}
		}
	}
	out.Printf("%s  %s\n", Decision(j.Decision), flat(circumstances(j)))
	return nil
}
