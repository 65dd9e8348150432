package plugin_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/plugin"
	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/pluginpb"
)

// TestMain makes the test binary a plugin when it is run as "BINARY act ROLE".
// A role adds its process id to the file "pids" in its working folder, if there is one.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "act" {
		os.Exit(m.Run())
	}
	if pids, err := os.OpenFile("pids", os.O_APPEND|os.O_WRONLY, 0); err == nil {
		fmt.Fprintln(pids, os.Getpid())
	}
	act(os.Args[2], os.Args[3:])
}

func act(role string, args []string) {
	switch role {
	case "sdk":
		sdk.Serve(testPlugins()...)
	case "judging":
		sdk.Serve(judgingPlugins()...)
	case "v1 sdk":
		sdk.Serve(v1Plugins()...)
	case "v1 replay":
		_ = grpc.NewServer(grpc.UnknownServiceHandler(replay)).Serve(listen())
	case "sleep":
		time.Sleep(time.Hour)
	case "print":
		fmt.Println(args[0])
		time.Sleep(time.Hour)
	case "panic":
		panic("no licence file")
	case "misdeclared":
		sdk.Serve(&sdk.Pattern{Name: "lazy", Kind: sdk.Confidence})
	case "deaf": // accepts a connection, and never speaks
		listener := listen()
		defer listener.Close()
		time.Sleep(time.Hour)
	case "parent": // leaves a child that holds its stderr
		child := exec.Command(os.Args[0], "act", "sleep")
		child.Stderr = os.Stderr
		_ = child.Start()
		pids, _ := os.OpenFile("pids", os.O_APPEND|os.O_WRONLY, 0)
		fmt.Fprintln(pids, child.Process.Pid)
		sdk.Serve(testPlugins()...)
	case "wrapper": // as a shell script would, without exec
		child := exec.Command(os.Args[0], "act", "sdk")
		child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
		_ = child.Run()
	case "foreign": // knows only the Plugin service, and ignores its stdin
		server := grpc.NewServer()
		pluginpb.RegisterPluginServer(server, foreign{list: args})
		_ = server.Serve(listen())
	case "host": // has a plugin read each line of its own stdin
		dir, _ := os.Getwd()
		cfg, _ := config.Parse(dir, filepath.Join(dir, "verdict.hcl"), []byte(acme(args...)))
		h := plugin.New(plugin.Options{Config: cfg})
		_, err := find(h, "stdin")
		fmt.Println("ready", err)
		_, _ = io.Copy(os.Stdout, os.Stdin)
		_ = h.Close()
	}
}

func listen() net.Listener {
	listener, err := net.Listen("unix", filepath.Join(os.Getenv("PLUGIN_UNIX_SOCKET_DIR"), "s"))
	if err != nil {
		panic(err)
	}
	fmt.Printf("1|1|unix|%s|grpc\n", listener.Addr())
	return listener
}

// foreign lists the KIND/NAME pairs that it was given.
type foreign struct {
	pluginpb.UnimplementedPluginServer
	list []string
}

func (f foreign) List(context.Context, *pluginpb.ListRequest) (*pluginpb.ListReply, error) {
	reply := new(pluginpb.ListReply)
	for _, id := range f.list {
		kind, name, _ := strings.Cut(id, "/")
		reply.Plugins = append(reply.Plugins, &pluginpb.Info{Kind: kind, Name: name})
	}
	return reply, nil
}

func (foreign) Read(_ context.Context, request *pluginpb.ReadRequest) (*pluginpb.ReadReply, error) {
	switch request.Text {
	case "no results":
		return new(pluginpb.ReadReply), nil
	case "not utf-8":
		reply := new(pluginpb.ReadReply)
		reply.ProtoReflect().SetUnknown([]byte{0x0a, 3, 0x0a, 1, 0xff})
		return reply, nil
	case "hang":
		time.Sleep(time.Hour)
	}
	return &pluginpb.ReadReply{Results: []*pluginpb.Result{{}}}, nil
}

