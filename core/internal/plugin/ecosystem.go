package plugin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/wire"
	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/pluginpb"
)

// Ecosystems returns those in use, in order of precedence: the config's own, then
// external ones, then the bundled. A block that names a plugin overrides it attribute
// by attribute, and leaves it in its place. Their functions call the plugins, and
// check the replies. Only an external one's process is started to get its data.
// The caller must not change the result.
func (h *Host) Ecosystems(ctx context.Context) ([]*sdk.Ecosystem, error) {
	if known := h.ecosystems.Load(); known != nil {
		return *known, nil
	}
	var all []*sdk.Ecosystem
	for _, name := range h.Used(sdk.EcosystemKind) {
		e, err := h.ecosystem(ctx, name)
		if err != nil {
			return nil, err
		}
		all = append(all, e)
	}
	if h.err != nil {
		return nil, h.err
	}
	h.ecosystems.Store(&all)
	return all, nil
}

// LocalEcosystems is Ecosystems without the external ones, so it starts nothing.
// It leaves out one that is badly declared, which Ecosystems reports.
func (h *Host) LocalEcosystems() []*sdk.Ecosystem {
	var all []*sdk.Ecosystem
	for _, name := range h.Used(sdk.EcosystemKind) {
		if strings.Contains(name, ".") {
			continue
		}
		if e, err := h.ecosystem(context.Background(), name); err == nil {
			all = append(all, e)
		}
	}
	return all
}

func (h *Host) ecosystem(ctx context.Context, name string) (*sdk.Ecosystem, error) {
	if !slices.Contains(h.names(sdk.EcosystemKind), name) && !strings.Contains(name, ".") {
		return h.config.Ecosystem(name), nil
	}
	routes, err := h.resolve(sdk.EcosystemKind, []string{name})
	if err != nil {
		return nil, err
	}
	r := routes[0]
	listed, err := h.listing(ctx, r)
	if err != nil {
		return nil, err
	}
	e, err := ecosystemFromWire(listed)
	if err != nil {
		return nil, fmt.Errorf("%s is badly declared: %w", r, err)
	}
	e.Name = name
	calls := ecosystemCalls{h, r}
	calls.attach(e, listed.Ecosystem.Calls)
	e.Adapter = calls.ownName(sdk.Tests, e.Adapter)
	h.config.Overlay(e)
	return e, nil
}

// listing returns what a plugin's server lists for it.
func (h *Host) listing(ctx context.Context, r route) (*pluginpb.Info, error) {
	var listed []*pluginpb.Info
	if r.declarer != nil {
		reply, err := r.declarer.List(ctx, &pluginpb.ListRequest{Kinds: []string{string(r.Kind)}})
		if err != nil {
			return nil, err
		}
		listed = reply.Plugins
	} else {
		block, _, _ := strings.Cut(r.Name, ".")
		c, err := h.external[block].connect(ctx)
		if err == nil {
			err = h.checkOffered(r, c.served)
		}
		if err != nil {
			return nil, err
		}
		listed = c.listed
	}
	return listed[slices.IndexFunc(listed, func(p *pluginpb.Info) bool { return sdk.Kind(p.Kind) == r.Kind && p.Name == r.served })], nil
}

// ecosystemCalls stands in for one ecosystem's functions.
type ecosystemCalls struct {
	host  *Host
	route route
}

// attach gives e the named functions. A name from a later protocol is ignored.
func (c ecosystemCalls) attach(e *sdk.Ecosystem, calls []string) {
	for _, call := range calls {
		switch call {
		case "detect":
			e.Detect = c.detect
		case "plan":
			e.Plan = c.plan
		case "outline":
			e.Outline = c.outline
		case "mix":
			e.Mix = c.mix
		case "tidy":
			e.Tidy = c.tidy
		case "probes":
			e.Probes = c.probes
		case "checkers":
			e.Checkers = c.checkers
		case "script":
			e.Script = c.script
		}
	}
}

// ask makes one call. field picks the answer out of the result, and check, unless it is nil, says what is wrong with that.
func ask[Answer, Sent any](ctx context.Context, c ecosystemCalls, request *pluginpb.ReadRequest, field func(*pluginpb.Result) Sent, check func(Answer) error) (Answer, error) {
	var answer, none Answer
	err := c.host.read(ctx, []route{c.route}, request, func(_ route, result *pluginpb.Result) error {
		answer = wire.Convert[Answer](field(result))
		if check == nil {
			return nil
		}
		return check(answer)
	})
	if err != nil {
		return none, err
	}
	return answer, nil
}

