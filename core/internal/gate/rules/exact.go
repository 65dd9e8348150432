package rules

import (
	"math/big"
	"strconv"
)

// MeanMeets returns the mean of scores and whether it is at least threshold.
// It computes with the decimals as written, because in floating point the mean
// of three times 0.7 is less than 0.7. No scores never meet a threshold.
func MeanMeets(scores []float64, threshold float64) (mean float64, meets bool) {
	if len(scores) == 0 {
		return 0, false
	}
	sum := new(big.Rat)
	for _, score := range scores {
		sum.Add(sum, decimal(score))
	}
	sum.Quo(sum, big.NewRat(int64(len(scores)), 1))
	mean, _ = sum.Float64()
	return mean, sum.Cmp(decimal(threshold)) >= 0
}

// decimal returns the shortest decimal that reads as f, or 0 if f is not finite.
func decimal(f float64) *big.Rat {
	if r, ok := new(big.Rat).SetString(strconv.FormatFloat(f, 'g', -1, 64)); ok {
		return r
	}
	return new(big.Rat)
}
