package sdk

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"sync"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/verdict/verdict/sdk/pluginpb"
)

// Serve serves the plugins to verdict, and returns when verdict is done with
// them or is gone. Call it last in main. It exits with status 1 if a plugin is
// badly declared, or if the program was not started by verdict.
//
// A panic in a plugin becomes an error. What a plugin writes to stderr, with
// log/slog or hclog for example, goes to verdict's log.
func Serve(plugins ...Plugin) {
	service, err := NewService(plugins...)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	if os.Getenv(pluginpb.CookieKey) != pluginpb.CookieValue {
		introduce(os.Stderr, plugins)
		os.Exit(1)
	}
	// verdict never writes to stdin, which therefore ends only when verdict does.
	lifeline := os.Stdin
	if null, err := os.Open(os.DevNull); err == nil {
		os.Stdin = null
	}
	done := make(chan struct{}, 2)
	go func() {
		_, _ = io.Copy(io.Discard, lifeline)
		done <- struct{}{}
	}()
	go func() {
		goplugin.Serve(&goplugin.ServeConfig{
			HandshakeConfig: goplugin.HandshakeConfig{ProtocolVersion: pluginpb.Version, MagicCookieKey: pluginpb.CookieKey, MagicCookieValue: pluginpb.CookieValue},
			Plugins:         goplugin.PluginSet{"verdict": registration{service: service}},
			GRPCServer:      grpcServer(os.Stdout, os.Stderr),
			Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, Output: os.Stderr, JSONFormat: true}),
		})
		done <- struct{}{}
	}()
	pluginpb.Prepare()
	<-done
}

func grpcServer(stdout, stderr *os.File) func([]grpc.ServerOption) *grpc.Server {
	// go-plugin sends these files through a stream, which loses the last lines
	// before an exit. The real ones reach verdict too, and lose nothing.
	restore := sync.OnceFunc(func() { os.Stdout, os.Stderr = stdout, stderr })
	intercept := func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
		restore()
		return handle(ctx, request)
	}
	return func(options []grpc.ServerOption) *grpc.Server {
		const window = 4 << 20 // a fixed window also spares the pings that would size it
		return grpc.NewServer(append(options, grpc.MaxRecvMsgSize(math.MaxInt32), grpc.UnaryInterceptor(intercept),
			grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(window))...)
	}
}

// introduce tells someone who ran the program by hand what to do with it.
func introduce(w io.Writer, plugins []Plugin) {
	fmt.Fprintf(w, "%s serves plugins to verdict, which starts it when they are needed:\n", filepath.Base(os.Args[0]))
	for _, p := range plugins {
		info := p.Info()
		fmt.Fprintf(w, "  %s/%s: %s\n", info.Kind, info.Name, info.Doc)
	}
	fmt.Fprint(w, "to use them, add plugin \"NAME\" { command = [...] } to verdict.hcl; to try them, run verdict plugin test -- COMMAND\n")
}

type registration struct {
	goplugin.NetRPCUnsupportedPlugin
	service pluginpb.PluginServer
}

func (r registration) GRPCServer(_ *goplugin.GRPCBroker, server *grpc.Server) error {
	pluginpb.RegisterPluginServer(server, r.service)
	return nil
}

func (registration) GRPCClient(_ context.Context, _ *goplugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return pluginpb.NewPluginClient(conn), nil
}
