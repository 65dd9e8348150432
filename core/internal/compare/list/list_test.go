package list

import (
	"slices"
	"testing"
)

// Callers rely on these: a nil selection stands for all tests, and JSON shows a nil list as null.
func TestWhichEmptyResultsAreNil(t *testing.T) {
	none := func(int) []int { return nil }
	if Without([]int{1}, []int{1}) != nil || FlatMap([]int{1}, none) != nil {
		t.Error("Without and FlatMap must give nil")
	}
	if Map(nil, none) == nil {
		t.Error("Map must give an empty list")
	}
}

func TestTheInputIsLeftAlone(t *testing.T) {
	items := []int{3, 1, 3, 2}
	if got := Without(Unique(items), []int{2}); !slices.Equal(got, []int{1, 3}) || !slices.Equal(items, []int{3, 1, 3, 2}) {
		t.Errorf("got %v from %v", got, items)
	}
}
