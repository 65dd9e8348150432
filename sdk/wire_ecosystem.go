package sdk

import (
	"context"
	"errors"
	"slices"

	"github.com/verdict/verdict/internal/wire"
	"github.com/verdict/verdict/sdk/pluginpb"
)

func ecosystemToWire(e *Ecosystem) *pluginpb.Ecosystem {
	sent := wire.Convert[*pluginpb.Ecosystem](e)
	for call, has := range map[string]bool{
		"detect": e.Detect != nil, "plan": e.Plan != nil, "outline": e.Outline != nil, "mix": e.Mix != nil, "tidy": e.Tidy != nil,
		"probes": e.Probes != nil, "checkers": e.Checkers != nil, "script": e.Script != nil,
	} {
		if has {
			sent.Calls = append(sent.Calls, call)
		}
	}
	slices.Sort(sent.Calls)
	return sent
}

// answer calls the function that the request asks for.
func (e *Ecosystem) answer(ctx context.Context, request *pluginpb.ReadRequest) (result *pluginpb.Result, err error) {
	result, err = new(pluginpb.Result), errNoFunction
	switch q := request.Question.(type) {
	case *pluginpb.ReadRequest_Detect:
		err = call(ctx, e.Detect, q.Detect, &result.Detection)
	case *pluginpb.ReadRequest_Plan:
		err = call(ctx, e.Plan, q.Plan, &result.Plan)
	case *pluginpb.ReadRequest_Outline:
		err = call(ctx, e.Outline, q.Outline, &result.Outline)
	case *pluginpb.ReadRequest_Mix:
		err = call(ctx, e.Mix, q.Mix, &result.Text)
	case *pluginpb.ReadRequest_Tidy:
		err = call(ctx, e.Tidy, q.Tidy, &result.Text)
	case *pluginpb.ReadRequest_Probes:
		err = call(ctx, e.Probes, q.Probes, &result.Probes)
	case *pluginpb.ReadRequest_Checkers:
		err = call(ctx, e.Checkers, q.Checkers, &result.Checkers)
	case *pluginpb.ReadRequest_Script:
		err = call(ctx, e.Script, q.Script, &result.Script)
	}
	return result, err
}

var errNoFunction = errors.New("it has no function for this question")

// call gives a request to a plugin's function, and puts the answer in reply.
func call[Request, Answer, Reply any](ctx context.Context, function func(context.Context, *Request) (Answer, error), request any, reply *Reply) error {
	if function == nil {
		return errNoFunction
	}
	answer, err := function(ctx, new(wire.Convert[Request](request)))
	*reply = wire.Convert[Reply](answer)
	return err
}
