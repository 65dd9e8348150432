// Package spawn starts a plugin's process, with the pipes, the variables and the
// socket folder that the protocol asks for.
//
// The verdict command calls it before the large libraries are initialised. Go
// initialises a package after its imports, so this one does without fmt, os/exec,
// path/filepath and the rest of verdict.
package spawn

import (
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// protocolEnv holds pluginpb's cookie and version.
var protocolEnv = []string{"VERDICT_PLUGIN=1", "PLUGIN_PROTOCOL_VERSIONS=1"}

// Command is a program that serves plugins.
type Command struct {
	Path string
	Args []string // the first is the program's name
	Dir  string
	Env  []string
}

// Child is a started process that leads a group of its own. Its owner waits for
// it, closes its files and removes SocketDir.
type Child struct {
	Args           []string
	Process        *os.Process
	Stdin          *os.File // never written to: its end tells the plugin that we are gone
	Stdout, Stderr *os.File
	SocketDir      string
}

// Start starts a command that is to listen in socketDir. On Linux the child is
// killed when the calling thread ends.
func Start(command Command, socketDir string) (*Child, error) {
	var readers, writers [3]*os.File // of stdin, stdout and stderr
	var err error
	for i := 0; i < len(readers) && err == nil; i++ {
		readers[i], writers[i], err = os.Pipe()
	}
	theirs := []*os.File{readers[0], writers[1], writers[2]}
	defer closeAll(theirs...)
	child := &Child{Args: command.Args, Stdin: writers[0], Stdout: readers[1], Stderr: readers[2], SocketDir: socketDir}
	if err == nil {
		env := slices.Concat(protocolEnv, []string{"PLUGIN_UNIX_SOCKET_DIR=" + socketDir})
		child.Process, err = os.StartProcess(command.Path, command.Args, &os.ProcAttr{
			Dir: command.Dir, Env: override(command.Env, env), Files: theirs, Sys: processAttributes(),
		})
	}
	if err != nil {
		child.CloseFiles()
		return nil, err
	}
	return child, nil
}

// CloseFiles closes our ends of the pipes.
func (c *Child) CloseFiles() { closeAll(c.Stdin, c.Stdout, c.Stderr) }

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // a nil file only gives an error
	}
}

// Env keeps the user's secrets from a plugin, and adds its own NAME=VALUE pairs.
func Env(own ...string) []string {
	var env []string
	// The last two let Go's coverage and race tools follow into a plugin.
	for _, name := range []string{"PATH", "HOME", "TMPDIR", "LANG", "LC_ALL", "TZ", "GOCOVERDIR", "GORACE"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return override(env, own)
}

// BundledEnv is the environment of the bundled plugins' process.
func BundledEnv() []string {
	// Given the number, the child need not work it out from its cgroup.
	return Env("GOMAXPROCS=" + strconv.Itoa(runtime.GOMAXPROCS(0)))
}

// override returns env with the pairs in place of those that have the same names.
func override(env, pairs []string) []string {
	env = slices.Clone(env)
	for _, pair := range pairs {
		name, _, _ := strings.Cut(pair, "=")
		env = slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") })
	}
	return append(env, pairs...)
}
