package answer

import (
	"cmp"
	"strings"

	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

const statusTitle = "Status message"

// addEnding takes in the message of a status that ends the task or asks.
func (b *Builder) addEnding(status protocol.Status, from *origin) Unread {
	from.isWhole = true
	parts := joinPieces(status.Message.Parts)
	current := &b.Current[framework.Content]

	var content []protocol.Part
	var unread Unread
	selected := newSelection(parts)

	for i, part := range parts {
		switch role := framework.RoleOf(part); {
		case role == framework.Thought:
			added, _ := b.addText(role, part, from, false)
			selected.keepText(i, added)

		case role != framework.Content:
			selected.keepIf(i, b.addTool(role, part, from))

		case len(parts) == 1 && b.isLastToken(status.State, part):
			current.extend(part.Content, from)
			unread.Continues = true
			selected.keepIf(i, true)

		default:
			b.Tools.addPause(part, from)
			content = append(content, part)
			selected.keepIf(i, !b.hasSaid(role, part) && !b.Turn.Progress.endsWith(part.Content))
		}
	}

	if text := textOf(content); current.IsTokens && current.relationOf(text, from) == restatement {
		current.restate(text, from)
	}

	b.Turn.Ending = Result{Source: FromEnding, Title: statusTitle, Parts: content, Entry: from.Entry, At: from.At}
	b.Turn.EndedWithToken = unread.Continues

	unread.Parts = selected.parts()
	return unread
}

func (b *Builder) isLastToken(state protocol.State, part protocol.Part) bool {
	current := &b.Current[framework.Content]
	mayContinue := current.Pieces > 0 && !current.IsClosed && !current.FromMessage && current.Parts == nil
	if !mayContinue || part.Kind != protocol.TextPart || (state != protocol.Completed && !state.IsWaiting()) {
		return false
	}

	text := current.Text.Content
	if restates(text, part.Content, current.Pieces, true) {
		return false
	}

	hasSpace := endsInSpace(text) || startsWithSpace(part.Content)
	isTokens := current.IsTokens || (hasSpace && !IsProgress(text))
	return isTokens && finishesTokens(text, part.Content)
}

// Brief returns the cheap part of the answer of a task that has a status.
func (b *Builder) Brief(status protocol.Status) Brief {
	brief := Brief{
		Failure: b.Turn.Error,
		Latest:  b.Turn.Progress.last(),
		Author:  b.Author,
		Usage:   b.EarlierUsage.Plus(b.Turn.Usage.total()),
	}
	if current := &b.Current[framework.Content]; current.Pieces > 0 && !current.IsInterrupted {
		brief.Latest = current.words()
	}

	switch state := status.State; {
	case state.IsWaiting():
		brief.Question = b.question(status.Message)
	case state.IsTerminal() && state != protocol.Completed:
		brief.Failure = describeFailure(b.reason(), b.Turn.Error)
	}

	return brief
}

// TurnUsage returns the token usage since the user's last message.
func (b *Builder) TurnUsage() framework.Usage { return b.Turn.Usage.total() }

// question returns the message of a status that asks or, if that has no words of its own, the last remark.
func (b *Builder) question(asked *protocol.Message) *protocol.Message {
	if asked != nil && len(asked.Parts) > 0 && !b.Turn.EndedWithToken {
		return asked
	}

	parts := b.Turn.LastRemark.Parts
	if current := &b.Current[framework.Content]; current.IsTokens {
		parts = []protocol.Part{current.Text}
	}
	if parts == nil || isReportOfWork(textOf(parts)) {
		return nil
	}

	return &protocol.Message{Parts: parts}
}

// reason returns the message of a status that ends a task or, if it has none, a last remark that stands alone.
func (b *Builder) reason() string {
	if ending := b.Turn.Ending.Parts; len(ending) > 0 {
		return cmp.Or(textOf(ending), Summarise(ending))
	}

	current := &b.Current[framework.Content]
	if b.Turn.Error != "" || current.IsTokens || isReportOfWork(current.words()) {
		return ""
	}

	return current.words()
}

func isReportOfWork(text string) bool { return IsProgress(text) && !strings.Contains(text, "?") }

// describeFailure joins what an agent and its framework say of a failure, unless one holds the other.
func describeFailure(said, reported string) string {
	switch {
	case strings.Contains(reported, said):
		return reported
	case strings.Contains(said, reported):
		return said
	default:
		return said + " (" + reported + ")"
	}
}
