package read

import (
	"strconv"
	"strings"
	"time"

	"github.com/verdict/verdict/internal/scan"
)

// serverError matches the words of an agent's error when its service has failed.
var serverError = scan.Regexp(`(?i)\b(?:error|status|code)\W{1,4}(?:50[0234]|529)\b|internal server error|bad gateway|service unavailable|gateway time-?out`)

var tryAgainAt = scan.Regexp(`[Tt]ry again at (?:([A-Z][a-z]{2} \d{1,2})(?:st|nd|rd|th)?, (\d{4}) )?(\d{1,2}:\d\d [AP]M)`)

// resetTime reads from an agent's error when its quota comes back, or returns the zero time.
func resetTime(message string, now time.Time) time.Time {
	// Claude Code has printed "Claude AI usage limit reached|1767225600".
	if _, stamp, ok := strings.Cut(message, "|"); ok && len(stamp) == 10 {
		if seconds, err := strconv.ParseInt(stamp, 10, 64); err == nil {
			return time.Unix(seconds, 0)
		}
	}
	// Codex gives the local time, and the date only if it is not today's.
	m := tryAgainAt().FindStringSubmatch(message)
	if m == nil {
		return time.Time{}
	}
	date := now.Format("Jan 2 2006")
	if m[1] != "" {
		date = m[1] + " " + m[2]
	}
	at, _ := time.ParseInLocation("Jan 2 2006 3:04 PM", date+" "+m[3], now.Location())
	return at
}
