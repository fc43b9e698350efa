package answer

// A remark is a message from the agent, or a status message of a task that is still at work.

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

// addRemark takes in a message that has parts.
func (b *Builder) addRemark(message *protocol.Message, from *origin) Unread {
	b.Turn.Heard.add(message)

	if from.facts.Error != "" {
		return b.addErrorRemark(message, from)
	}
	b.Turn.Error = ""

	parts := joinPieces(message.Parts)
	content := framework.WithRole(parts, framework.Content)
	if len(content) > 0 {
		b.keepRemark(content, from)
	}

	return b.addParts(parts, isPiece(content, from), from)
}

// isPiece reports whether the content of a remark may be a piece of a longer text.
func isPiece(content []protocol.Part, from *origin) bool {
	texts := 0
	for i := range content {
		if content[i].Kind == protocol.TextPart {
			texts++
		}
	}

	return texts <= 1 && (len(content) == texts || !from.isMessage)
}

// addErrorRemark takes in a remark that its framework marks as an error. That is never part of the answer.
func (b *Builder) addErrorRemark(message *protocol.Message, from *origin) Unread {
	text := message.Text()
	b.Turn.Error = describeFailure(text, from.facts.Error)
	b.Turn.Progress.add(text)

	return Unread{Parts: message.Parts}
}

func (b *Builder) keepRemark(content []protocol.Part, from *origin) {
	b.Turn.LastRemark.Parts = content
	b.Turn.LastRemark.Entry = from.Entry
	b.Turn.LastRemark.At = from.At

	isFile := func(part protocol.Part) bool { return part.Kind == protocol.FilePart || part.Kind == protocol.LinkPart }
	if !from.isMessage && slices.ContainsFunc(content, isFile) {
		files := slices.DeleteFunc(slices.Clone(content), func(part protocol.Part) bool { return !isFile(part) })
		b.Turn.Files = Result{Title: statusTitle, Parts: files, Entry: from.Entry, At: from.At}
	}
}

// addParts sorts a remark's parts by their roles. Unless mayJoin is set, its content is a passage of its own.
func (b *Builder) addParts(parts []protocol.Part, mayJoin bool, from *origin) Unread {
	var unread Unread
	var whole []protocol.Part
	selected := newSelection(parts)

	grownRole := framework.Content
	allJoined := true

	for i, part := range parts {
		role := framework.RoleOf(part)
		isText := part.Kind == protocol.TextPart

		switch {
		case role == framework.ToolCall || role == framework.ToolResult:
			selected.keepIf(i, b.addTool(role, part, from))
			allJoined = false

		case isText && (mayJoin || role == framework.Thought || b.isRestatement(part, from)):
			hasSameAuthor := !b.turnTo(from.facts.Author, role)
			added, joined := b.addText(role, part, from, len(parts) == 1)

			continues := joined && hasSameAuthor && added != "" && selected.isEmptyBefore(i)
			unread.Continues = unread.Continues || continues
			selected.keepText(i, added)
			grownRole = role
			allJoined = allJoined && joined

		default:
			if !mayJoin {
				whole = append(whole, part)
			}
			selected.keepIf(i, true)
			allJoined = false
		}
	}

	if whole != nil {
		started := b.startPassage(framework.Content, from)
		started.Parts = whole
		started.IsClosed = true
	}
	if allJoined && !from.isCopy {
		current := &b.Current[grownRole]
		current.Row = cmp.Or(current.Row, from.Entry)

		unread.Grown = &current.Text
		unread.GrownRow = current.Row
	}

	unread.Parts = selected.parts()
	b.Thinking.add(unread.Parts, from)

	return unread
}

func (b *Builder) isRestatement(part protocol.Part, from *origin) bool {
	return b.Current[framework.Content].relationOf(part.Content, from) == restatement
}

// addText returns what is new in a text, and reports whether it went into an earlier passage.
// IsAlone is set if its event held nothing else.
func (b *Builder) addText(role framework.Role, part protocol.Part, from *origin, isAlone bool) (string, bool) {
	current := &b.Current[role]
	text := part.Content

	switch current.relationOf(text, from) {
	case continuation:
		b.Current[otherRole(role)].IsInterrupted = true
		current.extend(text, from)
		return text, true

	case restatement:
		return current.restate(text, from), true

	default:
	}

	// Tokens may go on after a word of progress.
	if role == framework.Content && current.IsTokens && !current.IsClosed && !from.isMessage && IsProgress(text) {
		current.IsInterrupted = true
		b.Turn.Progress.add(text)
		return text, false
	}

	started := b.startPassage(role, from)
	started.Text = part
	started.IsTokens = from.facts.IsPartial
	started.HasPhrase = isPhrase(strings.TrimSpace(text))

	if !isAlone {
		started.Text.Content = strings.Clone(text) // It would keep its whole frame in memory.
	} else if !from.isCopy {
		started.Row = from.Entry
	}

	return text, false
}

func otherRole(role framework.Role) framework.Role {
	if role == framework.Content {
		return framework.Thought
	}

	return framework.Content
}

// startPassage closes the current passage of a role, and returns the next for the caller to fill.
func (b *Builder) startPassage(role framework.Role, from *origin) *passage {
	b.closePassage(&b.Current[role])
	b.Current[otherRole(role)].IsInterrupted = true

	started := &b.Current[role]
	started.Role = role
	started.Author = from.facts.Author
	started.Pieces = 1
	started.Entry = from.Entry
	started.At = from.At
	started.LastAt = from.At
	started.FromMessage = from.isMessage
	if from.isMessage {
		started.MessageID = from.messageID
	}

	return started
}

// maxAside is how many passages may be unfinished besides the current ones.
const maxAside = 32

// turnTo makes an author's unfinished passage the current one, since agents that run in parallel send their tokens
// in turns. It reports whether the current one was another author's.
func (b *Builder) turnTo(author string, role framework.Role) bool {
	current := &b.Current[role]
	if author == "" || current.Author == "" || author == current.Author {
		return false
	}

	if current.IsClosed || IsProgress(current.words()) || len(b.Aside) == maxAside {
		b.closePassage(current)
	} else {
		b.Aside = append(b.Aside, *current)
		*current = passage{}
	}

	isOwn := func(p passage) bool { return p.Author == author && p.Role == role }
	if i := slices.IndexFunc(b.Aside, isOwn); i >= 0 {
		*current = b.Aside[i]
		b.Aside = slices.Delete(b.Aside, i, i+1)
	}

	return true
}

func (b *Builder) closePassages() {
	for i := range b.Aside {
		b.closePassage(&b.Aside[i])
	}
	b.Aside = nil

	b.closePassage(&b.Current[framework.Thought])
	b.closePassage(&b.Current[framework.Content])
}

func (b *Builder) closePassage(p *passage) {
	switch {
	case p.Pieces == 0:
		return
	case p.isProgress():
		b.Turn.Progress.add(p.words())
	default:
		b.Passages = append(b.Passages, *p)
	}

	*p = passage{}
}
