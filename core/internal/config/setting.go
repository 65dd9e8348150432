package config

import (
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// setting is one attribute, and the variable that holds it.
type setting struct {
	name     string
	into     any
	check    func(value any) error // gets a float64 for any number
	required bool
	secret   bool // a URL whose credentials Show leaves out
	derived  bool // the loader works it out, so Show leaves it out
}

// set stores an attribute's value.
func (s setting) set(v cty.Value) error {
	value, err := store(s.into, v)
	if err != nil || s.check == nil {
		return err
	}
	return s.check(value)
}

func store(into any, v cty.Value) (value any, err error) {
	switch into := into.(type) {
	case *string:
		*into, err = asString(v)
		return *into, err
	case *bool:
		if v, err = as(v, cty.Bool, "true or false"); err == nil {
			*into = v.True()
		}
		return *into, err
	case *float64:
		*into, err = asNumber(v)
		return *into, err
	case *int:
		n, err := asNumber(v)
		if *into = int(n); err == nil && float64(*into) != n {
			err = errors.New("it must be a whole number")
		}
		return n, err
	case **float64:
		*into = new(float64)
		return store(*into, v)
	case **int:
		*into = new(int)
		return store(*into, v)
	case *time.Duration:
		text, _ := asString(v)
		if *into, err = time.ParseDuration(text); err != nil {
			err = errors.New(`it must be a duration in quotes, such as "90s" or "5m"`)
		}
		return *into, err
	case *[]string:
		*into, err = asList(v)
		return *into, err
	case *map[string]string:
		*into, err = asMap(v)
		return *into, err
	case *Coverage:
		*into, err = asCoverage(v)
		return *into, err
	case cue:
		words, err := asList(v)
		for i, word := range words {
			words[i] = strings.ToLower(word)
		}
		into.cues[into.name] = words
		return words, err
	}
	return nil, fmt.Errorf("settings of type %T cannot be read", into)
}

func as(v cty.Value, want cty.Type, what string) (cty.Value, error) {
	if v.Type() != want {
		var err error
		if v, err = convert.Convert(v, want); err != nil {
			return v, errors.New("it must be " + what)
		}
	}
	if v.IsNull() {
		return v, errors.New("it must be " + what + ", not null")
	}
	return v, nil
}

func asString(v cty.Value) (string, error) {
	v, err := as(v, cty.String, "a string")
	if err != nil {
		return "", err
	}
	return v.AsString(), nil
}

func asNumber(v cty.Value) (float64, error) {
	v, err := as(v, cty.Number, "a number")
	if err != nil {
		return 0, err
	}
	n, _ := v.AsBigFloat().Float64()
	return n, nil
}

func asList(v cty.Value) ([]string, error) {
	wrong := errors.New(`it must be a list of strings, such as ["a", "b"]`)
	if v.IsNull() || (!v.Type().IsTupleType() && !v.Type().IsListType()) {
		return nil, wrong
	}
	list := make([]string, 0, v.LengthInt())
	for _, element := range v.AsValueSlice() {
		text, err := asString(element)
		if err != nil {
			return nil, wrong
		}
		list = append(list, text)
	}
	return list, nil
}

func asMap(v cty.Value) (map[string]string, error) {
	wrong := errors.New(`it must be a map of strings, such as { a = "b" }`)
	if v.IsNull() || !v.Type().IsObjectType() {
		return nil, wrong
	}
	m := map[string]string{}
	for key, element := range v.AsValueMap() {
		text, err := asString(element)
		if err != nil {
			return nil, wrong
		}
		m[key] = text
	}
	return m, nil
}

// asCoverage reads a minimum for lines, or an object with lines and branches.
// A number up to 1 is a fraction, so 1 means all and not 1%.
func asCoverage(v cty.Value) (Coverage, error) {
	parts := map[string]cty.Value{"lines": v}
	if !v.IsNull() && v.Type().IsObjectType() {
		parts = v.AsValueMap()
	}
	var c Coverage
	for key, part := range parts {
		n, err := asNumber(part)
		into := map[string]*float64{"lines": &c.Lines, "branches": &c.Branches}[key]
		if err != nil || into == nil || n < 0 || n > 100 {
			return c, errors.New("it must be a percentage such as 80, or { lines = 80, branches = 70 }")
		}
		if *into = n; n <= 1 {
			*into, _ = part.Multiply(cty.NumberIntVal(100)).AsBigFloat().Float64()
		}
	}
	return c, nil
}

func between(least, most float64) func(any) error {
	return func(value any) error {
		if n, _ := value.(float64); n < least || n > most {
			return fmt.Errorf("it must be from %g to %g, not %g", least, most, n)
		}
		return nil
	}
}

func lasting(least, most time.Duration) func(any) error {
	return func(value any) error {
		if d, _ := value.(time.Duration); d < least || d > most {
			return fmt.Errorf("it must be from %s to %s, not %s", short(least), short(most), short(d))
		}
		return nil
	}
}

// short writes 5m where Duration.String writes 5m0s.
func short(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}

func oneOf(names ...string) func(any) error {
	return func(value any) error {
		if name, _ := value.(string); !slices.Contains(names, name) {
			return fmt.Errorf("%q is not known%s", name, Suggest(name, names))
		}
		return nil
	}
}

func isCommand(value any) error {
	argv, _ := value.([]string)
	if len(argv) == 0 || argv[0] == "" {
		return errors.New(`it must list a program and its arguments, such as ["make", "test"]`)
	}
	if first, _, spaced := strings.Cut(argv[0], " "); spaced && !strings.Contains(first, "/") {
		return fmt.Errorf(`%q is taken as one name, since no shell is used: give each word its own quotes, as in ["make", "test"], or start a path with "./"`, argv[0])
	}
	// The first program would get these as arguments, and could pass with the rest never run.
	for _, operator := range []string{"&&", "||", "2>&1"} {
		if slices.Contains(argv, operator) {
			return fmt.Errorf(`%q needs a shell: write ["sh", "-c", "THE WHOLE LINE"]`, operator)
		}
	}
	return nil
}

func areGlobs(value any) error {
	globs, _ := value.([]string)
	for _, glob := range globs {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a glob", glob)
		}
		// These would match nothing, and so protect nothing.
		if !filepath.IsLocal(glob) {
			return fmt.Errorf(`%q is not inside the workspace: start from its root, as in "tests/**"`, glob)
		}
		if strings.HasPrefix(glob, "!") {
			return fmt.Errorf(`%q cannot make an exception: list only what is meant`, glob)
		}
	}
	return nil
}

// isRegexWith accepts a regular expression that has these named groups.
func isRegexWith(groups ...string) func(any) error {
	return func(value any) error {
		expr, _ := value.(string)
		if expr == "" {
			return errors.New("it is empty")
		}
		re, err := regexp.Compile(expr)
		if err != nil {
			return err
		}
		for _, group := range groups {
			if re.SubexpIndex(group) < 0 {
				return fmt.Errorf("it has no (?P<%s>...) group around the %s", group, group)
			}
		}
		return nil
	}
}

func areDigests(value any) error {
	digests, _ := value.(map[string]string)
	if one, ok := value.(string); ok {
		digests = map[string]string{"": one}
	}
	for _, digest := range digests {
		if raw, err := hex.DecodeString(digest); err != nil || len(raw) != 32 {
			return fmt.Errorf("%q is not a SHA-256 of 64 hex digits: get one from verdict plugin pin", digest)
		}
	}
	return nil
}
