package command

import (
	"slices"
	"strings"
)

// isFlag reports whether word is one of the flags, alone or as FLAG=VALUE.
func isFlag(word string, flags []string) bool {
	name, _, _ := strings.Cut(word, "=")
	return slices.Contains(flags, name)
}

// Has reports whether one of the flags is among words, alone or as FLAG=VALUE.
func Has(words []string, flags ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return isFlag(word, flags) })
}

// Values returns what the flags are given, as FLAG=VALUE or as FLAG VALUE.
func Values(words []string, flags ...string) []string {
	var values []string
	for i, word := range words {
		if !isFlag(word, flags) {
			continue
		}
		if _, value, joined := strings.Cut(word, "="); joined {
			values = append(values, value)
		} else if i+1 < len(words) {
			values = append(values, words[i+1])
		}
	}
	return values
}

// Without returns a copy of words less some flags, none of which takes the next word.
func Without(words []string, flags ...string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return isFlag(word, flags) })
}

// WithoutValued returns a copy of words less some flags and their values.
// The next word is a flag's value unless it looks like a flag itself.
func WithoutValued(words []string, flags ...string) []string {
	var kept []string
	for i := 0; i < len(words); i++ {
		switch {
		case !isFlag(words[i], flags):
			kept = append(kept, words[i])
		case valueFollows(words, i):
			i++
		}
	}
	return kept
}

// Split parts the flags, with their values, from the other words. valued lists
// the flags that take the next word.
func Split(words []string, valued ...string) (flags, operands []string) {
	for i := 0; i < len(words); i++ {
		if !strings.HasPrefix(words[i], "-") {
			operands = append(operands, words[i])
			continue
		}
		flags = append(flags, words[i])
		if slices.Contains(valued, words[i]) && valueFollows(words, i) {
			i++
			flags = append(flags, words[i])
		}
	}
	return flags, operands
}

func valueFollows(words []string, i int) bool {
	return !strings.Contains(words[i], "=") && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-")
}

// Cut splits words before the first separator, which stays at the head of rest.
func Cut(words []string, separators ...string) (own, rest []string) {
	i := slices.IndexFunc(words, func(word string) bool { return slices.Contains(separators, word) })
	if i < 0 {
		return slices.Clip(words), nil
	}
	return words[:i:i], words[i:]
}
