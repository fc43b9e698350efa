package mcp

import (
	"context"
	"errors"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
)

// work handles one message of a task.
func (b *bridge) work(ctx context.Context, t *host.Turn) {
	t.Status(protocol.Working) // Starting the server again may take a while, and the task can be cancelled meanwhile.
	err := b.attempt(ctx, t)
	if errors.Is(err, errExpired) {
		err = b.attempt(ctx, t)
	}
	if why := fault.From(err); why != nil && ctx.Err() == nil {
		t.Say(protocol.Failed, strings.Join(append([]string{why.Message}, why.Details...), "\n"))
	}
}

// attempt ends the turn, unless it returns an error.
func (b *bridge) attempt(ctx context.Context, t *host.Turn) error {
	s, err := b.connected(ctx)
	if err != nil {
		return err
	}

	messages := append(slices.Clone(t.Earlier), t.Message)
	tool, refusal := b.catalog.Load().choose(t.SkillID(), messages[0].Text())
	if tool == nil {
		t.Say(protocol.Rejected, refusal)
		return nil
	}

	arguments := argumentsFor(tool, messages, t)
	if arguments == nil {
		return nil
	}

	result, err := s.follow(ctx, tool.ID, arguments, func(progress string) { t.Say(protocol.Working, progress) })
	if err != nil {
		return err
	}

	switch parts := partsOf(result); {
	case result.Get("isError").IsTrue() && len(parts) == 0:
		t.Say(protocol.Failed, tool.ID+" failed, and did not say why.")
	case result.Get("isError").IsTrue():
		t.Status(protocol.Failed, parts...)
	case len(parts) == 0:
		t.Say(protocol.Completed, tool.ID+" returned nothing.")
	default:
		t.Artifact(protocol.Artifact{ID: "result", Name: tool.Name, Parts: parts})
		t.Status(protocol.Completed)
	}

	return nil
}
