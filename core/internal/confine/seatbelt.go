package confine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// seatbeltProfile writes a policy in the language of macOS's sandbox, where the last rule that matches wins.
// That cannot tell who started a server, so it closes the local ports that are in use already.
func seatbeltProfile(p Policy, portsInUse []int) string {
	var folders strings.Builder
	for _, path := range append(slices.Clone(p.Writable), p.Temp) {
		fmt.Fprintf(&folders, ` (subpath "%s")`, strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(path))
	}
	rules := []string{
		"(version 1)",
		"(allow default)",
		"(deny file-write*)",
		"(allow file-write*" + folders.String() + ")",
		`(allow file-write* (regex #"^/dev/(null|zero|random|urandom|tty|ptmx|dtracehelper|ttys[0-9]+|fd/[0-9]+)$"))`,
		"(deny signal)",
		"(allow signal (target same-sandbox))",
		// These would have a program outside the sandbox act for the command.
		"(deny appleevent-send job-creation lsopen user-preference-write)",
	}
	if !p.Network {
		rules = append(rules,
			"(deny network-outbound)",
			"(allow network-outbound"+folders.String()+")",
			`(allow network-outbound (remote unix-socket (path-literal "/private/var/run/mDNSResponder")))`, // to look up localhost
			`(allow network-outbound (remote ip "localhost:*"))`)
		for _, port := range portsInUse {
			rules = append(rules, fmt.Sprintf(`(deny network-outbound (remote ip "localhost:%d"))`, port))
		}
	}
	return strings.Join(rules, "\n") + "\n"
}

// listeningPorts reads the ports that servers have from the output of macOS's "netstat -an".
func listeningPorts(netstat string) (ports []int) {
	const protocol, local, remote = 0, 3, 4
	for line := range strings.Lines(netstat) {
		row := strings.Fields(line)
		if len(row) <= remote || row[remote] != "*.*" {
			continue
		}
		port, err := strconv.Atoi(row[local][strings.LastIndexByte(row[local], '.')+1:])
		if err == nil && (strings.HasPrefix(row[protocol], "tcp") || strings.HasPrefix(row[protocol], "udp")) {
			ports = append(ports, port)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ports)))
}
