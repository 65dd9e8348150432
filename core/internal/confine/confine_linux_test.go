package confine

import (
	"fmt"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/core/internal/process"
)

// TestMain lets a confined script run this program as "$PEER send|serve NETWORK ADDRESS".
// serve starts a server and then sends to it.
func TestMain(m *testing.M) {
	if len(os.Args) != 4 || (os.Args[1] != "send" && os.Args[1] != "serve") {
		os.Exit(m.Run())
	}
	network, address := os.Args[2], os.Args[3]
	var err error
	if os.Args[1] == "serve" {
		address, _, err = listen(network, address)
	}
	if err == nil {
		err = send(network, address)
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// listen starts a server. isReached waits a moment for a client.
func listen(network, address string) (bound string, isReached func() bool, err error) {
	soon := func() time.Time { return time.Now().Add(50 * time.Millisecond) }
	if network == "udp" || network == "unixgram" {
		server, err := net.ListenPacket(network, address)
		if err != nil {
			return "", nil, err
		}
		return server.LocalAddr().String(), func() bool {
			_ = server.SetDeadline(soon())
			_, _, err := server.ReadFrom(make([]byte, 1))
			return err == nil
		}, nil
	}
	server, err := net.Listen(network, address)
	if err != nil {
		return "", nil, err
	}
	return server.Addr().String(), func() bool {
		_ = server.(interface{ SetDeadline(time.Time) error }).SetDeadline(soon())
		_, err := server.Accept()
		return err == nil
	}, nil
}

func send(network, address string) error {
	if network == "udp" { // with no connect
		socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err == nil {
			_, _, err = socket.WriteMsgUDPAddrPort([]byte("x"), nil, netip.MustParseAddrPort(address))
		}
		return err
	}
	client, err := net.Dial(network, address)
	if err == nil {
		_, err = client.Write([]byte("x"))
	}
	return err
}

// yard is a scratch folder with the command's own folders, and the user's beside them.
type yard struct {
	orders
	own, users string
}

// inEachMode runs a test with and without namespaces.
func inEachMode(t *testing.T, test func(*testing.T, yard)) {
	for name, namespaces := range map[string]bool{"namespaces": true, "landlock": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			top, err := os.MkdirTemp("", "yard") // t.TempDir is too long for a socket
			if err == nil {
				top, err = filepath.EvalSymlinks(top)
			}
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = process.RemoveAll(top) })
			y := yard{orders{Policy{Temp: top + "/temp", Writable: []string{top + "/own"}}, namespaces}, top + "/own", top + "/users"}
			if out, err := exec.Command("sh", "-c", `cd "$0" && mkdir temp own users users/folder && echo mine >users/file`, top).CombinedOutput(); err != nil {
				t.Fatal(err, string(out))
			}
			test(t, y)
		})
	}
}

func (y yard) run(t *testing.T, script string) (*process.Result, Report) {
	t.Helper()
	self, _ := os.Executable()
	ended, report, err := runKeeper(t.Context(), y.orders, process.Spec{
		Argv: []string{"/bin/sh", "-c", script}, Dir: y.own, Timeout: time.Minute, Limit: 1 << 20, Merge: true,
		Env: []string{"USERS=" + y.users, "HOME=" + y.users, "TMPDIR=" + y.Temp, "GOCOVERDIR=" + y.Temp, "PEER=" + self, "GORACE=atexit_sleep_ms=0"},
	})
	if (err != nil || !report.Watched) && os.Getenv("CI") == "" {
		t.Skip("this machine cannot confine in this way: ", err)
	} else if err != nil {
		t.Fatal(err)
	}
	return ended, report
}

// listing describes all that is in a folder, with its metadata.
func listing(dir string) (lines []string) {
	_ = filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			lines = append(lines, fmt.Sprint(path, info.Mode(), info.Size(), info.Sys().(*syscall.Stat_t).Ctim))
		}
		return err
	})
	return lines
}

