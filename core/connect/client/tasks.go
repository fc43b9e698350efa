package client

import (
	"context"
	"net/http"

	"github.com/google/uuid"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/protocol"
)

// answer is the one frame that answers a call, with the decoder of the interface that it came from.
type answer struct {
	frame   string
	decoder *protocol.Decoder
}

// call makes a call that has one reply, outside any run, and masks the reply.
func (c *Client) call(ctx context.Context, target Target, call protocol.Call) (answer, error) {
	reply, err := c.callUnmasked(ctx, target, call)
	reply.frame = c.Traffic.MaskReply(ctx, reply.frame)

	return reply, err
}

func (c *Client) callUnmasked(ctx context.Context, target Target, call protocol.Call) (answer, error) {
	if secret.IsMasked(call.TaskID) { // It was taken from a masked copy.
		task, err := c.FindMaskedTask(ctx, target, call.TaskID)
		if err != nil {
			return answer{decoder: target.Decoder()}, err
		}
		call.TaskID = task.TaskID
	}

	var frame string
	used, err := WithFallback(ctx, target, call, func(candidate Target) (err error) {
		frame, err = c.callOn(ctx, candidate, call)
		return err
	})

	for _, detour := range used.Findings {
		c.Events.Publish(Detoured{Reason: detour.Message})
	}

	return answer{frame: frame, decoder: used.Decoder()}, err
}

// callOn makes a call on one interface, and returns the last frame of its reply.
func (c *Client) callOn(ctx context.Context, target Target, call protocol.Call) (frame string, err error) {
	send := func() error {
		request, err := target.Encode(call)
		if err != nil {
			return err
		}

		return c.Exchange(ctx, request, func(frames []string) { frame = frames[len(frames)-1] })
	}

	if call.Operation.IsReadOnly() {
		err = c.WithRetries(ctx, send)
	} else {
		err = send()
	}

	return frame, err
}

// resultOf returns the result in the answer to a call, unless the call failed.
func resultOf(reply answer, err error) (*jsondoc.Value, error) {
	if err != nil {
		return nil, err
	}

	result, failure := protocol.ParseResult(reply.frame)
	if failure != nil {
		return nil, failure
	}

	return result, nil
}

// Task gets or cancels a task, and returns a masked copy of its resulting state.
func (c *Client) Task(ctx context.Context, target Target, call protocol.Call) (protocol.Event, error) {
	return readTask(ctx, target, call, c.call)
}

// UnmaskedTask is like Task, but returns what the agent sent. It is not to be shown.
func (c *Client) UnmaskedTask(ctx context.Context, target Target, call protocol.Call) (protocol.Event, error) {
	return readTask(ctx, target, call, c.callUnmasked)
}

// callFunc makes a call that has one reply.
type callFunc func(context.Context, Target, protocol.Call) (answer, error)

func readTask(ctx context.Context, target Target, call protocol.Call, makeCall callFunc) (protocol.Event, error) {
	reply, err := makeCall(ctx, target, call)
	if err != nil {
		return protocol.Event{}, err
	}

	task := reply.decoder.Decode(call.Operation, reply.frame)
	switch {
	case reply.frame == "" && call.Operation == protocol.CancelTask: // It was accepted with an empty body.
		call.Operation = protocol.GetTask
		return readTask(ctx, target, call, makeCall)
	case task.Fault != nil:
		return task, task.Fault
	case task.Kind != protocol.TaskEvent && task.Kind != protocol.StatusEvent:
		return task, fault.New(fault.BadReply, "The agent's answer is not a task").
			WithDetails(human.Line(reply.frame, 2000))
	case task.ResultDue:
		call.Operation = protocol.GetResult
		return readTask(ctx, target, call, makeCall)
	}

	if task.TaskID == "" {
		task.TaskID = call.TaskID
	}

	return task, nil
}

// ListTasks returns one page of an agent's tasks.
func (c *Client) ListTasks(
	ctx context.Context, target Target, filter protocol.TaskFilter, options protocol.Options,
) (protocol.TaskPage, error) {
	call := protocol.Call{Operation: protocol.ListTasks, Filter: filter, Options: options}
	reply, err := c.call(ctx, target, call)
	result, err := resultOf(reply, err)

	failure := fault.From(err)
	isUnknown := failure != nil && (failure.Code == protocol.MethodNotFound || failure.WireCode == http.StatusNotFound)
	if isUnknown && target.Dialect() != protocol.V10 {
		failure.Hint = "Listing tasks came with A2A 1.0, and few older agents have it."
	}

	return reply.decoder.ReadTaskPage(result), err
}

// PushConfigs carries out an operation on a task's push configs, and returns those on every page of the reply.
func (c *Client) PushConfigs(
	ctx context.Context, target Target, operation protocol.Operation, config protocol.PushConfig,
) ([]protocol.PushConfig, error) {
	if operation == protocol.CreatePush {
		address, err := ParseURL(config.URL)
		if err != nil {
			return nil, fault.From(err).WithHint("Give the webhook's URL.")
		}

		config.URL = address.String()
		if config.ID == "" {
			config.ID = uuid.NewString() // The protobuf of 0.3 needs an id.
		}
	}

	c.Traffic.Protect(ctx, config.Token, config.Credentials)

	call := protocol.Call{Operation: operation, TaskID: config.TaskID, Push: config}
	namesConfig := operation != protocol.ListPush && operation != protocol.CreatePush
	var configs []protocol.PushConfig

	// The last page gives the empty token, which was the first. An agent that repeats a token ends the loop too.
	seenTokens := map[string]bool{}
	for !seenTokens[call.Filter.PageToken] {
		seenTokens[call.Filter.PageToken] = true

		result, err := resultOf(c.call(ctx, target, call))
		if err != nil {
			if failure := fault.From(err); failure.Code == protocol.TaskNotFound && namesConfig {
				failure.Hint = "The agent does not know this task, or this config of it."
			}
			return nil, err
		}

		page, nextToken := protocol.ReadPushConfigs(result, config.TaskID)
		configs = append(configs, page...)
		call.Filter.PageToken = nextToken
	}

	return configs, nil
}
