package answer

import (
	"strings"
	"time"

	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

// passage is one text that the agent said outside its artifacts, whole or a token at a time.
// Checkpoints store its fields by name.
type passage struct {
	Role framework.Role
	// Text holds the text so far.
	Text protocol.Part
	// Parts is set instead for a message that has more than a text.
	Parts  []protocol.Part
	Author string
	// Pieces counts the parts that were joined. It is zero if there is no passage.
	Pieces int
	Entry  int
	At     time.Duration
	LastAt time.Duration
	// Row is the first entry that held nothing but a piece of it, or zero.
	Row int

	// MessageID is set only if it came in messages, rather than in statuses.
	MessageID   string
	FromMessage bool
	// IsTokens is set once it is known to come in pieces.
	IsTokens bool
	// HasPhrase is set once a piece has held several words.
	HasPhrase bool
	// IsInterrupted is set if something else has come since its last piece.
	IsInterrupted bool
	// IsClosed is set once nothing can be added to it.
	IsClosed bool

	// tail holds the text once it has been extended, so that a piece costs only its own length.
	tail *strings.Builder
}

// relation says what a text is to the passage before it.
type relation uint8

const (
	separate relation = iota
	continuation
	restatement
)

func (p *passage) relationOf(next string, at *origin) relation {
	text := p.Text.Content
	hasOtherAuthor := at.facts.Author != "" && p.Author != "" && at.facts.Author != p.Author

	switch {
	case p.Pieces == 0 || p.Parts != nil || hasOtherAuthor:
		return separate
	case !at.facts.IsPartial && restates(text, next, p.Pieces, at.isWhole):
		return restatement
	case p.IsClosed || p.FromMessage != at.isMessage:
		return separate
	case next == "" || text == "" || (at.facts.IsPartial && p.IsTokens) || p.isContinuedBy(next, at):
		return continuation
	default:
		return separate
	}
}

func (p *passage) isContinuedBy(next string, at *origin) bool {
	text := p.Text.Content
	hasSpace := endsInSpace(text) || startsWithSpace(next)
	hasSameID := at.isMessage && at.messageID != "" && at.messageID == p.MessageID

	switch {
	case p.IsInterrupted && !hasSpace && (endsSentence(text) || !p.IsTokens):
		return false
	case hasSameID && (!isPhrase(next) || isMidSentence(text, next)) && !IsProgress(text):
		return true
	case p.IsTokens:
		return continuesTokens(text, next, !p.HasPhrase)
	default:
		return continuesFirstPiece(text, next)
	}
}

// extend appends a piece.
func (p *passage) extend(piece string, at *origin) {
	if p.tail == nil {
		p.tail = new(strings.Builder)
		p.tail.WriteString(p.Text.Content)
	}
	p.tail.WriteString(piece)

	p.IsTokens = p.IsTokens || (piece != "" && p.Text.Content != "")
	p.HasPhrase = p.HasPhrase || isPhrase(strings.TrimSpace(piece))
	p.Text.Content = p.tail.String()
	p.countPiece(at)
}

// restate replaces the text with one that holds it, and returns what is new to a reader.
func (p *passage) restate(text string, at *origin) (added string) {
	added, isPrefix := strings.CutPrefix(text, p.Text.Content)
	if !isPrefix || strings.TrimSpace(added) == "" {
		added = ""
	}

	p.IsClosed = at.isWhole || strings.TrimSpace(text) == strings.TrimSpace(p.Text.Content)
	p.IsTokens = true
	p.HasPhrase = true
	p.FromMessage = p.FromMessage || at.isMessage
	p.Text.Content = text
	p.tail = nil
	p.countPiece(at)

	return added
}

func (p *passage) countPiece(at *origin) {
	p.Pieces++
	p.LastAt = at.At
	p.IsInterrupted = false
}

// isProgress reports whether the passage is a status message that stands alone.
func (p *passage) isProgress() bool {
	return p.Role == framework.Content && !p.FromMessage && !p.IsTokens
}

// words returns all the passage's text.
func (p *passage) words() string {
	if p.Parts == nil {
		return p.Text.Content
	}

	return textOf(p.Parts)
}

func (p *passage) result() Result {
	result := Result{
		Title:  "Text",
		Author: p.Author,
		Parts:  p.Parts,
		Entry:  p.Entry,
		At:     p.At,
		Chunks: p.Pieces,
		LastAt: p.LastAt,
	}
	if p.FromMessage {
		result.Title = "Message"
	}
	if p.Parts == nil {
		result.Parts = []protocol.Part{p.Text}
	}

	return result
}

func textOf(parts []protocol.Part) string {
	message := protocol.Message{Parts: parts}
	return message.Text()
}

// isSameText ignores the space around two texts, which frameworks add and remove.
func isSameText(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
