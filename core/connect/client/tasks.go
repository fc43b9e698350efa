package client

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

// ask makes a call that has one reply, outside any run.
func (c *Client) ask(ctx context.Context, target Target, call protocol.Call) (string, error) {
	reply, err := c.askUnmasked(ctx, target, call)
	return c.Traffic.Mask(ctx).Apply(reply), err
}

func (c *Client) askUnmasked(ctx context.Context, target Target, call protocol.Call) (reply string, err error) {
	once := func() error {
		request, err := target.Encode(call)
		if err != nil {
			return err
		}
		return c.Exchange(ctx, request, func(frames []string) { reply = frames[len(frames)-1] })
	}

	if call.Operation.Reads() {
		err = c.WithRetries(ctx, once)
	} else {
		err = once()
	}

	return reply, err
}

func (c *Client) result(ctx context.Context, target Target, call protocol.Call) (*jsondoc.Value, error) {
	reply, err := c.ask(ctx, target, call)
	if err != nil {
		return nil, err
	}

	result, why := protocol.Result(reply)
	if why != nil {
		return nil, why
	}
	return result, nil
}

// Task gets or cancels a task, and returns it as it then stands.
func (c *Client) Task(ctx context.Context, target Target, call protocol.Call) (protocol.Event, error) {
	reply, err := c.ask(ctx, target, call)
	if err != nil {
		return protocol.Event{}, err
	}

	task := target.Decoder().Decode(call.Operation, reply)
	switch {
	case reply == "" && call.Operation == protocol.CancelTask: // It was accepted with nothing to say.
		call.Operation = protocol.GetTask
		return c.Task(ctx, target, call)
	case task.Fault != nil:
		return task, task.Fault
	case task.Kind != protocol.TaskEvent && task.Kind != protocol.StatusEvent:
		return task, fault.New(fault.BadReply, "The agent's answer is not a task").WithDetails(human.Line(reply, 2000))
	case task.ResultDue:
		call.Operation = protocol.GetResult
		return c.Task(ctx, target, call)
	}

	if task.TaskID == "" {
		task.TaskID = call.TaskID
	}

	return task, nil
}

// Tasks returns one page of an agent's tasks.
func (c *Client) Tasks(ctx context.Context, target Target, filter protocol.TaskFilter, options protocol.Options) (protocol.TaskPage, error) {
	result, err := c.result(ctx, target, protocol.Call{Operation: protocol.ListTasks, Filter: filter, Options: options})
	if why := fault.From(err); why != nil && target.Dialect() != protocol.V10 && (why.Code == protocol.MethodNotFound || why.WireCode == 404) {
		why.Hint = "Listing tasks came with A2A 1.0, and few older agents have it."
	}
	return target.Decoder().ReadTaskPage(result), err
}

// PushConfigs carries out an operation on a task's push configs, and returns those in the answer.
func (c *Client) PushConfigs(ctx context.Context, target Target, operation protocol.Operation, config protocol.PushConfig) (configs []protocol.PushConfig, err error) {
	if operation == protocol.CreatePush {
		address, err := ParseURL(config.URL)
		if err != nil {
			return nil, fault.From(err).WithHint("Give the webhook's URL.")
		}
		config.URL, config.ID = address.String(), cmp.Or(config.ID, uuid.NewString()) // 0.3's protobuf needs an id.
	}

	call := protocol.Call{Operation: operation, TaskID: config.TaskID, Push: config}
	c.Traffic.Protect(ctx, config.Token, config.Credentials)
	for seen := map[string]bool{}; !seen[call.Filter.PageToken]; {
		seen[call.Filter.PageToken] = true
		result, err := c.result(ctx, target, call)
		if why := fault.From(err); why != nil {
			if why.Code == protocol.TaskNotFound && operation != protocol.ListPush && operation != protocol.CreatePush {
				why.Hint = "The agent does not know this task, or this config of it."
			}
			return nil, err
		}

		var page []protocol.PushConfig
		page, call.Filter.PageToken = protocol.ReadPushConfigs(result, config.TaskID)
		configs = append(configs, page...)
	}

	return configs, nil
}
