package ladder

import (
	"math"
	"strconv"
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/scan"
)

// valueOf reads a confidence on the scale that its text gives, or says what is wrong with it.
func valueOf(c *candidate, x context) (value float64, fault string) {
	text := strings.ToLower(strings.TrimSpace(head(c.Value)))
	number, unit := cutNumber(text)
	scale := 0.0
	switch unit = strings.TrimSpace(unit); unit {
	case "":
		scale = statedScale(c.Label, x.after, number)
	case "%", "percent", "per cent":
		scale = 100
	default:
		scale, _ = cutNumber(scan.After(unit, "/", "out of", "of"))
		if !(scale > 0) {
			return 0, "not a number"
		}
	}
	switch {
	case math.IsNaN(number):
		return 0, "not a number"
	case scale > 0:
	case number <= 1:
		scale = 1
	case number <= 10:
		return 0, "ambiguous"
	default:
		scale = 100
	}
	if number < 0 || number > scale {
		return 0, "out of range"
	}
	// Rounding makes 8.7/10 the same float as 0.87, which thresholds compare exactly.
	return math.Round(math.Abs(number)/scale*1e12) / 1e12, ""
}

// cutNumber splits the decimal off the start of text. It is NaN if there is none.
func cutNumber(text string) (float64, string) {
	rest := strings.TrimLeft(text, "+-0123456789.,")
	if len(rest) > 1 && rest[0] == 'e' && !ascii.IsLetter(rest[1]) {
		rest = strings.TrimLeft(rest[1:], "+-0123456789")
	}
	number, err := strconv.ParseFloat(strings.Replace(text[:len(text)-len(rest)], ",", ".", 1), 64)
	if err != nil {
		return math.NaN(), rest
	}
	return number, rest
}

// statedScale finds the scale of a bare number in its label or just after it:
// "Confidence (1-10): 8", "4 (out of 5)", "1 on a scale of 1 to 10". It is 0 if there is none.
func statedScale(label, after string, number float64) float64 {
	if strings.Contains(label, "%") || wordsOf(label).has("percent", "pct", "percentage") {
		return 100
	}
	hint := wordsOf(label)
	if next := wordsOf(firstSentence(after)); next.starts("out of", "on a", "of", "scale") || remarkOf(after).starts("0", "1") {
		hint = next
	}
	for _, top := range [...]int{100, 10, 5} {
		n := strconv.Itoa(top)
		if hint.has("0 "+n, "1 "+n, "to "+n, "of "+n, n+" point") || strings.Contains(label, "/"+n) {
			if number < 1 && number > 0 && top == 100 {
				return 0
			}
			return float64(top)
		}
	}
	return 0
}
