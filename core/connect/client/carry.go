package client

import (
	"context"
	"slices"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/protocol"
)

// carrier is one way to carry a request.
type carrier func(ctx context.Context, r Request, recording *traffic.Recording, deliver func(frames []string)) error

// carry reads the next frames while these are decoded.
func (c *Client) carry(ctx context.Context, r Request, recording *traffic.Recording, deliver func(frames []string)) (err error) {
	over := map[traffic.Kind]carrier{traffic.HTTP: c.overHTTP, traffic.GRPC: c.overGRPC, traffic.WebSocket: c.overSocket}[r.Kind]
	batches := make(chan []string, 1)
	var refusal *fault.Fault

	go func() {
		defer close(batches)

		heard := false
		err = over(ctx, r, recording, func(frames []string) {
			if !heard && len(frames) == 1 {
				refusal = refusalIn(frames[0])
			}
			if r.Operation == protocol.GetPush || r.Operation == protocol.ListPush {
				c.protectWebhooks(ctx, frames)
			}

			heard = true
			if refusal != nil {
				recording.Page([]byte(frames[0]))
			} else {
				batches <- slices.Clone(frames)
			}
		})
	}()

	c.pass(ctx, batches, func(frames []string) {
		if len(frames) > 0 {
			recording.Received(frames...)
			deliver(frames)
		}
	})

	switch {
	case refusal != nil:
		return refusal
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	}

	return err
}

// protectWebhooks masks the tokens in push configs that this process did not make.
func (c *Client) protectWebhooks(ctx context.Context, frames []string) {
	for _, frame := range frames {
		result, _ := protocol.Result(frame) // An error holds none.
		configs, _ := protocol.ReadPushConfigs(result, "")
		for _, config := range configs {
			c.Traffic.Protect(ctx, config.Token, config.Credentials)
		}
	}
}

// pass hands frames on, with any secret masked that is spread over several.
func (c *Client) pass(ctx context.Context, batches <-chan []string, deliver func(frames []string)) {
	var splicer secret.Splicer
	var overdue <-chan time.Time
	for open := true; open; {
		var frames []string
		select {
		case frames, open = <-batches:
		case <-overdue:
		}

		ready := splicer.Take(c.Traffic.Learn(ctx, frames), frames)
		if frames == nil {
			ready = splicer.Flush()
		}

		deliver(ready)
		if !splicer.Holds() {
			overdue = nil
		} else if overdue == nil || len(ready) > 0 {
			overdue = time.After(secret.LongestHold)
		}
	}
}
