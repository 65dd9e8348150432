package plugin

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/status"

	"github.com/verdict/verdict/internal/wire"
	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/pluginpb"
)

// grace is how long a process gets to exit by itself.
const grace = time.Second

// connection is a running plugin process that has shaken hands.
type connection struct {
	*process
	client *goplugin.Client
	rpc    pluginpb.PluginClient
	served []sdk.Info       // nil for the bundled plugins
	listed []*pluginpb.Info // the same, with the ecosystems' data
	brisk  bool             // it is known to exit when its stdin is closed
	conn   *grpc.ClientConn
}

// dial starts the program and connects to it. An error completes a sentence
// that begins with the program's title.
//
// go-plugin attaches to a process that we start. Its own launcher hands the
// plugin our stdin, leaves grandchildren running, and panics on some handshakes
// and log lines.
func (l *launcher) dial(ctx context.Context) (*connection, error) {
	p, err := startProcess(l.program, l.ahead.Swap(nil), l.log)
	if err != nil {
		return nil, fmt.Errorf("was not started: %w", err)
	}
	swept.Do(func() { go sweep(filepath.Dir(p.SocketDir)) })
	// A connection outlives its socket's name. Removing that now leaves nothing
	// to clean up, however verdict or the plugin comes to end.
	defer os.RemoveAll(p.SocketDir)
	c := &connection{process: p, brisk: !l.program.external}
	pluginpb.Prepare()
	// go-plugin's own waits have no deadline, but all end with the process.
	disarm := context.AfterFunc(ctx, p.kill)
	err = l.shakeHands(ctx, c)
	switch onTime := disarm(); {
	case onTime && err == nil:
		return c, nil
	case errors.Is(ctx.Err(), context.Canceled):
		err = errClosed
	case !onTime:
		err = fmt.Errorf("it was not ready within %s: check that it calls sdk.Serve, or raise timeouts { plugin = ... }", l.timeout)
	}
	p.kill()
	c.close()
	return nil, fmt.Errorf("did not start: %w", err)
}

func (l *launcher) shakeHands(ctx context.Context, c *connection) error {
	line, ok := c.firstLine()
	if !ok {
		return errors.New(c.epitaph(" before its handshake"))
	}
	socket, err := parseHandshake(line)
	if err != nil {
		return err
	}
	const window = 4 << 20 // a fixed window also spares the pings that would size it
	c.client = goplugin.NewClient(&goplugin.ClientConfig{
		Reattach: &goplugin.ReattachConfig{
			Protocol: goplugin.ProtocolGRPC, Addr: &net.UnixAddr{Net: "unix", Name: socket},
			ReattachFunc: func() (runner.AttachedRunner, error) { return c.process, nil },
		},
		Logger:     hclog.NewNullLogger(),
		SyncStdout: &lineWriter{each: c.logLine},
		SyncStderr: &lineWriter{each: c.logLine},
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(l.replyLimit)),
			grpc.WithIdleTimeout(0), // there is no socket to dial again
			grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(window),
		},
	})
	protocol, err := c.client.Client()
	client, ok := protocol.(*goplugin.GRPCClient)
	if err != nil || !ok || !connects(ctx, client.Conn) {
		if c.exitsWithin(grace / 10) {
			return errors.New(c.epitaph(" after its handshake"))
		}
		return errors.New("it does not serve gRPC on the socket in its handshake: listen there before printing it")
	}
	if c.conn, c.rpc = client.Conn, pluginpb.NewPluginClient(client.Conn); !l.program.external {
		return nil
	}
	// Without a deadline of its own, the call cannot end before the watchdog has fired.
	reply, err := c.rpc.List(context.WithoutCancel(ctx), listRequest())
	if err != nil {
		return fmt.Errorf("it cannot list its plugins: %s", brief(status.Convert(c.explain(err)).Message()))
	}
	c.listed = reply.Plugins
	c.served, err = infosFromWire(reply.Plugins)
	return err
}

// listRequest says which kinds this host knows.
func listRequest() *pluginpb.ListRequest {
	return &pluginpb.ListRequest{Kinds: wire.Convert[[]string](sdk.Kinds())}
}

// connects waits for the outcome of the first attempt to connect. gRPC lets
// calls through a moment before it reports that the connection is ready.
func connects(ctx context.Context, conn *grpc.ClientConn) bool {
	return conn.WaitForStateChange(ctx, connectivity.Connecting) && conn.GetState() != connectivity.TransientFailure
}

// parseHandshake returns the socket in a line "1|VERSION|unix|SOCKET|grpc".
func parseHandshake(line string) (string, error) {
	parts := strings.Split(strings.TrimSpace(line), "|")
	version, err := strconv.Atoi(parts[min(1, len(parts)-1)])
	switch {
	case len(parts) < 4 || err != nil || parts[0] != strconv.Itoa(goplugin.CoreProtocolVersion):
		return "", fmt.Errorf("it printed %q in place of its handshake: a plugin calls sdk.Serve, and logs to stderr", brief(line))
	case version > pluginpb.Version:
		return "", fmt.Errorf("it speaks protocol version %d, and this verdict speaks %d: upgrade verdict", version, pluginpb.Version)
	case version < pluginpb.Version:
		return "", fmt.Errorf("it speaks protocol version %d, and this verdict speaks %d: upgrade the plugin", version, pluginpb.Version)
	case parts[2] != "unix":
		return "", fmt.Errorf("it listens on %q: it must use a unix socket in $%s", brief(parts[2]), goplugin.EnvUnixSocketDir)
	case len(parts) < 5 || parts[4] != string(goplugin.ProtocolGRPC):
		return "", errors.New(`its handshake does not end in "|grpc": verdict speaks only gRPC`)
	case len(parts) > 5 && parts[5] != "":
		return "", errors.New("its handshake holds a certificate: serve without TLS")
	}
	return parts[3], nil
}

func (c *connection) offers() []sdk.Info { return c.served }
func (c *connection) abandon()           { c.kill() }

func (c *connection) read(ctx context.Context, request *pluginpb.ReadRequest) (*pluginpb.ReadReply, error) {
	reply, err := c.rpc.Read(ctx, request)
	return reply, c.explain(err)
}

// explain turns a lost connection into the reason for it, and sees to it that
// the process is replaced.
func (c *connection) explain(err error) error {
	if status.Code(err) != codes.Unavailable {
		return err
	}
	if c.exitsWithin(grace) {
		return errors.New(c.epitaph(""))
	}
	c.kill()
	return fmt.Errorf("it closed the connection: %s", status.Convert(err).Message())
}

func (c *connection) hangUp() bool {
	_ = c.Stdin.Close()
	return c.exitsWithin(3 * grace)
}

// close asks the process to exit, and then makes it. go-plugin's Kill alone
// waits for ever on a process that is stopped or busy.
func (c *connection) close() {
	defer time.AfterFunc(grace, c.kill).Stop()
	switch _ = c.Stdin.Close(); {
	case c.brisk && c.conn != nil:
		_ = c.conn.Close()
	case c.client != nil:
		c.client.Kill()
	}
	<-c.exited
}
