package rust

import (
	"context"
	"path"
	"slices"

	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/sdk"
)

func plan(_ context.Context, req *sdk.PlanRequest) (*sdk.Plan, error) {
	var p sdk.Plan
	argv := req.Command
	if req.Scratch != "" {
		// Any command may start cargo, which would take the copy's build for the user's own.
		target := path.Join(req.Scratch, "cargo-target")
		p.Env = []string{"CARGO_TARGET_DIR=" + target, "CARGO_BUILD_BUILD_DIR=" + target}
		argv = command.Without(command.WithoutValued(argv, "--target-dir"), "CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR")
	}
	at := command.Find(argv, "cargo")
	if at < 0 {
		if p.Env == nil {
			return nil, nil
		}
		return &p, nil
	}
	// With --quiet, a passing test is only a dot.
	own, rest := command.Cut(command.Without(argv[at:], "-q", "--quiet", "-v", "-vv", "--verbose"), "--")
	head, args := command.Cut(own, "test", "t")
	if args == nil {
		p.Command = argv
		return &p, nil
	}
	args = append(command.Without(args[1:], "--no-fail-fast"), "--no-fail-fast")
	if names := filters(req.Only, slices.Concat(args, rest)); names != nil {
		if !command.Has(args, "--lib", "--bin", "--bins", "--test", "--tests", "--doc", "--all-targets", "--example", "--examples", "--bench", "--benches") {
			args = append(args, "--tests") // which spares the documentation's tests
		}
		rest, p.Selected = slices.Concat([]string{"--"}, command.Without(rest, "--"), names), true
	}
	p.Command = slices.Concat(argv[:at], head, []string{"test"}, args, rest)
	return &p, nil
}

// filters returns the names to run. Filters add up, so there are none if the command has its own.
func filters(only []sdk.Selection, args []string) []string {
	_, own := command.Split(command.Without(args, "--"),
		"-p", "--package", "--exclude", "-F", "--features", "--test", "--bin", "--example", "--bench", "--manifest-path",
		"--target", "--target-dir", "--profile", "-j", "--jobs", "--color", "--test-threads", "--skip")
	if len(own) > 0 || command.Has(args, "--exact", "--doc") {
		return nil
	}
	var names []string
	for _, test := range only {
		if test.Name == "" {
			return nil
		}
		names = append(names, test.Name)
	}
	return layout.Set(names)
}
