// Package redistest starts a real redis-server for a test, on a Unix socket.
package redistest

import (
	"bufio"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

// Server is a redis-server that ends with its test. It syncs every write to
// disk, so its data outlasts Kill.
type Server struct {
	URL    string // for store.Open or VERDICT_STORE
	Socket string

	t    testing.TB
	dir  string
	args []string
	kill func()
}

// Start runs a server with extra arguments, such as "--requirepass", "x".
// Without redis-server or valkey-server it skips the test, or fails it in CI.
func Start(t testing.TB, args ...string) *Server {
	t.Helper()
	program, err := exec.LookPath("redis-server")
	if err != nil {
		program, err = exec.LookPath("valkey-server")
	}
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal("CI must install redis-server")
	} else if err != nil {
		t.Skip("needs redis-server")
	}
	dir, err := os.MkdirTemp("/tmp", "redis") // t.TempDir can be too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{t: t, dir: dir, Socket: filepath.Join(dir, "socket"), kill: func() {}}
	s.URL = "unix://" + s.Socket
	s.args = append([]string{
		program, "--port", "0", "--bind", "127.0.0.1", "--unixsocket", s.Socket, "--dir", dir, "--logfile", "log",
		"--save", "", "--appendonly", "yes", "--appendfsync", "always",
	}, args...)
	t.Cleanup(func() {
		s.Kill()
		_ = os.RemoveAll(dir)
	})
	s.Restart()
	return s
}

// Kill ends the server as a crash would.
func (s *Server) Kill() { s.kill() }

// Restart kills the server, if it runs, and starts it again on the same data.
func (s *Server) Restart() {
	s.t.Helper()
	s.Kill()
	cmd := exec.Command(s.args[0], s.args[1:]...)
	if err := cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	s.kill = func() {
		_ = cmd.Process.Kill()
		<-exited
	}
	for giveUp := time.After(time.Minute); !s.answers(); {
		select {
		case <-time.After(5 * time.Millisecond):
			continue
		case <-exited:
		case <-giveUp:
		}
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		s.t.Fatalf("%v did not start:\n%s", s.args, log)
	}
}

// answers reports whether the server replies to a command, if only to ask for a password.
// Its socket takes connections earlier, before the other ports are open and the data is read.
func (s *Server) answers() bool {
	conn, err := net.Dial("unix", s.Socket)
	if err != nil {
		return false
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Second))
	if _, err := conn.Write([]byte("PING\r\n")); err != nil {
		return false
	}
	reply, err := bufio.NewReader(conn).ReadString('\n')
	return err == nil && !strings.HasPrefix(reply, "-LOADING")
}

// Client returns a plain client, to look at keys as a script would.
func (s *Server) Client() *redis.Client {
	client := redis.NewClient(&redis.Options{Network: "unix", Addr: s.Socket})
	s.t.Cleanup(func() { _ = client.Close() })
	return client
}
