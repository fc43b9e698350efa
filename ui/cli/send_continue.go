package cli

import (
	"context"
	"errors"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/workbench"
)

// runContinued sends the next turn of the last recorded conversation with the agent.
func (c *sendCommand) runContinued(ctx context.Context, bench *workbench.Workbench, args []string) error {
	req, err := c.loadRequest(args)
	if err != nil {
		return err
	}

	agent, err := c.findAgent(ctx, bench.Runner)
	if err != nil {
		return err
	}

	earlier, err := bench.LastRunWith(agent, req.ContextID)
	if err != nil {
		return withContinueHint(err)
	}

	agent, err = bench.ChooseTarget(ctx, agent.WithInterfaceOf(earlier))
	if err != nil {
		return withMismatchHint(err)
	}

	req, err = req.Expand(agent.Variables())
	if err != nil {
		return err
	}

	req, err = request.Inherit(earlier, c.withOnlyGivenSettings(req))
	if err != nil {
		return withContinueHint(err)
	}

	ctx = traffic.WithAgent(ctx, agent.Card.Name)
	send := func(agent workbench.Agent, listen run.Listener) (*run.Run, error) {
		return bench.SendNext(ctx, agent, earlier, req, listen)
	}

	return c.sendAndPrint(ctx, bench.Runner, agent, req, send)
}

// findAgent finds the agent without choosing its interface, which is the conversation's.
func (c *sendCommand) findAgent(ctx context.Context, runner *workbench.Runner) (workbench.Agent, error) {
	query := c.agentQuery()
	if !query.hasOnlyEndpoint() {
		return c.app.findAgent(ctx, runner, query)
	}

	_, agent, err := c.app.resolveEndpoint(ctx, runner, query)
	return agent, err
}

// withOnlyGivenSettings leaves to the conversation what no flag has set. A flag with an empty value means none.
func (c *sendCommand) withOnlyGivenSettings(req request.Request) request.Request {
	req.NoSkill = c.flags.Changed("skill") && req.Skill == ""

	if req.Delivery == run.Instant && !c.message.wait {
		req.Delivery = ""
	}
	if c.flags.Changed("metadata") && req.Metadata == "" {
		req.Metadata = request.NoMetadata
	}
	if c.flags.Changed("request-metadata") && req.RequestMetadata == "" {
		req.RequestMetadata = request.NoMetadata
	}
	if c.flags.Changed("extension") {
		req.Extensions = slices.DeleteFunc(req.Extensions, func(uri string) bool { return uri == "" })
	}

	return req
}

func withContinueHint(err error) error {
	masked, isMasked := errors.AsType[*request.MaskedMetadata](err)

	switch refusal := fault.From(err); {
	case isMasked && masked.OfMessage:
		return refusal.WithHint("Nothing was sent. Give it again with --metadata. It was " + masked.Metadata)
	case isMasked:
		return refusal.WithHint("Nothing was sent. Give it again with --request-metadata. It was " + masked.Metadata)
	case refusal.Code == fault.Usage:
		return refusal.WithHint("Nothing was sent. Start one with --record in place of --continue.")
	default:
		return err
	}
}
