package node

import "github.com/verdict/verdict/plugins/internal/outline"

// wrappedAt finds the function that the value at i wraps, as in memo(() => ...), a.b().c(function () {})
// or plain brackets. Of several it takes the longest. Its last token is that of the wrapper.
func (r *reader) wrappedAt(i int) (found function, ok bool) {
	open := r.lastArguments(i)
	if open < 0 || givesData(r.At(open-1)) {
		return found, false
	}
	last := r.At(open).Match
	for argument := open + 1; argument < last; argument = r.Next(argument) {
		if argument > open+1 && !r.At(argument-1).Is(",") {
			continue
		}
		if f, is := r.valueAt(argument); is && (!ok || f.bodyEnd-f.body > found.bodyEnd-found.body) {
			found, ok = f, true
		}
	}
	found.last = last
	return found, ok
}

// lastArguments returns the bracket that ends the chain of calls at i, or -1.
func (r *reader) lastArguments(i int) int {
	if r.At(i).Kind == outline.Word {
		i++
	} else if !r.At(i).Is("(") {
		return -1
	}
	for {
		switch end := r.Angled(i); {
		case r.At(i).Is("."):
			i += 2
		case r.At(i).Is("("):
			i = r.Next(i)
		case end >= 0:
			i = end + 1
		case r.At(i-1).Is(")") && !r.At(i).Is("=>"):
			return r.At(i - 1).Match
		default:
			return -1
		}
	}
}

// givesData recognises a call that runs its function for a result. To empty that would only keep the file from loading.
func givesData(callee outline.Token) bool {
	return callee.Is("map", "flatMap", "mapValues", "filter", "reduce", "reduceRight", "find", "findIndex", "findLast", "some", "every",
		"forEach", "sort", "toSorted", "sortBy", "groupBy", "keyBy", "from", "replace", "replaceAll", "then", "catch", "finally")
}

func (r *reader) holdsTests(f function) bool {
	for i := f.first; i < f.last; i++ {
		if _, isTest := r.testCall(i); isTest {
			return true
		}
	}
	return false
}
