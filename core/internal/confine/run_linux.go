package confine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/verdict/verdict/core/internal/process"
)

// Run is process.Run under a policy. It starts this program again as the command's keeper,
// in namespaces if it may make them and else without.
func Run(ctx context.Context, policy Policy, spec process.Spec) (*process.Result, Report, error) {
	var causes []string
	for _, namespaces := range []bool{true, false} {
		ended, report, err := runKeeper(ctx, orders{policy, namespaces}, spec)
		if err == nil || ctx.Err() != nil {
			return ended, report, ctx.Err()
		}
		causes = append(causes, err.Error())
	}
	return nil, Report{}, fmt.Errorf("%w: with namespaces, %s; without, %s", ErrUnavailable, causes[0], causes[1])
}

// runKeeper returns an error only if the command was not started.
func runKeeper(ctx context.Context, o orders, spec process.Spec) (*process.Result, Report, error) {
	answers, err := os.CreateTemp(o.Temp, "")
	if err != nil {
		return nil, Report{}, err
	}
	defer answers.Close()
	encoded, err := json.Marshal(o)
	if err = errors.Join(err, os.Remove(answers.Name())); err != nil {
		return nil, Report{}, err
	}
	lifeline, held, err := os.Pipe()
	if err != nil {
		return nil, Report{}, err
	}
	defer lifeline.Close()
	defer held.Close()
	spec.Argv = slices.Concat([]string{"/proc/self/exe", keeperFlag, string(encoded)}, spec.Argv)
	spec.Files, spec.Attributes = []*os.File{answers, lifeline}, &syscall.SysProcAttr{Setpgid: true}
	if o.Namespaces {
		spec.Attributes = newNamespaces(o.Network)
	}
	ended, err := process.Run(ctx, spec)
	if errno, isRefused := errors.AsType[syscall.Errno](err); isRefused {
		return nil, Report{}, errno
	} else if err != nil {
		return nil, Report{}, err
	}
	var a answer
	if err := json.NewDecoder(io.NewSectionReader(answers, 0, 1<<20)).Decode(&a); err != nil && !ended.TimedOut {
		return nil, Report{}, fmt.Errorf("verdict could not start itself again: %s", strings.TrimSpace(string(ended.Stdout)))
	}
	if a.Failure != "" {
		return nil, Report{}, errors.New(a.Failure)
	}
	if a.Signalled {
		ended.ExitCode = -1
	}
	return ended, a.Report, nil
}

// newNamespaces gives the keeper the user's own ids, and the rights that it needs to set up.
func newNamespaces(sharesNetwork bool) *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{
		Setpgid:     true,
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}},
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER, unix.CAP_CHOWN},
	}
	if !sharesNetwork {
		attributes.Cloneflags |= unix.CLONE_NEWNET
	}
	if os.Geteuid() == 0 { // root can read other users' files only while their ids are known
		attributes.UidMappings, attributes.GidMappings = knownIDs("uid_map"), knownIDs("gid_map")
		setgroups, _ := os.ReadFile("/proc/self/setgroups")
		attributes.GidMappingsEnableSetgroups = strings.HasPrefix(string(setgroups), "allow")
	}
	return attributes
}

// knownIDs maps each id that this process knows to itself.
func knownIDs(file string) (ranges []syscall.SysProcIDMap) {
	table, _ := os.ReadFile("/proc/self/" + file) // without it the keeper fails to set up
	for line := range strings.Lines(string(table)) {
		var first, outside, size int
		if _, err := fmt.Sscan(line, &first, &outside, &size); err == nil {
			ranges = append(ranges, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: size})
		}
	}
	return ranges
}
