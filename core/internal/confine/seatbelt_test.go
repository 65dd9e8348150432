package confine

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Only the profile's text is tested: no test here has run it on macOS.
func TestSeatbeltProfile(t *testing.T) {
	policy := Policy{Temp: "/private/tmp/run", Writable: []string{`/Users/al/a "copy"`}}
	want := `(version 1)
(allow default)
(deny file-write*)
(allow file-write* (subpath "/Users/al/a \"copy\"") (subpath "/private/tmp/run"))
(allow file-write* (regex #"^/dev/(null|zero|random|urandom|tty|ptmx|dtracehelper|ttys[0-9]+|fd/[0-9]+)$"))
(deny signal)
(allow signal (target same-sandbox))
(deny appleevent-send job-creation lsopen user-preference-write)
(deny network-outbound)
(allow network-outbound (subpath "/Users/al/a \"copy\"") (subpath "/private/tmp/run"))
(allow network-outbound (remote unix-socket (path-literal "/private/var/run/mDNSResponder")))
(allow network-outbound (remote ip "localhost:*"))
(deny network-outbound (remote ip "localhost:5432"))
`
	if diff := cmp.Diff(want, seatbeltProfile(policy, []int{5432})); diff != "" {
		t.Error(diff)
	}
	policy.Network = true
	if got := seatbeltProfile(policy, []int{5432}); got != want[:strings.Index(want, "(deny network")] {
		t.Errorf("with the network:\n%s", got)
	}
}

func TestListeningPorts(t *testing.T) {
	const netstat = `Active Internet connections (including servers)
Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)
tcp4       0      0  127.0.0.1.50123        127.0.0.1.5432         ESTABLISHED
tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN
tcp6       0      0  ::1.5432               *.*                    LISTEN
tcp46      0      0  *.3000                 *.*                    LISTEN
udp4       0      0  *.8125                 *.*
udp4       0      0  *.*                    *.*
`
	if got := listeningPorts(netstat); !slices.Equal(got, []int{3000, 5432, 8125}) {
		t.Errorf("got %v", got)
	}
}
