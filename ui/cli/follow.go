package cli

import (
	"context"
	"time"

	"github.com/spf13/pflag"

	"a2adesk/core/base/collector"
	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
)

// followFlags are the flags of the commands that follow a task.
type followFlags struct {
	options      protocol.Options
	pollInterval time.Duration
	record       bool
}

func (f *followFlags) register(flags *pflag.FlagSet) {
	registerHistoryFlag(flags, &f.options)
	registerPollIntervalFlag(flags, &f.pollInterval)
	flags.BoolVar(&f.record, "record", false, "keep the run in the history")
}

func registerPollIntervalFlag(flags *pflag.FlagSet, interval *time.Duration) {
	flags.DurationVar(interval, "poll-interval", 0, "ask after the task this often (default: back off from 200ms)")
}

func registerHistoryFlag(flags *pflag.FlagSet, options *protocol.Options) {
	flags.Func("history", "ask for the last `n` messages of the task", func(text string) (err error) {
		options.HistoryLength, err = request.HistoryLength(text)
		return err
	})
}

// waitForTurn returns once a run's turn is over. If the context ends first, it stops following the run.
func waitForTurn(ctx context.Context, r *run.Run) {
	done := collector.Busy()
	defer done()

	select {
	case <-r.Done():
	case <-ctx.Done():
		cause := fault.From(context.Cause(ctx))
		if cause.Code != fault.Timeout {
			cause = fault.New(fault.Interrupted, "Stopped by a signal; the agent may still be working")
		}

		r.Stop(cause)
		<-r.Done()
	}
}
