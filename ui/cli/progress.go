package cli

import (
	"context"
	"sync"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/ui/cli/output"
)

// The interval between progress lines grows from the first to the maximum.
const (
	firstProgressInterval = 2 * time.Second
	maxProgressInterval   = time.Minute
)

// showProgress describes a long job until stop is called. It prints whole lines, since stderr may be a log.
func showProgress(out *output.Printer, describe func() string) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())

	var reporter sync.WaitGroup
	reporter.Go(func() {
		interval := firstProgressInterval
		for clock.Sleep(ctx, clock.System, interval) == nil {
			out.Note(describe() + "\n")
			interval = min(interval*3/2, maxProgressInterval)
		}
	})

	return func() {
		cancel()
		reporter.Wait()
	}
}