func (c ecosystemCalls) detect(ctx context.Context, project *sdk.Project) (*sdk.Detection, error) {
	question := &pluginpb.ReadRequest_Detect{Detect: wire.Convert[*pluginpb.Project](project)}
	detection, err := ask(ctx, c, &pluginpb.ReadRequest{Question: question}, (*pluginpb.Result).GetDetection, checkDetection)
	if detection != nil {
		detection.Adapter = cmp.Or(c.host.config.Ecosystem(c.route.Name).Adapter, c.ownName(sdk.Tests, detection.Adapter))
	}
	return detection, err
}

// ownName turns the name of an adapter or a format that the ecosystem's own process serves
// into the config's name for it. A plugin cannot know what its block is called.
func (c ecosystemCalls) ownName(kind sdk.Kind, name string) string {
	block, _, external := strings.Cut(c.route.Name, ".")
	if !external {
		return name
	}
	isNamed := func(info sdk.Info) bool { return info.Kind == kind && info.Name == name }
	if running := c.host.external[block].running(); running != nil && slices.ContainsFunc(running.served, isNamed) {
		return block + "." + name
	}
	return name
}

func (c ecosystemCalls) plan(ctx context.Context, r *sdk.PlanRequest) (*sdk.Plan, error) {
	question := &pluginpb.ReadRequest_Plan{Plan: wire.Convert[*pluginpb.PlanRequest](r)}
	return ask(ctx, c, &pluginpb.ReadRequest{Question: question}, (*pluginpb.Result).GetPlan, checkPlan)
}

func (c ecosystemCalls) outline(ctx context.Context, file *sdk.File) (*sdk.Outline, error) {
	question := &pluginpb.ReadRequest_Outline{Outline: wire.Convert[*pluginpb.File](file)}
	check := func(o *sdk.Outline) error { return checkOutline(o, len(file.Text)) }
	return ask(ctx, c, &pluginpb.ReadRequest{Question: question}, (*pluginpb.Result).GetOutline, check)
}

func (c ecosystemCalls) mix(ctx context.Context, r *sdk.MixRequest) (string, error) {
	question := &pluginpb.ReadRequest_Mix{Mix: wire.Convert[*pluginpb.MixRequest](r)}
	return ask[string](ctx, c, &pluginpb.ReadRequest{Question: question}, (*pluginpb.Result).GetText, nil)
}

func (c ecosystemCalls) tidy(ctx context.Context, r *sdk.TidyRequest) (string, error) {
	question := &pluginpb.ReadRequest_Tidy{Tidy: wire.Convert[*pluginpb.TidyRequest](r)}
	return ask[string](ctx, c, &pluginpb.ReadRequest{Question: question}, (*pluginpb.Result).GetText, nil)
}

func (c ecosystemCalls) probes(ctx context.Context, r *sdk.ProbeRequest) ([]sdk.Probe, error) {
	question := &pluginpb.ReadRequest_Probes{Probes: wire.Convert[*pluginpb.ProbeRequest](r)}
	check := func(probes []sdk.Probe) error { return checkProbes(probes, len(r.Text)) }
	return ask(ctx, c, &pluginpb.ReadRequest{Question: question}, (*pluginpb.Result).GetProbes, check)
}

func (c ecosystemCalls) checkers(ctx context.Context, project *sdk.Project) ([]sdk.Checker, error) {
	question := &pluginpb.ReadRequest_Checkers{Checkers: wire.Convert[*pluginpb.Project](project)}
	checkers, err := ask(ctx, c, &pluginpb.ReadRequest{Question: question}, (*pluginpb.Result).GetCheckers, checkCheckers)
	for i := range checkers {
		checkers[i].Format = c.ownName(sdk.LintKind, checkers[i].Format)
	}
	return checkers, err
}

func (c ecosystemCalls) script(ctx context.Context, r *sdk.ScriptRequest) (*sdk.Script, error) {
	question := &pluginpb.ReadRequest_Script{Script: wire.Convert[*pluginpb.ScriptRequest](r)}
	return ask[*sdk.Script](ctx, c, &pluginpb.ReadRequest{Question: question}, (*pluginpb.Result).GetScript, nil)
}
