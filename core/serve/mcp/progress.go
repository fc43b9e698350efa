package mcp

import (
	"context"
	"math"
	"strconv"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// The A2A SDK copies a task's history with each status message, so the cost of a task grows with the square
// of their number. A pause that grows with each one keeps that cost in step with the time that the task takes.
const (
	firstPause  = 100 * time.Millisecond
	pauseGrowth = 10 * time.Millisecond
)

// follow calls a tool, and reports its progress meanwhile: the first at once, and then the latest after each pause.
func (s *session) follow(ctx context.Context, tool string, arguments *jsondoc.Value, report func(progress string)) (*jsondoc.Value, error) {
	var result *jsondoc.Value
	updates := make(chan string, 1)
	ended := make(chan error, 1)
	go func() {
		var err error
		result, err = s.call(ctx, tool, arguments, updates)
		ended <- err
	}()

	var rested <-chan time.Time
	for listening, pause := updates, firstPause; ; {
		select {
		case progress := <-listening:
			report(progress)
			listening = nil
			rested = time.After(pause)
			pause = pause + pauseGrowth
		case <-rested:
			listening = updates
		case err := <-ended:
			return result, err
		case <-ctx.Done(): // The call may be stuck in writing to a child that does not read.
			return nil, ctx.Err()
		}
	}
}

func wordProgress(notice *sdk.ProgressNotificationParams) string {
	number := func(n float64) string { return strconv.FormatFloat(math.Round(n*100)/100, 'f', -1, 64) }
	count := number(notice.Progress)
	if notice.Total > 0 {
		count += " of " + number(notice.Total)
	}
	if notice.Message == "" {
		return "Progress: " + count
	}
	return human.Line(notice.Message, 500) + " (" + count + ")"
}
