// Package cli holds verdict's commands, one to a file: flags, a call into core, rendering.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/verdict/verdict/cmd/verdict/internal/app"
	"github.com/verdict/verdict/cmd/verdict/internal/dropin"
	"github.com/verdict/verdict/cmd/verdict/internal/hook"
	"github.com/verdict/verdict/internal/spawn"
	"github.com/verdict/verdict/plugins"
	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/pluginpb"
)

// heapFloor is never touched, and so takes no memory itself. It makes the collector, which goes by the
// heap's size, run less often: that saves a fifth of a stream's time. A short command ends without it.
var heapFloor []byte //nolint:unused // it only has to exist

// Main runs verdict and returns its exit code.
func Main(args []string) (code int) {
	time.AfterFunc(50*time.Millisecond, func() { heapFloor = make([]byte, 16<<20) })
	// Nearly every command waits for this child, which needs none of the set-up below.
	if slices.Equal(args, []string{"plugin", "serve"}) && os.Getenv(pluginpb.CookieKey) != "" {
		sdk.Serve(plugins.All()...)
		return 0
	}
	defer spawn.DiscardAhead()
	listening := make(chan context.Context, 1)
	go func() { listening <- interruptible() }() // this waits for a new thread
	root, a := newRoot()
	errorCode := app.ExitError
	if cmd, _, err := root.Find(args); err == nil {
		if own, err := strconv.Atoi(cmd.Annotations[app.ErrorCode]); err == nil {
			errorCode = own
		}
	}
	root.SetArgs(args)
	ctx := <-listening
	err := execute(ctx, root)
	if closeErr := a.Close(); err == nil {
		err = closeErr
	}
	if writeErr := a.Out.Err(); writeErr != nil {
		err = fmt.Errorf("cannot write the result: %w", writeErr)
	}
	exit, chosen := errors.AsType[*app.Exit](err)
	switch {
	case ctx.Err() != nil:
		a.Err.Printf("verdict: interrupted\n")
		return app.ExitInterrupted
	case err == nil:
		return 0
	case chosen:
		if exit.Message != "" {
			a.Err.Printf("%s\n", exit.Message)
		}
		return exit.Code
	}
	a.Err.Printf("verdict: %s\n", strings.TrimSpace(err.Error()))
	return errorCode
}

// interruptible returns a context that ends when verdict is told to.
func interruptible() context.Context {
	// A closed stdout must be an error, not a death that leaves children behind.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	return ctx
}

// execute turns a panic into an error: Go's own exit code for one, 2, means ABORT.
func execute(ctx context.Context, root *cobra.Command) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v; please report it with the input", cause)
		}
	}()
	return root.ExecuteContext(ctx)
}

func newRoot() (*cobra.Command, *app.App) {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "verdict",
		Short: "Check what coding agents say against what they did",
		Long: "verdict reads what coding agents say, checks it against real test runs and the real tree,\n" +
			"and answers PROCEED (exit 0), ITERATE (1) or ABORT (2). An error is exit 3.",
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	a := app.New(root.PersistentFlags())
	a.Options.Version = root.Version
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	group := func(id, title string, commands []*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = id
			root.AddCommand(cmd)
		}
	}
	group("judge", "Judge work:", slices.Concat([]*cobra.Command{beginCommand(a), judgeCommand(a), backtestCommand(a), contextCommand(a)}, hook.Commands(a), []*cobra.Command{runCommand(a), auditCommand(a)}))
	group("read", "Read output:", []*cobra.Command{readCommand(a), testsCommand(a)})
	group("setup", "Set up:", append([]*cobra.Command{doctorCommand(a), initCommand(a), installCommand(a)}, setupCommands(a)...))
	group("dropin", "Drop-in for CFN Loop scripts:", dropin.Commands(a))
	return root, a
}
