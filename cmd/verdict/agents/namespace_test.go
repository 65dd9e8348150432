//go:build linux

package agents

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	insideName   = "scripted-inside" // the second half of the command "scripted"
	cliFolder    = "AGENT_CLI_BIN"   // the variable that names the CLIs' folder
	modelAddress = "127.0.0.1:8787"  // free, since each command has a network of its own
	exitHarness  = 99                // the command did not run, or did not follow the script
)

// enterNamespace goes on in new user and network namespaces.
func enterNamespace(args []string) int {
	cmd := exec.Command(insideName, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	return runAttached(cmd)
}

// runWithModel runs a command beside the model, and fails unless every step was played.
// It ends stderr with the command's exit status, since a script can only tell zero from the rest.
func runWithModel(steps string, argv []string) int {
	m, err := loadModel(steps)
	if err = errors.Join(err, raiseLoopback()); err != nil {
		return fail(err)
	}
	listener, err := net.Listen("tcp", modelAddress)
	if err != nil {
		return fail(err)
	}
	go func() { _ = http.Serve(listener, m) }()
	if folder := os.Getenv(cliFolder); folder != "" {
		_ = os.Setenv("PATH", folder+":"+os.Getenv("PATH"))
	}
	status := runAttached(exec.Command(argv[0], argv[1:]...))
	fmt.Fprintf(os.Stderr, "exit status %d\n", status)
	if err := m.check(); err != nil {
		return fail(err)
	}
	return 0
}

// raiseLoopback brings up the only interface, and refuses a network that has another one up.
func raiseLoopback() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 {
			return fmt.Errorf("this is no new network namespace: %s is up", i.Name)
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

func runAttached(cmd *exec.Cmd) int {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return fail(err)
	}
	return cmd.ProcessState.ExitCode()
}

func fail(err error) int {
	fmt.Fprintln(os.Stderr, "scripted:", err)
	return exitHarness
}
