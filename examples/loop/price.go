// Package shop has a bug for the scripted agents to fix.
package shop

// Discount returns a price in cents, less a percentage.
func Discount(cents, percent int) int {
	return cents - percent
}
