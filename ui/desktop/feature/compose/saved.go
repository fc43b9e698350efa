package compose

import (
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
)

// SavedRequest is the composer as the editor of a request that is kept in a file.
//
// Text leaves its box when it is sent, and what is typed next goes on with the conversation. So for as long as that
// conversation is open, the request is the text as it was sent.
type SavedRequest struct {
	// OnEdited is set while a saved request is open. It is told of each change, in place of the store of drafts.
	OnEdited func()

	composer *Composer
	// sent is the request as it started the conversation, and sentFrom is its editor. That is nil until then.
	sent     agents.Draft
	sentFrom *editor
}

func (s *SavedRequest) isOpen() bool { return s.OnEdited != nil }

// Open shows a draft in place of what has been typed.
func (s *SavedRequest) Open(draft agents.Draft) {
	c := s.composer
	s.sentFrom = nil
	hadFocus := kit.HasFocus(c.editor().view())

	c.editors.showSkillOf(draft)
	e := c.editor()
	e.restore(draft)
	e.wasEdited = true // Another version of the card must not empty it.

	c.notice.report(nil)
	c.showExtras()
	c.refresh()

	if hadFocus {
		c.Focus()
	}
}

// IsSent reports whether the request has left its box for the conversation.
func (s *SavedRequest) IsSent() bool {
	return s.sentFrom != nil && (s.sent.Mode == string(textMode) || s.composer.editor().mode == textMode)
}

// StartOver starts a new conversation, with the request back in its box.
func (s *SavedRequest) StartOver() { s.composer.host.StartConversation() }

// Draft returns the request without its secrets, and reports whether it had any.
func (s *SavedRequest) Draft() (draft agents.Draft, hadSecrets bool, err error) {
	e := s.composer.editor()
	typed := e.draft()
	if s.IsSent() {
		e = s.sentFrom
		typed = s.sent
	}

	draft, err = typed.WithoutPasswords(e.passwords())
	return draft, !workbench.IsSameRequest(draft, typed), err
}

// noteSending is called before a message is taken from an editor.
func (s *SavedRequest) noteSending(e *editor) {
	if s.isOpen() && !s.IsSent() {
		s.sent = e.draft()
		s.sentFrom = e
	}
}

// catchUp brings the request back once its conversation has been left, or was never started.
func (s *SavedRequest) catchUp() {
	c := s.composer
	if s.sentFrom == nil || c.Outbox.conversation.Newest() != nil || c.Outbox.leaving+len(c.Outbox.waiting) > 0 {
		return
	}

	wasSent := s.IsSent()
	s.sentFrom = nil

	switch e := c.editor(); {
	case !wasSent || workbench.IsSameRequest(e.draft(), s.sent):
	case e.text.Text() == "":
		s.Open(s.sent)
	default:
		c.Fill.draft(s.sent, "Brought back the request")
	}
}
