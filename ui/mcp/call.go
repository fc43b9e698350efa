package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

const (
	// defaultTimeout leaves time to answer within the minute after which most clients give up.
	defaultTimeout   = 45 * time.Second
	progressInterval = time.Second
)

var errShuttingDown = fault.New(fault.Interrupted, "A2A Desk is shutting down")

// call is one call of a tool.
type call struct {
	*server
	// page is the part of the result that was asked for, if any.
	page page
	// readOn tells the assistant how to get what is cut from the result.
	readOn string
	// recordedFault is why a run that is being read had stopped. It is not an error of the call's own.
	recordedFault *fault.Fault

	mu       sync.Mutex
	warnings []string
	// describeProgress is nil until there is something to watch.
	describeProgress func() string
}

// commonArguments are those that mean the same to every tool that has them.
type commonArguments struct {
	page
	TimeoutSeconds float64 `json:"timeoutSeconds"`
}

func (s *server) handlerOf(t tool) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)

		// The SDK waits for the calls under way, but does not end them.
		stopWaiting := context.AfterFunc(s.lifetime, func() { cancel(errShuttingDown) })
		defer stopWaiting()

		c := &call{server: s, readOn: "Call " + t.listed.Name + " again, " + withCutPointer}

		stopReporting := c.reportProgress(ctx, request)
		result, err := c.run(ctx, t, request.Params.Arguments)
		stopReporting()

		return c.respond(t, result, err), nil
	}
}

func (c *call) run(ctx context.Context, t tool, raw json.RawMessage) (*jsondoc.Value, error) {
	arguments, err := t.readArguments(raw)
	if err != nil {
		return nil, err
	}

	var common commonArguments
	if err := json.Unmarshal([]byte(arguments.String()), &common); err != nil {
		return nil, fault.New(fault.Usage, "The arguments cannot be read: %v", err)
	}
	if common.Offset > 0 && common.Pointer == "" {
		return nil, fault.New(fault.Usage, `"offset" needs a "pointer"`).WithHint(`Take both from a result's "cut".`)
	}
	c.page = common.page

	timeout := defaultTimeout
	if common.TimeoutSeconds > 0 {
		timeout = time.Duration(common.TimeoutSeconds * float64(time.Second))
	}

	timedOut := fault.New(fault.Timeout, "Gave up after %s", human.Duration(timeout)).
		WithHint(`See whether the agent is stuck, or give a longer "timeoutSeconds".`)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, timedOut)
	defer cancel()

	result, err := t.run(ctx, c, arguments)
	if err != nil && result == nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, timedOut
	}

	return result, err
}

// isCanceledByClient is false for a call that has timed out, and for one whose client has gone away.
func isCanceledByClient(ctx context.Context) bool {
	return errors.Is(context.Cause(ctx), context.Canceled)
}

// warn adds a warning to the result.
func (c *call) warn(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()

	if !slices.Contains(c.warnings, text) {
		c.warnings = append(c.warnings, text)
	}
}

// watch says how the call is getting on from now on. The words are ours alone, since a client shows them as its own.
func (c *call) watch(describe func() string) {
	c.mu.Lock()
	defer c.mu.Unlock()

	c.describeProgress = describe
}

func (c *call) progressMessage() string {
	c.mu.Lock()
	describe := c.describeProgress
	c.mu.Unlock()

	if describe == nil {
		return "Waiting for the agent"
	}

	return describe()
}

// reportProgress reports even if nothing has changed, since a client may take silence for a server that is stuck.
func (c *call) reportProgress(ctx context.Context, request *sdk.CallToolRequest) (stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}

	finished := make(chan struct{})

	var reporter sync.WaitGroup
	reporter.Go(func() {
		ticker := time.NewTicker(progressInterval)
		defer ticker.Stop()

		for count := 1.0; ; count++ {
			select {
			case <-finished:
				return
			case <-ctx.Done():
				return
			case <-ticker.C:
			}

			progress := &sdk.ProgressNotificationParams{ProgressToken: token, Progress: count, Message: c.progressMessage()}
			_ = request.Session.NotifyProgress(ctx, progress) // If the client has gone, the call ends too.
		}
	})

	return func() {
		close(finished)
		reporter.Wait()
	}
}
