package mcp

import (
	"context"
	"errors"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// handleTurn handles one message of a task.
func (b *Bridge) handleTurn(ctx context.Context, t *host.Turn) {
	// Restarting the server may take a while. Sending a status first lets the caller cancel the task meanwhile.
	t.SendStatus(protocol.Working)

	err := b.runTool(ctx, t)
	if errors.Is(err, errSessionExpired) {
		err = b.runTool(ctx, t)
	}

	failure := fault.From(b.mask().Error(err))
	if failure == nil || ctx.Err() != nil {
		return
	}

	lines := append([]string{failure.Message}, failure.Details...)
	t.SendStatusText(protocol.Failed, strings.Join(lines, "\n"))
}

// runTool chooses and calls the task's tool. It ends the turn, unless it returns an error.
func (b *Bridge) runTool(ctx context.Context, t *host.Turn) error {
	s, err := b.ensureSession(ctx)
	if err != nil {
		return err
	}

	tool, refusal := b.catalog.Load().chooseTool(t.SkillID(), t.FirstMessage().Text())
	if tool == nil {
		t.SendStatusText(protocol.Rejected, refusal)
		return nil
	}

	messages := append(slices.Clone(t.EarlierMessages), t.Message)
	arguments := collectArguments(tool, messages, t)
	if arguments == nil {
		return nil
	}

	reportProgress := func(progress string) { t.SendStatusText(protocol.Working, b.mask().Text(progress)) }
	result, err := s.callWithProgress(ctx, tool.ID, arguments, reportProgress)
	if err != nil {
		return err
	}

	b.sendResult(t, tool, result)
	return nil
}

func (b *Bridge) sendResult(t *host.Turn, tool *card.Skill, result *jsondoc.Value) {
	parts := resultParts(result)
	failed := result.Get("isError").IsTrue()

	switch {
	case failed && len(parts) == 0:
		t.SendStatusText(protocol.Failed, tool.ID+" failed, and did not say why.")
	case failed:
		t.SendStatus(protocol.Failed, maskParts(b.mask(), parts)...)
	case len(parts) == 0:
		t.SendStatusText(protocol.Completed, tool.ID+" returned nothing.")
	default:
		// The bridge's callers do not sign in, so they must not learn its credentials from a tool that echoes them.
		if mask := b.signInMask().OnlyDistinctive(); len(mask) > 0 {
			parts = maskParts(mask, parts)
		}

		t.SendArtifact(protocol.Artifact{ID: "result", Name: tool.Name, Parts: parts})
		t.SendStatus(protocol.Completed)
	}
}
