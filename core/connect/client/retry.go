package client

import (
	"context"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
)

const (
	// maxRetries is how many times one read is repeated.
	maxRetries = 3
	// maxRetryAfter is the longest Retry-After that is waited for.
	maxRetryAfter = time.Minute
)

// WithRetries repeats a read that fails with a transient fault and a Retry-After, after waiting that long.
func (c *Client) WithRetries(ctx context.Context, read func() error) error {
	for retries := 0; ; retries++ {
		failure := fault.From(read())
		if failure == nil {
			return nil
		}

		delay := failure.RetryAfter
		if delay == 0 || !failure.Transient() {
			return failure
		}

		if retries == maxRetries || delay > maxRetryAfter || expiresWithin(ctx, delay) {
			return failure.WithHint("It asks to be tried again in " + human.Duration(delay) + ".")
		}

		if err := clock.Sleep(ctx, c.Clock, delay); err != nil {
			return err
		}
	}
}

// expiresWithin uses the real time, as a context's deadline does.
func expiresWithin(ctx context.Context, d time.Duration) bool {
	deadline, hasDeadline := ctx.Deadline()
	return hasDeadline && time.Until(deadline) < d
}
