package client

import (
	"context"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
)

// One read waits as it is asked to this many times, for up to this long each.
const (
	politeRetries = 3
	longestWait   = time.Minute
)

// WithRetries repeats a read whenever it is answered with Retry-After.
func (c *Client) WithRetries(ctx context.Context, read func() error) error {
	for tries := 0; ; tries++ {
		why := fault.From(read())
		if why == nil {
			return nil
		}
		if why.RetryAfter == 0 || !why.Transient() {
			return why
		}

		deadline, limited := ctx.Deadline()
		if tries == politeRetries || why.RetryAfter > longestWait || limited && time.Until(deadline) < why.RetryAfter {
			return why.WithHint("It asks to be tried again in " + human.Duration(why.RetryAfter) + ".")
		}
		if err := clock.Sleep(ctx, c.Clock, why.RetryAfter); err != nil {
			return err
		}
	}
}
