package answer

import (
	"cmp"
	"strings"

	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

// Builder folds a task's events into its answer. The zero value is ready to use.
type Builder struct {
	state
}

// textRoles is the number of roles that a text can have: Content and Thought.
const textRoles = 2

// state is all that a Builder knows. Checkpoints store its fields by name.
type state struct {
	// Passages are the earlier passages that may be needed: all but those that were only progress.
	Passages []passage
	// Current holds the passage that the next text of each role may belong to.
	Current [textRoles]passage
	// Aside holds the unfinished passages of other authors, who may go on with them.
	Aside    []passage
	Tools    tools
	Thinking thinking
	Turn     turn
	Author   string
	// EarlierUsage is that of the turns before this one.
	EarlierUsage framework.Usage
}

// turn is what the agent has said since the user's last message.
type turn struct {
	// FirstPassage is the index of its first passage.
	FirstPassage int
	// AfterTools is the index of its first passage since a tool was last called.
	AfterTools int
	Progress   progress
	// LastRemark holds the parts of the last message or status message that was for the user.
	LastRemark Result
	// Files holds those of the last one that had any.
	Files Result
	// Ending is the content of the status that ended the task or asked, unless that was only its last token.
	Ending         Result
	EndedWithToken bool

	Heard heard
	Usage usage
	// Error is the framework's last error, unless the agent has carried on since.
	Error string
	// HasToolResult is set once a tool has returned.
	HasToolResult bool
	// IsSampled is set if status messages were read from polls, with no history to show what came between.
	IsSampled bool
}

// origin is what is known of the event that a part came in.
type origin struct {
	Position
	facts     framework.Facts
	messageID string
	// isMessage is set for a message, as opposed to a status message.
	isMessage bool
	// isWhole is set if a text in it is known not to be a token.
	isWhole bool
	// isCopy is set for a part of a whole task, which may have come before, and says nothing of times.
	isCopy bool
	// isInHistory is set for a part of such a task's history.
	isInHistory bool
}

// read fills in what an event's metadata and its message, which may be nil, say.
func (o *origin) read(eventMetadata string, message *protocol.Message) {
	o.facts.Read(eventMetadata)

	if message != nil {
		o.facts.Read(message.Metadata)
		o.messageID = message.ID
	}

	o.isWhole = o.facts.Usage.Total > 0 && !o.facts.IsPartial
}

// Unread is what an event holds that a reader has not been told yet.
type Unread struct {
	Parts []protocol.Part
	// Continues is set if the first of them carries on the last text of its role.
	Continues bool
	// Grown is the text that the event was wholly a piece or a copy of, or nil. It is valid until the next event.
	Grown *protocol.Part
	// GrownRow is the entry of the first such event.
	GrownRow int
}

// StartTurn takes in the user's message, which may be nil. Asked is the status message that it answers, if any.
func (b *Builder) StartTurn(at Position, sent, asked *protocol.Message) {
	b.closePassages()
	b.EarlierUsage = b.EarlierUsage.Plus(b.Turn.Usage.total())
	b.Turn = turn{FirstPassage: len(b.Passages), AfterTools: len(b.Passages)}

	b.Thinking.pause(at.At)

	if asked != nil {
		b.Turn.Heard.Answered = hashMessage(asked)
	}
	if sent != nil {
		b.Turn.Heard.SentID = sent.ID
		b.Tools.addReply(sent.Parts, &origin{Position: at})
	}
}

// AddStatus takes in a status update.
func (b *Builder) AddStatus(at Position, update *protocol.Event) Unread {
	from := &origin{Position: at}
	from.read(update.Metadata, update.Status.Message)
	b.addFacts(&from.facts)

	return b.addStatus(update.Status, from)
}

func (b *Builder) addStatus(status protocol.Status, from *origin) Unread {
	message := status.Message

	switch {
	case message == nil || message.FromUser || len(message.Parts) == 0:
		return Unread{}
	case status.State.IsSettled():
		return b.addEnding(status, from)
	default:
		return b.addRemark(message, from)
	}
}

// AddMessage takes in a message from the agent.
func (b *Builder) AddMessage(at Position, message *protocol.Message) Unread {
	from := &origin{Position: at, isMessage: true}
	from.read("", message)
	b.addFacts(&from.facts)

	if len(message.Parts) == 0 {
		return Unread{}
	}
	return b.addRemark(message, from)
}

// FactsOf returns what a framework says of an artifact update.
func FactsOf(update *protocol.Event) (facts framework.Facts) {
	facts.Read(update.Metadata)
	facts.Read(update.Artifacts[0].Metadata)
	return facts
}

// AddArtifact takes in the parts that an update adds to an artifact. Appends is set unless they start it.
func (b *Builder) AddArtifact(at Position, facts framework.Facts, parts []protocol.Part, appends bool) Unread {
	b.Turn.Error = ""
	return b.addArtifact(parts, appends, &origin{Position: at, facts: facts})
}

func (b *Builder) addArtifact(parts []protocol.Part, appends bool, from *origin) Unread {
	b.addFacts(&from.facts)

	selected := newSelection(parts)
	for i, part := range parts {
		switch role := framework.RoleOf(part); role {
		case framework.ToolCall, framework.ToolResult:
			selected.keepIf(i, b.addTool(role, part, from))
		default:
			selected.keepIf(i, appends || !b.hasSaid(role, part))
		}
	}

	b.Thinking.add(selected.parts(), from)
	return Unread{Parts: selected.parts(), Continues: appends}
}

// hasSaid reports whether a part repeats the agent's last remark.
func (b *Builder) hasSaid(role framework.Role, part protocol.Part) bool {
	if part.Kind != protocol.TextPart {
		return Holds(b.Turn.LastRemark.Parts, part)
	}

	said := &b.Current[role]
	if said.Pieces == 0 {
		return false
	}

	text := strings.TrimSpace(part.Content)
	endsTokens := said.IsTokens && len(text) >= minDistinctLength &&
		strings.HasSuffix(strings.TrimSpace(said.words()), text)
	return text != "" && (endsTokens || isSameText(said.words(), text))
}

func (b *Builder) addFacts(facts *framework.Facts) {
	if facts.Author != "" && facts.Author != b.Author {
		b.Turn.Usage.endCall()
		b.Author = strings.Clone(facts.Author)
	}

	b.Turn.Error = cmp.Or(facts.Error, b.Turn.Error)
	if facts.Usage.Total > 0 {
		b.Turn.Usage.LastCall = facts.Usage
	}
}

// addTool reports whether a tool's call or result is new.
func (b *Builder) addTool(role framework.Role, part protocol.Part, from *origin) (isNew bool) {
	if role == framework.ToolResult {
		isNew = b.Tools.addResult(part, from)
	} else {
		isNew = b.Tools.addCall(part, from)
	}

	if isNew && role == framework.ToolResult {
		b.Turn.Usage.endCall()
		b.Turn.HasToolResult = true
	}

	// A stored artifact does not show what was said before it.
	if (isNew && !from.isCopy) || from.isInHistory {
		b.closePassages()
		b.Turn.AfterTools = len(b.Passages)
		b.Turn.Progress.AfterTools = b.Turn.Progress.Count
	}

	return isNew
}

// usage adds up a turn's model calls. Each event of a call repeats its counts so far, so only the last one counts.
type usage struct {
	EarlierCalls framework.Usage
	LastCall     framework.Usage
	// OfTask is what a whole task said, which counts only if no event did.
	OfTask framework.Usage
}

func (u *usage) endCall() {
	u.EarlierCalls = u.EarlierCalls.Plus(u.LastCall)
	u.LastCall = framework.Usage{}
}

func (u *usage) total() framework.Usage {
	return cmp.Or(u.EarlierCalls.Plus(u.LastCall), u.OfTask)
}
