package runlog

import (
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"
)

// surveyFrom is the size from which a log is worth a survey.
const surveyFrom = 1 << 20

// survey records which groups of four bytes occur in a log, by their hash.
type survey struct {
	log  weak.Pointer[byte] // weak, so that the log is not kept alive
	size uintptr
	seen [1 << 17]bool
}

var (
	surveying sync.Mutex
	latest    atomic.Pointer[survey]
)

// Survey reads a large log once for all the adapters in the process, after which
// [Index] rules out most needles without a search. It changes no result.
func Survey(log string) {
	if len(log) < surveyFrom {
		return
	}
	surveying.Lock()
	defer surveying.Unlock()
	if surveyOf(log) != nil {
		return
	}
	s := &survey{log: weak.Make(unsafe.StringData(log)), size: uintptr(len(log))}
	for ; len(log) >= 8; log = log[4:] { // unrolled for speed
		eight := uint64(word(log)) | uint64(word(log[4:]))<<32
		s.seen[hash(uint32(eight))] = true
		s.seen[hash(uint32(eight>>8))] = true
		s.seen[hash(uint32(eight>>16))] = true
		s.seen[hash(uint32(eight>>24))] = true
	}
	for ; len(log) >= 4; log = log[1:] {
		s.seen[hash(word(log))] = true
	}
	latest.Store(s)
}

// surveyOf returns the survey of the log that the text is part of, or nil.
func surveyOf(text string) *survey {
	s := latest.Load()
	if s == nil {
		return nil
	}
	log := s.log.Value()
	start, end := uintptr(unsafe.Pointer(log)), uintptr(unsafe.Pointer(log))+s.size
	if at := uintptr(unsafe.Pointer(unsafe.StringData(text))); log == nil || at < start || at+uintptr(len(text)) > end {
		return nil
	}
	return s
}

// possible returns the needles that may be in the text.
func possible(text string, needles []string) []string {
	s := surveyOf(text)
	if s == nil {
		return needles
	}
	var left []string
	for _, needle := range needles {
		rest := needle
		for len(rest) >= 4 && s.seen[hash(word(rest))] {
			rest = rest[1:]
		}
		if len(rest) < 4 {
			left = append(left, needle)
		}
	}
	return left
}

func word(s string) uint32 {
	_ = s[3]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

func hash(word uint32) uint32 { return word * 2654435761 >> 15 }
