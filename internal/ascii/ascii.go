// Package ascii classifies single bytes, for the scanners that go through text byte by byte.
// It also keeps names on one line.
package ascii

// IsDigit reports whether c is from 0 to 9.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsUpper reports whether c is from A to Z.
func IsUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// IsLower reports whether c is from a to z.
func IsLower(c byte) bool { return 'a' <= c && c <= 'z' }

// IsLetter reports whether c is a letter of either case.
func IsLetter(c byte) bool { return IsUpper(c) || IsLower(c) }