// testPlugins do what their input tells them to.
func testPlugins() []sdk.Plugin {
	return []sdk.Plugin{
		&sdk.Pattern{Name: "calm", Doc: "any number", Kind: sdk.Confidence, Find: sdk.Regexp(`(?P<value>\d\.\d+)`)},
		&sdk.Pattern{Name: "moody", Kind: sdk.Confidence, Find: moody},
		&sdk.Pattern{Name: "mirror", Kind: sdk.Feedback, Find: func(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
			return []sdk.Match{{End: 1, Label: "label", Value: "WARNING", Scope: sdk.ScopeParent, Text: fmt.Sprintf("%+v", *report)}}, nil
		}},
		&sdk.Adapter{Name: "runs", Parse: func(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
			if strings.HasPrefix(output.Text, "size") {
				return &sdk.Run{Passed: len(output.Text)}, nil
			}
			return testRuns()[output.Text], nil
		}},
		&sdk.Envelope{Name: "messages", Unwrap: func(_ context.Context, output []byte) (*sdk.Message, error) {
			return testMessages()[string(output)], nil
		}},
	}
}

func moody(ctx context.Context, report *sdk.Report) ([]sdk.Match, error) {
	value := func(text string) ([]sdk.Match, error) { return []sdk.Match{{Value: text}}, nil }
	switch report.Source {
	case "error":
		return nil, errors.New("the \x1b[2Jtable is missing\nsecond line")
	case "mute error":
		return nil, errors.New("")
	case "panic":
		return []sdk.Match{{Value: report.Blocks[5].Text}}, nil
	case "hang":
		select {}
	case "wait":
		<-ctx.Done()
		return nil, ctx.Err()
	case "exit":
		fmt.Fprint(os.Stderr, "out of patience")
		os.Exit(7)
	case "goroutine panic":
		go panic("in the background")
		select {}
	case "killed":
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	case "frozen":
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
		select {}
	case "block":
		return []sdk.Match{{Block: 1}}, nil
	case "span":
		return []sdk.Match{{Start: 2, End: 5}}, nil
	case "é":
		return []sdk.Match{{End: 1}}, nil
	case "scope":
		return []sdk.Match{{Scope: 9}}, nil
	case "cut":
		return value("caf\xc3")
	case "flood":
		return value(strings.Repeat("x", 21<<20))
	case "pid":
		return value(strconv.Itoa(os.Getpid()))
	case "env":
		return value(strings.Join(os.Environ(), "\n"))
	case "stdin":
		_, _ = io.ReadAll(os.Stdin)
	case "log":
		fmt.Println("on stdout")
		fmt.Fprintln(os.Stderr, `{"@message":1}`)
		fmt.Fprintln(os.Stderr, `{"@level":"error","@message":"from hclog","@timestamp":"now","key":"value"}`)
		fmt.Fprintln(os.Stderr, strings.Repeat("long ", 100_000))
		slog.Info("chatter")
		slog.Warn("from \x1b[2Jslog")
	}
	return nil, nil
}

func testRuns() map[string]*sdk.Run {
	return map[string]*sdk.Run{
		"full": {
			Finished: true, Passed: 1, Failed: 2, Skipped: 3, Uncounted: true, Duration: 1500 * time.Microsecond,
			Tests:    []sdk.Test{{Suite: "s", Name: "n", Status: sdk.Skipped, File: "f", Line: 4, Message: "m"}},
			Errors:   []sdk.RunError{{Kind: sdk.Crash, Message: "boom"}},
			Coverage: sdk.Coverage{Lines: new(0.0), Branches: new(80.5)},
		},
		"negative": {Finished: true, Passed: 2, Failed: -1},
		"hidden":   {Finished: true, Passed: 2, Tests: []sdk.Test{{Name: "broken", Status: sdk.Failed}}},
		"nan":      {Coverage: sdk.Coverage{Lines: new(math.NaN())}},
		"status":   {Tests: []sdk.Test{{Name: "odd", Status: 7}}},
		"duration": {Duration: -1},
		"kindless": {Errors: []sdk.RunError{{Message: "boom"}}},
	}
}

func testMessages() map[string]*sdk.Message {
	return map[string]*sdk.Message{
		"full": {
			Text: "t", InputTokens: 1, OutputTokens: 2, Cost: 0.25,
			Error: &sdk.AgentError{Kind: sdk.Quota, Message: "m", ResetsAt: time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)},
		},
		"odd":    {Error: &sdk.AgentError{Kind: "sulking"}},
		"refund": {Cost: -1},
	}
}