func TestNothingOutsideCanBeChanged(t *testing.T) {
	for name, script := range map[string]string{
		"write":                 `echo x >$USERS/file`,
		"append":                `echo x >>$USERS/file`,
		"create":                `echo x >$USERS/new`,
		"make a folder":         `mkdir $USERS/new`,
		"delete":                `rm -r $USERS`,
		"relative path":         `rmdir ../users/folder`,
		"move away":             `mv $USERS/file .`,
		"move over":             `echo x >new; mv new $USERS/file`,
		"through a link":        `ln -s $USERS/file link; echo x >link`,
		"through a hard link":   `ln $USERS/file link && echo x >link`,
		"through an open file":  `exec 5<$USERS/file; echo x >/proc/self/fd/5`,
		"truncate":              `perl -e 'truncate("$ENV{USERS}/file", 0) or die'`,
		"change the mode":       `chmod -R 0 $USERS`,
		"mode through a link":   `ln -s $USERS/file link; chmod 0 link`,
		"mode of an open file":  `perl -e 'open(F, "<", "$ENV{USERS}/file"); chmod(0, \*F) or die'`,
		"change the time":       `touch -c -d 2001-01-01 $USERS/folder`,
		"change the owner":      `chown $(id -u) $USERS/file`,
		"make a socket":         `$PEER serve unix $USERS/socket`,
		"from a detached child": `setsid -w sh -c 'rm $USERS/file'`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inEachMode(t, func(t *testing.T, y yard) {
				before := listing(y.users)
				ended, report := y.run(t, script)
				if diff := cmp.Diff(before, listing(y.users)); diff != "" || ended.ExitCode == 0 {
					t.Errorf("exit %d: %s%s", ended.ExitCode, ended.Stdout, diff)
				}
				if len(report.Refused) == 0 || report.Refused[0].Action != Write || !IsUnder(report.Refused[0].Target, y.users) {
					t.Errorf("refused %v", report.Refused)
				}
			})
		})
	}
}

func TestOrdinaryWorkIsNotRefused(t *testing.T) {
	for name, script := range map[string]string{
		"own files":          `mkdir -p a/b $USERS/folder; echo x >a/f; mv a/f a/b; ln a/b/f g; chmod 700 g; touch -d 2001-01-01 g; cp -a a $TMPDIR; rm -rf a $USERS/absent`,
		"a link that leaves": `ln -s $USERS/file link; touch -h link; cat link`,
		"devices":            `echo x >/dev/null; echo x >/dev/stdout; echo x >/dev/fd/1`,
		"own TCP server":     `$PEER serve tcp 127.0.0.1:0`,
		"own UDP server":     `$PEER serve udp 127.0.0.1:0`,
		"own unix socket":    `$PEER serve unix $TMPDIR/socket; $PEER serve unixgram relative`,
		"own abstract name":  `$PEER serve unix @$TMPDIR`,
		"own process":        `sleep 60 & kill $!; ! wait $!`,
		"own process group":  `timeout 0.1 sleep 60 || test $? = 124`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inEachMode(t, func(t *testing.T, y yard) {
				if ended, report := y.run(t, "set -e; "+script); ended.ExitCode != 0 || len(report.Refused)+len(report.Open) > 0 {
					t.Errorf("exit %d, %+v: %s", ended.ExitCode, report, ended.Stdout)
				}
			})
		})
	}
}

func TestOthersServersAreOutOfReach(t *testing.T) {
	for _, server := range []struct{ network, address string }{
		{"tcp", "127.0.0.1:0"}, {"udp", "127.0.0.1:0"}, {"unix", "USERS/socket"}, {"unixgram", "USERS/socket"}, {"unix", "@USERS"},
	} {
		t.Run(server.network, func(t *testing.T) {
			t.Parallel()
			inEachMode(t, func(t *testing.T, y yard) {
				address, isReached, err := listen(server.network, strings.Replace(server.address, "USERS", y.users, 1))
				if err != nil {
					t.Fatal(err)
				}
				script := "$PEER send " + server.network + " " + address
				_, report := y.run(t, script)
				want := []Refusal{{Connect, strings.Replace(address, "127.0.0.1", "localhost", 1)}}
				if isReached() || !slices.Equal(report.Refused, want) {
					t.Errorf("it was reached, or the refusals are %v", report.Refused)
				}
				y.Network = true
				if ended, report := y.run(t, script); !isReached() || !slices.Equal(report.Open, []string{"network", "sockets"}) {
					t.Errorf("with the network it was not reached, or %v are open: %s", report.Open, ended.Stdout)
				}
			})
		})
	}
}

