// Embed is a merge bot's check, with verdict as a library: it reads the reviews
// named on its command line, and exits 1 unless each one allows the merge.
//
//	go run ./examples/embed examples/embed/review.md
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/plugins"
)

func main() {
	if err := check(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "do not merge:", err)
		os.Exit(1)
	}
	fmt.Println("merge")
}

func check(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return fmt.Errorf("there is no review")
	}
	// With no Serve command the plugins run in this process.
	host, err := core.Open(core.Options{Plugins: plugins.All(), Log: os.Stderr})
	if err != nil {
		return err
	}
	defer host.Close()
	for _, path := range paths {
		if err := checkReview(ctx, host, path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

func checkReview(ctx context.Context, host *core.Host, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	review, err := host.Read(ctx, file, core.ReadOptions{})
	switch {
	case err != nil:
		return err
	case review.Count(result.Critical) > 0:
		return fmt.Errorf("line %d has a critical finding: %q", review.Findings[0].Line, review.Findings[0].Text)
	case review.Objection != nil || (review.Decision != nil && review.Decision.Value != result.Proceed):
		return fmt.Errorf("the reviewer does not approve")
	case review.Confidence == nil || review.Confidence.Weak:
		return fmt.Errorf("it states no score")
	case review.Confidence.Lowest < 0.9:
		return fmt.Errorf("its score of %g is below 0.9", review.Confidence.Lowest)
	}
	return nil
}
