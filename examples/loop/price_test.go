package shop

import "testing"

func TestNoDiscount(t *testing.T) {
	if got := Discount(2000, 0); got != 2000 {
		t.Errorf("Discount(2000, 0) = %d, want 2000", got)
	}
}

func TestTenPercentOff(t *testing.T) {
	if got := Discount(2000, 10); got != 1800 {
		t.Errorf("Discount(2000, 10) = %d, want 1800", got)
	}
}
