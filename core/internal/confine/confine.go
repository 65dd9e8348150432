// Package confine runs a command so that it can do no harm. The command may read what
// the user can read, write where the policy says, and talk to the servers that it starts.
//
// It guards against accidents, such as old or emptied code that cleans up the wrong
// folder. It is no defence against a program that sets out to break free.
package confine

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
)

// Policy says what a command may do. All paths are absolute and free of links.
type Policy struct {
	Temp     string   // the command's own temporary folder
	Writable []string // further files and folders that it may change
	Network  bool     // it may reach any server

	// These take effect only where the command can be given mounts of its own.
	Throwaway []string // folders that it may seem to change: the changes end with it
	Mounts    []Mount  // made in order
}

// Mount shows a folder, as it is outside, in another's place.
type Mount struct {
	From, To string
	ReadOnly bool
}

// Report says how a command was confined, and what it was kept from.
type Report struct {
	Means []string // namespaces, landlock, seccomp or seatbelt
	Open  []string // what they leave open: network, sockets, signals or metadata

	// Refused holds the first few refusals. Only if Watched does none mean that there was none.
	Refused []Refusal
	Watched bool
	Spilled bool // it changed a throwaway folder, where not all works as it does outside
}

// What a system can leave open.
const (
	openNetwork  = "network"  // servers that the command did not start
	openSockets  = "sockets"  // unix sockets that it did not make
	openSignals  = "signals"  // the user's processes
	openMetadata = "metadata" // the modes, owners and times of the user's files
)

// Unconfined is the report on a command that was run with no guard at all.
func Unconfined() Report {
	return Report{Open: []string{openMetadata, openNetwork, openSignals, openSockets, "writes"}}
}

// Refusal is something that a command tried and was kept from.
type Refusal struct {
	Action Action
	Target string // a path, an address or a process id
}

// Action is a kind of thing that can be refused.
type Action string

// The actions.
const (
	Write   Action = "write"
	Connect Action = "connect"
	Signal  Action = "signal"
)

// ErrUnavailable says that the system cannot confine writes, so the command was not run.
var ErrUnavailable = errors.New("this system cannot confine a command")

// IsUnder reports whether a path is one of the folders, or lies in one.
func IsUnder(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		rest, hasPrefix := strings.CutPrefix(path, folder)
		return hasPrefix && (rest == "" || rest[0] == '/' || strings.HasSuffix(folder, "/"))
	})
}

// Existing returns those of the paths that exist, free of links, as a policy needs them. The root does not count.
func Existing(paths ...string) (found []string) {
	for _, path := range paths {
		if resolved, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(resolved) && resolved != "/" {
			found = append(found, resolved)
		}
	}
	return found
}