func TestOtherHostsAreRefusedUnasked(t *testing.T) {
	k := new(keeper)
	if errno := k.checkServer(netip.MustParseAddr("192.0.2.1"), 443); errno != syscall.ENETUNREACH {
		t.Errorf("got %v", errno)
	}
}

func TestOthersProcessesAreOutOfReach(t *testing.T) {
	inEachMode(t, func(t *testing.T, y yard) {
		bystander := exec.Command("sleep", "60")
		bystander.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		if err := bystander.Start(); err != nil {
			t.Fatal(err)
		}
		ended, report := y.run(t, fmt.Sprintf("kill -KILL %d || kill -KILL -%[1]d", bystander.Process.Pid))
		_ = bystander.Process.Signal(syscall.SIGTERM)
		_ = bystander.Wait()
		if signal := bystander.ProcessState.Sys().(syscall.WaitStatus).Signal(); signal != syscall.SIGTERM || len(report.Refused) != 2 {
			t.Errorf("it was ended by %v, and the refusals are %v: %s", signal, report.Refused, ended.Stdout)
		}
	})
}

func TestASignalToAChildThatHasEndedIsNoRefusal(t *testing.T) {
	inEachMode(t, func(t *testing.T, y yard) {
		ended, report := y.run(t, "setsid true & wait; kill $! || kill -TERM -$!")
		if ended.ExitCode == 0 || len(report.Refused) != 0 {
			t.Errorf("it exited with %d, and the refusals are %v: %s", ended.ExitCode, report.Refused, ended.Stdout)
		}
	})
}

func TestADaemonEndsWithTheCommand(t *testing.T) {
	inEachMode(t, func(t *testing.T, y yard) {
		y.run(t, `setsid env -i flock lock sh -c 'touch held; exec sleep 60' >/dev/null 2>&1 & while [ ! -e held ]; do sleep 0.01; done`)
		if out, err := exec.Command("flock", "-w", "20", y.own+"/lock", "true").CombinedOutput(); err != nil {
			t.Errorf("the daemon still holds its lock: %v %s", err, out)
		}
	})
}

func TestHowTheCommandEndedIsKept(t *testing.T) {
	inEachMode(t, func(t *testing.T, y yard) {
		for script, want := range map[string]int{"exit 7": 7, "kill -KILL $$": -1} {
			if ended, _ := y.run(t, script); ended.ExitCode != want {
				t.Errorf("%s: got %d, want %d", script, ended.ExitCode, want)
			}
		}
	})
}

func TestMountsKeepChangesFromTheUsersFiles(t *testing.T) {
	inEachMode(t, func(t *testing.T, y yard) {
		y.Throwaway, y.Mounts = []string{y.users}, []Mount{{From: y.own, To: y.users + "/folder"}}
		before := listing(y.users)
		ended, report := y.run(t, `set -e; echo more >>$USERS/file; cat $USERS/file; rm $USERS/file; echo covered >$USERS/folder/new; cat new`)
		if worked := string(ended.Stdout) == "mine\nmore\ncovered\n"; worked != y.Namespaces || report.Spilled != y.Namespaces {
			t.Errorf("got %q", ended.Stdout)
		}
		if diff := cmp.Diff(before, listing(y.users)); diff != "" {
			t.Error(diff)
		}
	})
}

func TestWhatEachKernelLeavesOpen(t *testing.T) {
	for _, c := range []struct {
		name                string
		namespaces, watched bool
		abi                 int
		want                string
	}{
		{"everything", true, true, 7, ""},
		{"an old Landlock and seccomp", false, true, 1, ""},
		{"namespaces alone", true, false, 0, "sockets"},
		{"a new Landlock alone", false, false, 6, "metadata network sockets"},
		{"an old Landlock alone", false, false, 4, "metadata network signals sockets"},
	} {
		if got := strings.Join(describe(orders{Namespaces: c.namespaces}, c.abi, c.watched).Open, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
