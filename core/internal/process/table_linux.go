package process

import (
	"bytes"
	"os"
	"strconv"
)

const maxrssUnit = 1024

func table() (all []entry) {
	const parentField, pagesField = 1, 21 // after the name
	folders, _ := os.ReadDir("/proc")
	for _, folder := range folders {
		id, err := strconv.Atoi(folder.Name())
		if err != nil {
			continue
		}
		// It reads "PID (NAME) STATE PARENT ...", in which the name can hold anything.
		stat, _ := os.ReadFile("/proc/" + folder.Name() + "/stat")
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) <= pagesField {
			continue // it has ended
		}
		parent, _ := strconv.Atoi(string(fields[parentField]))
		pages, _ := strconv.ParseInt(string(fields[pagesField]), 10, 64)
		all = append(all, entry{id, parent, pages * int64(os.Getpagesize())})
	}
	return all
}
