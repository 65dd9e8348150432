//go:build !linux

package process

import (
	"fmt"
	"os/exec"
	"strings"
)

const maxrssUnit = 1

func table() (all []entry) {
	out, _ := exec.Command("/bin/ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "rss=").Output() // without it only the group is ended
	for line := range strings.Lines(string(out)) {
		var p entry
		if _, err := fmt.Sscan(line, &p.id, &p.parent, &p.memory); err == nil {
			p.memory *= 1024
			all = append(all, p)
		}
	}
	return all
}
