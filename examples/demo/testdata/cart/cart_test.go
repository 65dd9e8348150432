package cart

import "testing"

func TestEmpty(t *testing.T) {
	if got := Total(nil, 10); got != 0 {
		t.Errorf("Total = %d, want 0", got)
	}
}

func TestSum(t *testing.T) {
	if got := Total([]int{250, 100}, 0); got != 350 {
		t.Errorf("Total = %d, want 350", got)
	}
}

func TestRounding(t *testing.T) {
	if got := Total([]int{999}, 25); got != 749 {
		t.Errorf("Total = %d, want 749", got)
	}
	if got := Total([]int{995}, 10); got != 896 {
		t.Errorf("Total = %d, want 896", got)
	}
}
