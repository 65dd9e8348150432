//go:build !linux

package confine

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/process"
)

// Run is process.Run under a policy, which macOS's sandbox-exec applies.
func Run(ctx context.Context, policy Policy, spec process.Spec) (*process.Result, Report, error) {
	report := Report{Means: []string{"seatbelt"}}
	netstat, err := exec.CommandContext(ctx, "/usr/sbin/netstat", "-an").Output()
	if policy.Network {
		report.Open = []string{openNetwork, openSockets}
	} else if err != nil {
		report.Open = []string{openNetwork}
	}
	sandbox := []string{"/usr/bin/sandbox-exec", "-p", seatbeltProfile(policy, listeningPorts(string(netstat)))}
	// It cannot be nested, and its own failure would look like the command's.
	if out, err := exec.CommandContext(ctx, sandbox[0], sandbox[1], sandbox[2], "/usr/bin/true").CombinedOutput(); err != nil {
		return nil, Report{}, fmt.Errorf("%w: sandbox-exec: %s (%w)", ErrUnavailable, strings.TrimSpace(string(out)), err)
	}
	spec.Argv, spec.NoDaemons = slices.Concat(sandbox, spec.Argv), true
	ended, err := process.Run(ctx, spec)
	return ended, report, err
}
