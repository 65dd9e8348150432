package plugin_test

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/verdict/verdict/core/internal/plugin"
	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/pluginpb"
)

// These tests hold both sides to bytes that protocol version 1 sent. If one
// fails, plugins in use would break: mend the code, and leave the recording.

//go:embed testdata/protocol-v1.txt
var recording string

type exchange struct {
	method         string
	request, reply []byte
}

func recorded() (all []exchange) {
	unhex := func(text string) []byte {
		data, err := hex.DecodeString(strings.Trim(text, "<>"))
		if err != nil {
			panic(err)
		}
		return data
	}
	for line := range strings.Lines(recording) {
		if words := strings.Fields(line); strings.HasPrefix(line, "/") {
			all = append(all, exchange{words[0], unhex(words[1]), unhex(words[2])})
		}
	}
	return all
}

// raw returns a message that is sent as exactly these bytes.
func raw(data []byte) *emptypb.Empty {
	message := new(emptypb.Empty)
	message.ProtoReflect().SetUnknown(data)
	return message
}

// What the recording means.
var (
	v1Report = &sdk.Report{Source: "café", Blocks: []sdk.Block{{Kind: sdk.Heading, Line: 1, Parent: -1, Quoted: true, FrontMatter: true, Unchecked: true}, {
		Kind: sdk.Value, Line: 2, Text: "high risk", Label: "label", Level: 3, Lead: 4, Marker: "-", Emoji: "✅", Language: "json",
		Code: []sdk.Span{{Start: 1, End: 2}}, Struck: []sdk.Span{{Start: 3, End: 5}}, Continues: true, Aside: true, Checked: true,
	}}}
	v1Matches = []sdk.Match{{Block: 1, Start: 2, End: 4, Label: "severity", Value: "CRITICAL", Scope: sdk.ScopeParent, Text: "risk"}}
	v1Run     = &sdk.Run{
		Finished: true, Passed: 1, Failed: 2, Skipped: 3, Uncounted: true, Duration: 1500 * time.Microsecond,
		Tests: []sdk.Test{
			{Suite: "cart", Name: "rounds", Status: sdk.Failed, File: "cart.go", Line: 4, Message: "off by one"},
			{Name: "adds", Status: sdk.Passed}, {Name: "later", Status: sdk.Skipped},
		},
		Errors:   []sdk.RunError{{Kind: sdk.Crash, Message: "boom"}},
		Coverage: sdk.Coverage{Lines: new(0.0), Branches: new(80.5)},
	}
	v1Message = &sdk.Message{
		Text: "done", InputTokens: 1, OutputTokens: 2, Cost: 0.25,
		Error: &sdk.AgentError{Kind: sdk.Quota, Message: "wait", ResetsAt: time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)},
	}
)

func differs(want, got any) error {
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		return errors.New(diff)
	}
	return nil
}

func v1Plugins() []sdk.Plugin {
	return []sdk.Plugin{
		&sdk.Pattern{Name: "a", Doc: "findings", Kind: sdk.Feedback, Find: func(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
			return v1Matches, differs(v1Report, report)
		}},
		&sdk.Adapter{Name: "b", Parse: func(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
			if output.Text != "log" {
				return nil, errors.New("unreadable")
			}
			return v1Run, nil
		}},
		&sdk.Envelope{Name: "c", Unwrap: func(_ context.Context, output []byte) (*sdk.Message, error) {
			return v1Message, differs("output", string(output))
		}},
	}
}

// same reports whether two encodings give one message of the type of like.
func same(like proto.Message, want, got []byte) error {
	a, b := like.ProtoReflect().New().Interface(), like.ProtoReflect().New().Interface()
	return errors.Join(proto.Unmarshal(want, a), proto.Unmarshal(got, b), differs(a, b))
}

// replay answers each recorded request with its recorded reply.
func replay(_ any, stream grpc.ServerStream) error {
	method, _ := grpc.MethodFromServerStream(stream)
	request := new(emptypb.Empty)
	if err := stream.RecvMsg(request); err != nil {
		return err
	}
	for _, e := range recorded() {
		// Version 1 knew no field of a List request, and so ignored them all.
		isList := strings.HasSuffix(method, "/List")
		if e.method == method && (isList || same(new(pluginpb.ReadRequest), e.request, request.ProtoReflect().GetUnknown()) == nil) {
			return stream.SendMsg(raw(e.reply))
		}
	}
	return fmt.Errorf("version 1 made no such call of %s", method)
}

func TestTheHostReadsProtocolVersion1(t *testing.T) {
	h := plugin.New(plugin.Options{Config: parse(t, fmt.Sprintf(`plugin "old" { command = [%q, "act", "v1 replay"] }
		feedback { formats = ["old.a"] }
		envelopes { formats = ["old.c"] }`, self()))})
	defer h.Close()
	infos, listErr := h.List(t.Context())
	found, findErr := h.Find(t.Context(), v1Report, sdk.Feedback)
	runs, parseErr := h.Parse(t.Context(), "log", []string{"old.b"})
	message, _, unwrapErr := h.Unwrap(t.Context(), "output")
	listed := []sdk.Info{{Kind: "feedback", Name: "old.a", Doc: "findings"}, {Kind: "tests", Name: "old.b"}, {Kind: "envelope", Name: "old.c"}}
	if err := errors.Join(listErr, findErr, parseErr, unwrapErr,
		differs([]any{listed, v1Matches, v1Run, v1Message}, []any{infos, found[sdk.Feedback]["old.a"], runs["old.b"], message})); err != nil {
		t.Error(err)
	}
	_, err := h.Parse(t.Context(), "junk", []string{"old.b"})
	wantError(t, err, "failed: unreadable")
}

func TestTheSDKReadsProtocolVersion1(t *testing.T) {
	cmd, dir := exec.CommandContext(t.Context(), self(), "act", "v1 sdk"), shortTempDir(t)
	cmd.Env = append(cmd.Environ(), "VERDICT_PLUGIN=1", "PLUGIN_PROTOCOL_VERSIONS=1", "PLUGIN_UNIX_SOCKET_DIR="+dir)
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	parts := strings.Split(strings.TrimSpace(line), "|")
	if len(parts) < 5 || !slices.Equal(parts[:3], []string{"1", "1", "unix"}) || !strings.HasPrefix(parts[3], dir) || parts[4] != "grpc" {
		t.Fatalf("the handshake is %q", line)
	}
	conn, err := grpc.NewClient("unix://"+parts[3], grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if len(recorded()) != 5 {
		t.Errorf("the recording has %d calls, not 5", len(recorded()))
	}
	for i, e := range recorded() {
		var like proto.Message = new(pluginpb.ReadReply)
		if strings.HasSuffix(e.method, "/List") {
			like = new(pluginpb.ListReply)
		}
		reply := new(emptypb.Empty)
		err := conn.Invoke(t.Context(), e.method, raw(e.request), reply)
		if err := errors.Join(err, same(like, e.reply, reply.ProtoReflect().GetUnknown())); err != nil {
			t.Errorf("call %d: %v", i+1, err)
		}
	}
	if err := errors.Join(stdin.Close(), cmd.Wait()); err != nil {
		t.Errorf("at the end of stdin: %v", err)
	}
}
