package phrase

import (
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/sdk"
)

// Number moves past a number with its scale, such as "0.9", "0,85", "85%" or
// "8 out of 10", and returns it as written. It returns "" for anything else,
// such as a version, a date or "3rd".
func (c *Cursor) Number() string {
	start := c.afterSpaces()
	end := Cursor{c.Text, start}
	if !end.digits() {
		return ""
	}
	if !end.Take("%", "percent", "per cent") {
		if scale := end; scale.Take("/", "out of") {
			if scale.Skip(); scale.digits() {
				end = scale
			}
		}
	}
	if end.inWord() || end.joins("./:", ascii.IsDigit) {
		return ""
	}
	c.At = end.At
	return c.Text[start:c.At]
}

// digits moves past a decimal, with any exponent, as in 9.5E-01.
func (c *Cursor) digits() bool {
	start := c.At
	whole := c.skipDigits()
	if c.joins(".", ascii.IsDigit) || whole > 0 && c.joins(",", ascii.IsDigit) {
		c.At++
		c.skipDigits()
	}
	if exponent := *c; c.At > start && strings.EqualFold(c.Ahead(1), "e") {
		if exponent.At++; exponent.joins("+-", ascii.IsDigit) {
			exponent.At++
		}
		if n := exponent.skipDigits(); n == 1 || n == 2 {
			*c = exponent
		}
	}
	return c.At > start
}

func (c *Cursor) skipDigits() (n int) {
	const most = 32
	for ; n < most && c.At < len(c.Text) && ascii.IsDigit(c.Text[c.At]); n++ {
		c.At++
	}
	return n
}

// HasScale reports whether a number is more than bare digits.
func HasScale(number string) bool { return strings.Trim(number, "0123456789") != "" }

// Level moves past a word for a level of confidence, and returns its value.
// Of two, as in "medium-high", it takes the lower.
func (c *Cursor) Level() string {
	value := c.level()
	if next := *c; value != "" && !next.Sees("- ") && next.Take("-", "/", "to") {
		if other := next.level(); other != "" {
			*c, value = next, min(value, other)
		}
	}
	return value
}

func (c *Cursor) level() string {
	switch {
	case c.Take("very high", "extremely high", "excellent", "outstanding"):
		return "0.95"
	case c.Take("high", "strong"):
		return "0.90"
	case c.Take("good", "moderate", "medium"):
		return "0.75"
	case c.Take("fair"):
		return "0.60"
	case c.Take("low", "weak"):
		return "0.50"
	case c.Take("poor"):
		return "0.40"
	case c.Take("very low", "extremely low"):
		return "0.30"
	}
	return ""
}

// SkipLinks moves past the words that can stand between a label and its
// number, and reports whether there were any. It also passes what makes the
// number a bound or an earlier value, so that the host can say so.
func (c *Cursor) SkipLinks() bool {
	from := c.afterSpaces()
	c.Skip("is", "was", "remains", "stands", "sits", "stays", "would be", "will be", "must be", "should be", "has", "of", "as", "at least", "at",
		"now", "still", "only", "just", "about", "around", "approximately", "approx.", "roughly", "maybe", "probably", "here", "currently",
		"therefore", "quite", "fairly", "rather", "pretty", "a solid", "a", "not", "above", "below", "over", "under",
		"rose", "risen", "increased", "improved", "dropped", "drops", "fell", "went", "revised", "lowered", "raised", "up", "down", "from", "to",
		"~", "≈", ">=", "<=", "≥", "≤", ">", "<", "=", ":", "(", "[", `"`, "'", "+", "-")
	return c.At > from
}

// Numbers appends the number in a slot, and any that replaces it, as in "0.6 → 0.9".
func Numbers(matches []sdk.Match, s Slot) []sdk.Match {
	if s.skipWorking(); s.Marked {
		s.SkipGrade()
	}
	linked := s.SkipLinks()
	graded := s.Level() != ""
	if graded {
		s.Skip("confidence", "(", "[", "-", "—", "–", ",", ":", "/", "~", "≈", "at", "about", "around")
	}
	for range 4 {
		s.Skip()
		start := s.At
		number := s.Number()
		alone := s.AtBreak() || s.Sees("confidence", "confident", "average confidence", "overall")
		isTied := s.Marked || linked || s.AtEnd()
		isBareValue := !graded && isTied && (alone || s.Sees("to", "on a", "of"))
		isScaledValue := HasScale(number) && (alone || !graded)
		if number == "" || !isScaledValue && !isBareValue {
			return matches
		}
		matches = append(matches, s.Match(start, number))
		if !s.Take("→", "->", "=>", "to") && !s.Sees("0.") && !s.nextShare(number) {
			break
		}
	}
	return matches
}

// skipWorking moves past the sum in "(0.9 + 0.7) / 2 = 0.8".
func (c *Cursor) skipWorking() {
	ahead := c.Ahead(2 * reach)
	sum := ahead[:len(ahead)-len(strings.TrimLeft(ahead, "0123456789.%()[] +-−*×x/÷=≈"))]
	at := strings.LastIndexAny(sum, "=≈")
	if at <= 0 || strings.HasPrefix(c.Rest()[at:], "=>") {
		return
	}
	// A dash or a bracket may open a remark instead: "0.9 - 45/45 = 100%".
	sum = sum[:at]
	subtracts := strings.ContainsAny(sum, "-−") && !strings.Contains(sum, "/")
	if (subtracts || strings.ContainsAny(sum, "+*×x")) && strings.ContainsAny(sum, "0123456789") && strings.Count(sum, "(") == strings.Count(sum, ")") {
		c.At += at
	}
}

// SkipGrade moves past a bar, or a grade whose number follows in brackets, as in "B+ (85/100)".
func (c *Cursor) SkipGrade() {
	ahead := c.Ahead(reach)
	c.At += len(ahead) - len(strings.TrimLeft(ahead, " █▓▒░■□▰▱"))
	if next := *c; next.Take("a", "b", "c", "d", "f", "production ready", "ready") || next.Level() != "" {
		if next.Take("+", "-", "−"); next.Take("(") {
			if number := next; HasScale(number.Number()) && number.Sees(")") {
				*c = next
			}
		}
	}
}

// nextShare moves to the second number of "0.9 for the parser, but only 0.5
// overall", if it is written like the first.
func (c *Cursor) nextShare(first string) bool {
	if !c.Sees("for", "that", "on", "in") {
		return false
	}
	ahead, _, _ := strings.Cut(c.Ahead(reach), ". ")
	for i := range len(ahead) {
		next := Cursor{c.Text, c.At + i}
		if !next.Take(",", ";") && (ahead[i] != ' ' || !next.Take("but", "and")) {
			continue
		}
		next.Skip("but", "and", "only", "just", "about", "maybe")
		end := next
		if number := end.Number(); HasScale(number) && strings.HasSuffix(number, "%") == strings.HasSuffix(first, "%") && end.Sees("for", "that", "on", "in", "overall") {
			*c = next
			return true
		}
	}
	return false
}
