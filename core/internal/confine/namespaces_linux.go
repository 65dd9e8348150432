package confine

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// setUpNamespaces makes everything read-only but what the policy names, and brings up a
// private loopback. It returns the folders that it could make throwaways.
func setUpNamespaces(p Policy) (throwaways []string, err error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return nil, fmt.Errorf("cannot have mounts of its own: %w", err)
	}
	var mounts []Mount
	for _, path := range append(slices.Clone(p.Writable), p.Temp) {
		mounts = append(mounts, Mount{From: path, To: path})
	}
	// Each is taken as it is now, before anything covers it.
	var trees []int
	for _, m := range append(mounts, p.Mounts...) {
		tree, err := cloneTree(m)
		if err != nil {
			return nil, fmt.Errorf("cannot mount %s: %w", m.From, err)
		}
		trees = append(trees, tree)
	}
	if err := makeReadOnly(unix.AT_FDCWD, "/"); err != nil {
		return nil, fmt.Errorf("cannot make mounts read-only: %w", err)
	}
	throwaways = mountThrowaways(append(slices.Clone(p.Throwaway), sharedMemory), p.Temp)
	for i, m := range append(mounts, p.Mounts...) {
		if err := unix.MoveMount(trees[i], "", unix.AT_FDCWD, m.To, unix.MOVE_MOUNT_F_EMPTY_PATH); err != nil {
			return nil, fmt.Errorf("cannot mount %s: %w", m.To, err)
		}
	}
	if err := unix.Mount("proc", "/proc", "proc", unix.MS_RDONLY|unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		return nil, fmt.Errorf("cannot mount /proc: %w", err)
	}
	if !p.Network {
		err = bringUpLoopback()
	}
	// The working folder is still the one beneath the new mounts.
	return throwaways, errors.Join(err, os.Chdir(dir))
}

func cloneTree(m Mount) (fd int, err error) {
	fd, err = unix.OpenTree(unix.AT_FDCWD, m.From, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
	if err == nil && m.ReadOnly {
		err = makeReadOnly(fd, "")
	}
	return fd, err
}

func makeReadOnly(dirFD int, path string) error {
	return unix.MountSetattr(dirFD, path, unix.AT_RECURSIVE|unix.AT_EMPTY_PATH, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
}

// mountThrowaways lays a layer of memory over each folder that can take one, and returns those.
// One that has a mount inside it cannot, and stays read-only. The layers are mounted at
// spare, which the caller must cover.
func mountThrowaways(folders []string, spare string) (mounted []string) {
	if unix.Mount("tmpfs", spare, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "size=1g") != nil || os.Chdir(spare) != nil {
		return nil
	}
	// In order, a folder comes before those in it.
	for i, folder := range slices.Sorted(slices.Values(folders)) {
		if !IsUnder(folder, mounted...) && mountThrowaway(folder, i) == nil {
			mounted = append(mounted, folder)
		}
	}
	return mounted
}

// mountThrowaway makes its layer in the working folder. The options name no real path, which could hold a comma.
func mountThrowaway(folder string, n int) error {
	lower, err := os.Open(folder)
	if err != nil {
		return err
	}
	defer lower.Close()
	info, err := lower.Stat()
	if err != nil {
		return err
	}
	upper, work := fmt.Sprint("upper", n), fmt.Sprint("work", n)
	if err := errors.Join(os.Mkdir(upper, 0o700), os.Chmod(upper, info.Mode()), os.Mkdir(work, 0o700)); err != nil {
		return err
	}
	options := fmt.Sprintf("lowerdir=/proc/self/fd/%d,upperdir=%s,workdir=%s,userxattr", lower.Fd(), upper, work)
	return unix.Mount("overlay", folder, "overlay", unix.MS_NOSUID|unix.MS_NODEV, options)
}

func bringUpLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err == nil {
		defer unix.Close(socket)
		request, _ := unix.NewIfreq("lo") // only a long name is refused
		request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK)
		err = unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
	}
	if err != nil {
		return fmt.Errorf("cannot bring up a loopback: %w", err)
	}
	return nil
}
