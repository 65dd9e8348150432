package sdk

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/verdict/verdict/internal/wire"
	"github.com/verdict/verdict/sdk/pluginpb"
)

// NewService returns what [Serve] serves, or says which plugin is badly declared.
// Plugin authors do not need it: it lets verdict run plugins in its own process
// through the same code as in another.
func NewService(plugins ...Plugin) (pluginpb.PluginServer, error) {
	if len(plugins) == 0 {
		return nil, errors.New("there is no plugin to serve: pass a Pattern, an Adapter, a Linter, an Envelope, an Ecosystem or a Check")
	}
	s := &service{plugins: plugins, byName: make(map[Info]Plugin, len(plugins))}
	for i, p := range plugins {
		if isNil(p) {
			return nil, fmt.Errorf("plugin %d of %d is nil", i+1, len(plugins))
		}
		key := p.Info()
		key.Doc = ""
		fault := declarationFault(p)
		if fault == "" && s.byName[key] != nil {
			fault = "another " + string(key.Kind) + " plugin has that name"
		}
		if fault != "" {
			return nil, fmt.Errorf("plugin %q is badly declared: %s", key.Name, fault)
		}
		s.byName[key] = p
	}
	return s, nil
}

func isNil(p Plugin) bool {
	value := reflect.ValueOf(p)
	return p == nil || (value.Kind() == reflect.Pointer && value.IsNil())
}

func declarationFault(p Plugin) string {
	if name := p.Info().Name; name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		return `its Name must be made of lower case letters, digits, "-" and "_"`
	}
	switch p := p.(type) {
	case *Pattern:
		if !slices.Contains([]Kind{Confidence, Decision, Feedback, Stance, Citation}, p.Kind) {
			return "its Kind must be sdk.Confidence, sdk.Decision, sdk.Feedback, sdk.Stance or sdk.Citation"
		} else if p.Find == nil {
			return "it has no Find function"
		}
	case *Adapter:
		if p.Parse == nil {
			return "it has no Parse function"
		}
	case *Envelope:
		if p.Unwrap == nil {
			return "it has no Unwrap function"
		}
	case *Linter:
		if p.Parse == nil {
			return "it has no Parse function"
		}
	case *Check:
		if p.Run == nil {
			return "it has no Run function"
		}
	case *Ecosystem: // all of it is optional
	default:
		return "it must be a *Pattern, an *Adapter, a *Linter, an *Envelope, an *Ecosystem or a *Check"
	}
	return ""
}

type service struct {
	pluginpb.UnimplementedPluginServer
	plugins []Plugin
	byName  map[Info]Plugin // by kind and name
}

// List leaves out the kinds that the host does not know, since it would refuse the
// whole process for one of them.
func (s *service) List(_ context.Context, request *pluginpb.ListRequest) (*pluginpb.ListReply, error) {
	known := request.GetKinds()
	reply := new(pluginpb.ListReply)
	for _, p := range s.plugins {
		info := p.Info()
		if len(known) > 0 && !slices.Contains(known, string(info.Kind)) {
			continue
		}
		listed := &pluginpb.Info{Kind: string(info.Kind), Name: info.Name, Doc: wire.Text(info.Doc)}
		if e, ok := p.(*Ecosystem); ok {
			listed.Ecosystem = ecosystemToWire(e)
		}
		reply.Plugins = append(reply.Plugins, listed)
	}
	return reply, nil
}

// sideBySide is the size of input from which plugins are worth a core each.
const sideBySide = 4 << 10

// Read returns just before its deadline even if a plugin never does. The
// status message is then that plugin's "KIND/NAME".
func (s *service) Read(ctx context.Context, request *pluginpb.ReadRequest) (*pluginpb.ReadReply, error) {
	wanted := request.Plugins
	in := &input{request: request, report: reportFromWire(request), change: new(wire.Convert[Change](request.Change))}
	if slices.ContainsFunc(wanted, func(p *pluginpb.Info) bool { return Kind(p.Kind) == EnvelopeKind }) {
		in.bytes = []byte(request.Text)
	}
	type answer struct {
		index  int
		result *pluginpb.Result
	}
	answers := make(chan answer, len(wanted))
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(wanted) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			answers <- answer{i, in.giveTo(ctx, s.byName[Info{Kind: Kind(wanted[i].Kind), Name: wanted[i].Name}])}
		}
	}
	workers := 1
	if len(request.Text) >= sideBySide {
		workers = min(len(wanted), runtime.GOMAXPROCS(0))
	}
	for range workers {
		go work()
	}
	var late <-chan time.Time
	if deadline, ok := ctx.Deadline(); ok {
		left := time.Until(deadline)
		late = time.After(left - min(left/5, 200*time.Millisecond))
	}
	results := make([]*pluginpb.Result, len(wanted))
	for range wanted {
		select {
		case a := <-answers:
			results[a.index] = a.result
		case <-late:
			stuck := wanted[slices.Index(results, nil)]
			return nil, status.Error(codes.DeadlineExceeded, stuck.Kind+"/"+stuck.Name)
		case <-ctx.Done():
			return nil, status.FromContextError(ctx.Err()).Err()
		}
	}
	return &pluginpb.ReadReply{Results: results}, nil
}

// input is one request's text, in the forms that its plugins share.
type input struct {
	request *pluginpb.ReadRequest
	report  *Report
	change  *Change
	bytes   []byte
}

func (in *input) giveTo(ctx context.Context, p Plugin) (result *pluginpb.Result) {
	defer func() {
		if cause := recover(); cause != nil {
			result = &pluginpb.Result{Error: wire.Text(fmt.Sprintf("panic%s: %v", panicPlace(), cause))}
		}
	}()
	var err error
	result = new(pluginpb.Result)
	switch p := p.(type) {
	case *Pattern:
		var matches []Match
		matches, err = p.Find(ctx, in.report)
		result.Matches = wire.Convert[[]*pluginpb.Match](matches)
	case *Adapter:
		var run *Run
		run, err = p.Parse(ctx, &Output{Text: in.report.Source})
		result.Run = runToWire(run)
	case *Envelope:
		var message *Message
		message, err = p.Unwrap(ctx, in.bytes)
		result.Message = messageToWire(message)
	case *Linter:
		var found *Diagnostics
		found, err = p.Parse(ctx, &Output{Text: in.report.Source})
		result.Diagnostics = wire.Convert[*pluginpb.Diagnostics](found)
	case *Check:
		var notes []Note
		notes, err = p.Run(ctx, in.change)
		result.Notes = wire.Convert[[]*pluginpb.Note](notes)
	case *Ecosystem:
		result, err = p.answer(ctx, in.request)
	default:
		err = errors.New("this process does not serve it")
	}
	if err == nil {
		return result
	}
	if result = (&pluginpb.Result{Error: wire.Text(err.Error())}); result.Error == "" {
		result.Error = "an error with no message"
	}
	return result
}

// panicPlace returns " at FILE:LINE" for the panic that its caller recovered from.
func panicPlace() string {
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for {
		frame, more := frames.Next()
		if !more || (!strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/")) {
			return fmt.Sprintf(" at %s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
}
