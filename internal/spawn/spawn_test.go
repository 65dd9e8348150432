package spawn

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strconv"
	"syscall"
	"testing"

	goplugin "github.com/hashicorp/go-plugin"

	"github.com/verdict/verdict/sdk/pluginpb"
)

func TestTheChildGetsTheProtocolsVariables(t *testing.T) {
	env := []string{pluginpb.CookieKey + "=the block's own", "OWN=kept"}
	child, err := Start(Command{Path: "/usr/bin/env", Args: []string{"env"}, Env: env}, "/sockets")
	if err != nil {
		t.Fatal(err)
	}
	defer child.CloseFiles()
	got, _ := io.ReadAll(child.Stdout)
	_, _ = child.Process.Wait()
	want := "OWN=kept\n" + pluginpb.CookieKey + "=" + pluginpb.CookieValue + "\n" +
		"PLUGIN_PROTOCOL_VERSIONS=" + strconv.Itoa(pluginpb.Version) + "\n" + goplugin.EnvUnixSocketDir + "=/sockets\n"
	if string(got) != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestDiscardAheadLeavesNothing(t *testing.T) {
	StartAhead("/bin/sleep", "60")
	child := ahead.Load()
	if child == nil {
		t.Fatal("nothing was started")
	}
	DiscardAhead()
	if err := syscall.Kill(child.Process.Pid, 0); !errors.Is(err, syscall.ESRCH) {
		t.Errorf("the process is still there: %v", err)
	}
	if _, err := os.Stat(child.SocketDir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the socket's folder is still there: %v", err)
	}
}
