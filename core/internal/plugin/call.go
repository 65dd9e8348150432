package plugin

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/pluginpb"
)

// server is a place where plugins run: a *local or a *launcher.
type server interface {
	open(ctx context.Context) (session, error)
}

// session is a server that is ready for requests.
type session interface {
	read(ctx context.Context, request *pluginpb.ReadRequest) (*pluginpb.ReadReply, error)
	// offers returns what the server says that it serves, or nil if it was not asked.
	offers() []sdk.Info
	// abandon gives up on a server that is stuck.
	abandon()
}

// local runs plugins in this process.
type local struct{ service pluginpb.PluginServer }

func (l *local) open(context.Context) (session, error) { return l, nil }
func (l *local) offers() []sdk.Info                    { return nil }
func (l *local) abandon()                              {} // a goroutine cannot be ended

func (l *local) read(ctx context.Context, request *pluginpb.ReadRequest) (*pluginpb.ReadReply, error) {
	return l.service.Read(ctx, request)
}

// A plugin gets its timeout once more for each timeoutStep bytes of input.
const timeoutStep = 8 << 20

func inputSize(request *pluginpb.ReadRequest) int {
	if request.Change != nil {
		return proto.Size(request.Change)
	}
	return len(request.Text)
}

// replyLimit bounds a reply, which may list far more than the input holds.
func replyLimit(cfg *config.Config) int {
	return int(min(16<<20+4*cfg.InputLimit(), math.MaxInt32))
}

// batch is what one request asks of one server.
type batch struct {
	routes  []route
	results []*pluginpb.Result
	err     error
}

// read sends one request to each server that the routes lead to, then hands
// each result to take, in the routes' order. take says what is wrong with one.
func (h *Host) read(ctx context.Context, routes []route, input *pluginpb.ReadRequest, take func(route, *pluginpb.Result) error) error {
	batches := map[server]*batch{}
	for _, r := range routes {
		if batches[r.server] == nil {
			batches[r.server] = new(batch)
		}
		batches[r.server].routes = append(batches[r.server].routes, r)
	}
	var group errgroup.Group
	if inputSize(input) > timeoutStep {
		group.SetLimit(2) // each process at work holds copies of the text
	}
	for _, b := range batches {
		send := func() error {
			b.results, b.err = h.send(ctx, b.routes, &pluginpb.ReadRequest{Text: input.Text, Blocks: input.Blocks, Change: input.Change, Question: input.Question})
			return nil
		}
		if len(batches) == 1 {
			_ = send()
		} else {
			group.Go(send)
		}
	}
	if _ = group.Wait(); ctx.Err() != nil {
		return context.Cause(ctx)
	}
	for _, r := range routes {
		b := batches[r.server]
		if b.err != nil {
			return b.err
		}
		result := b.results[0]
		b.results = b.results[1:]
		if result.Error != "" {
			return fmt.Errorf("%s failed: %s", r, brief(result.Error))
		}
		if err := take(r, result); err != nil {
			return fmt.Errorf("%s gave a bad reply: %w", r, err)
		}
	}
	return nil
}

// send makes one request for routes that share a server.
func (h *Host) send(ctx context.Context, routes []route, request *pluginpb.ReadRequest) ([]*pluginpb.Result, error) {
	s, err := routes[0].server.open(ctx)
	if err != nil {
		return nil, err
	}
	for _, r := range routes {
		if err := h.checkOffered(r, s.offers()); err != nil {
			return nil, err
		}
		request.Plugins = append(request.Plugins, &pluginpb.Info{Kind: string(r.Kind), Name: r.served})
	}
	// The caller's own deadline ends the call, but is not the plugin's fault.
	timeout := h.config.Timeouts.Plugin * time.Duration(1+inputSize(request)/timeoutStep)
	call, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()

	reply, err := s.read(call, request)
	switch code := status.Code(err); {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil && (code == codes.DeadlineExceeded || errors.Is(call.Err(), context.DeadlineExceeded)):
		s.abandon()
		stuck := status.Convert(err).Message()
		if i := slices.IndexFunc(routes, func(r route) bool { return string(r.Kind)+"/"+r.served == stuck }); i >= 0 {
			routes = routes[i : i+1]
		}
		return nil, fmt.Errorf("%s did not answer within %s: mend it, or raise timeouts { plugin = ... }", title(routes), timeout)
	case code == codes.ResourceExhausted:
		return nil, fmt.Errorf("%s failed: the request or the reply is too big: %s", title(routes), brief(status.Convert(err).Message()))
	case err != nil:
		return nil, fmt.Errorf("%s failed: %s", title(routes), brief(status.Convert(err).Message()))
	case len(reply.Results) != len(routes):
		return nil, fmt.Errorf("%s gave a bad reply: it has %d results for %d plugins", title(routes), len(reply.Results), len(routes))
	}
	return reply.Results, nil
}

func (h *Host) checkOffered(r route, offered []sdk.Info) error {
	if offered == nil {
		return nil
	}
	block := strings.TrimSuffix(r.Name, "."+r.served)
	var valid, others []string
	for _, info := range offered {
		if info.Kind != r.Kind {
			others = append(others, fmt.Sprintf("%s.%s (%s)", block, info.Name, info.Kind))
		} else if valid = append(valid, block+"."+info.Name); info.Name == r.served {
			return nil
		}
	}
	hint := config.Suggest(r.Name, valid)
	if hint == "" {
		hint = fmt.Sprintf("; plugin %q serves only %s", block, strings.Join(others, ", "))
	}
	return fmt.Errorf("%sunknown %s%s", at(h.config.WhereNamed(r.Kind, r.Name)), r, hint)
}

// title names what failed: the plugin where that is known, else its process.
func title(routes []route) string {
	if l, ok := routes[0].server.(*launcher); ok && len(routes) > 1 {
		return l.program.title
	}
	return routes[0].String()
}
