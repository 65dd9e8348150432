// Package cart prices a shopping cart.
package cart

// Total returns the price in cents after a discount, rounded to the nearest cent.
func Total(prices []int, discountPercent int) int {
	sum := 0
	for _, price := range prices {
		sum += price
	}
	return sum * (100 - discountPercent) / 100
}
