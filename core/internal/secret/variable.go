package secret

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
)

// secretsOf returns what is secret in a variable: its value, or the credentials of its URLs.
func secretsOf(name, value string) (secrets []string) {
	if value = strings.TrimSpace(value); isSecretName(name) {
		secrets = append(secrets, value)
	}
	for _, s := range credentials(value) {
		decoded, _ := url.PathUnescape(value[s.start:s.end])
		secrets = append(secrets, value[s.start:s.end], decoded)
	}
	return slices.DeleteFunc(secrets, isCommon)
}

func isSecretName(name string) bool {
	words := strings.FieldsFunc(strings.ToUpper(name), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 || slices.Contains(words, "PUBLIC") {
		return false
	}
	last := words[len(words)-1]
	switch last {
	case "FILE", "PATH", "DIR", "SOCK", "NAME", "USER", "USERNAME", "EMAIL", "HOST", "DOMAIN", "TYPE", "METHOD", "PROVIDER", "HELPER":
		return false
	case "URL", "URI", "ENDPOINT":
		return slices.Contains(words, "WEBHOOK")
	case "PWD":
		return len(words) > 1
	case "KEY": // GIT_CONFIG_KEY_0 names a setting
		return !slices.Contains(words, "CONFIG") && !slices.Contains(words, "CACHE")
	}
	return slices.ContainsFunc(words, func(word string) bool {
		switch word {
		case "KEY", "KEYS", "PASS", "PAT", "AUTH", "AUTHORIZATION", "JWT", "COOKIE", "WEBHOOK", "CREDS":
			return true
		}
		endings := []string{"TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "APIKEY", "ACCESSKEY", "SECRETKEY", "PRIVATEKEY"}
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(strings.TrimSuffix(word, "S"), ending) })
	})
}

// isCommon reports whether a value could well be in a log for another reason.
func isCommon(value string) bool {
	isWord := len(value) < 12 && !strings.ContainsFunc(value[min(1, len(value)):], func(r rune) bool { return !unicode.IsLower(r) })
	isNumber := len(value) < 20 && strings.Trim(value, "0123456789.-") == ""
	return len(value) < shortest || isWord || isNumber || isPath(value)
}

func isPath(value string) bool {
	if strings.ContainsAny(value, ":+=\n") || !strings.Contains(value, "/") {
		return false
	}
	if extension := path.Ext(value); extension != "" && len(extension) <= len(".json") {
		return true
	}
	// One key in 64 that is written in base64 starts with a slash.
	isBase64 := len(value) >= 32 && !strings.ContainsAny(value, "._- ") && hasDigit(value) && value != strings.ToLower(value)
	return strings.HasPrefix(strings.TrimLeft(value, "~."), "/") && !isBase64
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// credentials finds each URL's password or, where it has none, a user that is long enough to be a token.
func credentials(text string) (found []span) {
	for at := 0; ; {
		i := strings.Index(text[at:], "://")
		if i < 0 {
			return found
		}
		at += i + len("://")
		userinfo := upTo(text[at:], "/?# \t\n\"'<>`\\")
		end := strings.LastIndexByte(userinfo, '@')
		colon := strings.IndexByte(userinfo[:max(end, 0)], ':')
		switch {
		case colon >= longPiece || (colon < 0 && end >= longPiece):
			found = append(found, span{start: at, end: at + end})
		case colon >= 0 && colon+1 < end:
			found = append(found, span{start: at + colon + 1, end: at + end})
		}
	}
}

// assignments finds the values in NAME=value, NAME = "value" and 'NAME': 'value', for variables
// that a test has set itself, as from a .env file. The name must be in capitals.
func assignments(text string) (found []span) {
	for at := 0; ; {
		i := strings.IndexAny(text[at:], "=:")
		if i < 0 {
			return found
		}
		before := strings.TrimRight(text[at:at+i], `"'\ `)
		name := before[len(strings.TrimRightFunc(before, isNameLetter)):]
		if at += i + 1; len(name) < len("KEY") || !isSecretName(name) {
			continue
		}
		spaced := strings.TrimLeft(text[at:], "=> ")
		rest := strings.TrimLeft(spaced, `"'\`)
		isQuoted, isBare := len(rest) < len(spaced), text[at-1] == '=' && len(rest) == len(text)-at
		if value := upTo(rest, " \t\n\"'\\,"); (isQuoted || isBare) && !isCommon(value) {
			start := len(text) - len(rest)
			at = start + len(value)
			found = append(found, span{start: start, end: at})
		}
	}
}

func isNameLetter(r rune) bool {
	return strings.ContainsRune("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", r)
}

func upTo(text, stops string) string {
	if i := strings.IndexAny(text, stops); i >= 0 {
		return text[:i]
	}
	return text
}
