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

// The A2A SDK copies a task's history with each status message, so the cost of a task grows with the square of
// their number. Lengthening the pause after each one keeps that cost proportional to the task's duration.
const (
	firstPause  = 100 * time.Millisecond
	pauseGrowth = 10 * time.Millisecond
)

// callWithProgress calls a tool, and reports its progress while it runs. The first update is reported at once,
// and then the latest after each pause.
func (s *session) callWithProgress(
	ctx context.Context,
	tool string,
	arguments *jsondoc.Value,
	report func(progress string),
) (*jsondoc.Value, error) {
	var result *jsondoc.Value
	progress := make(chan string, 1)
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = s.callTool(ctx, tool, arguments, progress)
		done <- err
	}()

	updates := progress // It is nil during a pause.
	pause := firstPause
	var pauseOver <-chan time.Time
	for {
		select {
		case update := <-updates:
			report(update)
			updates = nil
			pauseOver = time.After(pause)
			pause += pauseGrowth
		case <-pauseOver:
			updates = progress
		case err := <-done:
			return result, err
		case <-ctx.Done(): // The call may be stuck writing to a child that does not read.
			return nil, ctx.Err()
		}
	}
}

func formatProgress(notice *sdk.ProgressNotificationParams) string {
	count := formatNumber(notice.Progress)
	if notice.Total > 0 {
		count += " of " + formatNumber(notice.Total)
	}

	if notice.Message == "" {
		return "Progress: " + count
	}
	return human.Line(notice.Message, 500) + " (" + count + ")"
}

// formatNumber rounds to at most two decimals.
func formatNumber(n float64) string {
	rounded := math.Round(n*100) / 100
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
