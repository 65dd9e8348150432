package confine

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// ownSockets is what the keeper knows of the sockets that the command has made.
type ownSockets struct {
	inodes map[string]bool
	ports  map[uint16]bool // those found to be its own
}

// socketCalls lists the calls that give a socket an address, or aim it at one. Landlock cannot tell the
// command's own servers from others, and a network namespace does not hide unix sockets that have a path.
func (k *keeper) socketCalls() []call {
	if k.Network {
		return nil
	}
	// on has the keeper claim the socket, which any of these calls can bind.
	on := func(check func(request) unix.Errno) func(request) unix.Errno {
		return func(r request) unix.Errno {
			link, _ := os.Readlink(r.proc("fd/%d", r.intArg(0)))
			k.sockets.inodes[strings.Trim(link, "socket:[]")] = true
			return check(r)
		}
	}
	const anyLength = 1<<32 - 1
	return []call{
		{number: unix.SYS_BIND, check: on(k.checkBind)},
		{number: unix.SYS_LISTEN, check: on(func(request) unix.Errno { return 0 })},
		{number: unix.SYS_CONNECT, check: on(func(r request) unix.Errno { return k.checkAddress(r, r.args[1], r.intArg(2)) })},
		{number: unix.SYS_SENDTO, check: on(func(r request) unix.Errno { return k.checkAddress(r, r.args[4], r.intArg(5)) }), maskedArg: 5, mask: anyLength},
		{number: unix.SYS_SENDMSG, check: on(func(r request) unix.Errno { return k.checkMessages(r, 1) })},
		{number: unix.SYS_SENDMMSG, check: on(func(r request) unix.Errno { return k.checkMessages(r, r.intArg(2)) })},
	}
}

// checkBind takes note of a unix socket that is to be made where the command may not write.
func (k *keeper) checkBind(r request) unix.Errno {
	address := r.readAddress(r.args[1], r.intArg(2))
	if len(address) > 2 && binary.NativeEndian.Uint16(address) == unix.AF_UNIX && address[2] != 0 {
		k.isRefused(resolve(r.socketPath(address[2:]), false))
	}
	return 0
}

// checkMessages checks the addresses in an array of struct mmsghdr, each of which starts with one and its length.
func (k *keeper) checkMessages(r request, count int) unix.Errno {
	const size, mostSent = 64, 1024
	for i := range min(count, mostSent) {
		header := r.read(r.args[1]+uint64(i*size), 12)
		if len(header) < 12 {
			return unix.EACCES
		}
		if errno := k.checkAddress(r, binary.NativeEndian.Uint64(header), int(binary.NativeEndian.Uint32(header[8:]))); errno != 0 {
			return errno
		}
	}
	return 0
}

func (r request) readAddress(at uint64, length int) []byte {
	return r.read(at, min(max(length, 0), unix.SizeofSockaddrAny))
}

// checkAddress lets a call through if it is aimed at a socket of the command's own.
func (k *keeper) checkAddress(r request, at uint64, length int) unix.Errno {
	if at == 0 || length == 0 {
		return 0 // the socket is connected already
	}
	address := r.readAddress(at, length)
	if len(address) < 2 {
		return unix.EACCES
	}
	host := func(from, to int) netip.Addr {
		ip, _ := netip.AddrFromSlice(address[from:to])
		return ip.Unmap()
	}
	switch family := binary.NativeEndian.Uint16(address); {
	case family == unix.AF_UNSPEC, family == unix.AF_NETLINK:
		return 0
	case family == unix.AF_UNIX && len(address) > 2:
		return k.checkUnixSocket(r, address[2:])
	case family == unix.AF_INET && len(address) >= 8:
		return k.checkServer(host(4, 8), binary.BigEndian.Uint16(address[2:]))
	case family == unix.AF_INET6 && len(address) >= 24:
		return k.checkServer(host(8, 24), binary.BigEndian.Uint16(address[2:]))
	}
	return unix.EAFNOSUPPORT
}

// checkServer gives the errors that a private loopback would.
func (k *keeper) checkServer(host netip.Addr, port uint16) unix.Errno {
	if !host.IsLoopback() && !host.IsUnspecified() {
		k.note(Connect, netip.AddrPortFrom(host, port).String())
		return unix.ENETUNREACH
	}
	if port == 0 || k.sockets.ports[port] { // a resolver tries port 0 to learn its own address
		return 0
	}
	target := fmt.Sprintf("localhost:%d", port)
	if !k.sockets.ownsAll(socketsOnPort(port)) {
		k.note(Connect, target)
		return unix.ECONNREFUSED
	}
	// What was refused before was only waiting for the server to start.
	k.sockets.ports[port] = true
	k.tell(func(a *answer) {
		a.Refused = slices.DeleteFunc(a.Refused, func(r Refusal) bool { return r.Target == target })
	})
	return 0
}

func (k *keeper) checkUnixSocket(r request, name []byte) unix.Errno {
	if isAbstract := name[0] == 0; isAbstract {
		shown := strings.ReplaceAll(string(name), "\x00", "@")
		if k.sockets.ownsAll(socketsNamed(shown)) {
			return 0
		}
		k.note(Connect, shown)
		return unix.ECONNREFUSED
	}
	socket := resolve(r.socketPath(name), true)
	info, err := os.Stat(socket.path)
	if err != nil {
		return unix.ENOENT
	}
	const clockTick = 20 * time.Millisecond // a file's time lags by up to one
	if IsUnder(socket.path, slices.Concat(k.writable, k.throwaways)...) && info.ModTime().After(k.began.Add(-clockTick)) {
		return 0
	}
	k.note(Connect, socket.path)
	return unix.ECONNREFUSED
}

func (r request) socketPath(name []byte) string {
	name, _, _ = bytes.Cut(name, []byte{0})
	return r.join(r.proc("cwd"), string(name))
}

// ownsAll reports whether there are sockets, and none but the command's.
func (s ownSockets) ownsAll(inodes []string) bool {
	return len(inodes) > 0 && !slices.ContainsFunc(inodes, func(inode string) bool { return !s.inodes[inode] })
}

// socketsOnPort returns the inodes of the sockets that can receive on a port.
func socketsOnPort(port uint16) (inodes []string) {
	const address, state, inode = 1, 3, 9
	const listening = "0A"
	for _, table := range []string{"tcp", "tcp6", "udp", "udp6"} {
		for _, row := range socketTable(table, inode) {
			receives := row[state] == listening || strings.HasPrefix(table, "udp")
			if receives && strings.HasSuffix(row[address], fmt.Sprintf(":%04X", port)) {
				inodes = append(inodes, row[inode])
			}
		}
	}
	return inodes
}

// socketsNamed returns the inodes of the unix sockets that can receive under a name.
func socketsNamed(name string) (inodes []string) {
	const state, inode, path = 5, 6, 7
	const unconnected = "01"
	for _, row := range socketTable("unix", path) {
		if row[state] == unconnected && strings.Join(row[path:], " ") == name {
			inodes = append(inodes, row[inode])
		}
	}
	return inodes
}

// socketTable returns the rows of a table in /proc/net that have a column.
func socketTable(name string, column int) (rows [][]string) {
	table, _ := os.ReadFile("/proc/net/" + name) // a kernel without the protocol has none
	for line := range strings.Lines(string(table)) {
		if row := strings.Fields(line); len(row) > column {
			rows = append(rows, row)
		}
	}
	return rows
}
