package read

import (
	"testing"
	"time"
)

func TestResetTime(t *testing.T) {
	berlin := time.FixedZone("CET", 3600)
	now := time.Date(2027, 3, 9, 14, 0, 0, 0, berlin)
	for name, c := range map[string]struct {
		message string
		want    time.Time
	}{
		"a time stamp":  {"Claude AI usage limit reached|1798761600", time.Unix(1798761600, 0)},
		"later today":   {"You've hit your usage limit. Upgrade, or try again at 5:23 PM.", time.Date(2027, 3, 9, 17, 23, 0, 0, berlin)},
		"another day":   {"Try again at Mar 22nd, 2027 12:05 AM.", time.Date(2027, 3, 22, 0, 5, 0, 0, berlin)},
		"no such time":  {"Try again at 25:61 PM.", time.Time{}},
		"no time given": {"Try again later.", time.Time{}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := resetTime(c.message, now); !got.Equal(c.want) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
