package history

import (
	"cmp"
	"slices"
	"time"

	"a2adesk/core/run"
)

// Conversation is the runs of one agent that share a context. A team's steps are in none.
type Conversation struct {
	// Title is the name that the user gave it, or else the title of its first run.
	Title string
	// Runs has at least one, and the oldest is first. It is shared, and must not be changed.
	Runs []run.Summary
}

// ID returns the id of the conversation's first run.
func (c *Conversation) ID() run.ID { return c.Runs[0].ID }

// Last returns the conversation's newest run.
func (c *Conversation) Last() run.Summary { return c.Runs[len(c.Runs)-1] }

// Key is what the request of its next turn carries.
func (c *Conversation) Key() string { return c.Runs[0].ConversationKey() }

// RunIDs returns the ids of its runs, oldest first.
func (c *Conversation) RunIDs() []run.ID {
	ids := make([]run.ID, len(c.Runs))
	for i := range c.Runs {
		ids[i] = c.Runs[i].ID
	}
	return ids
}

// LastActive returns the time of the newest run's last event.
func (c *Conversation) LastActive() time.Time {
	last := c.Last()
	return last.Started.Add(last.Elapsed)
}

// ContextID returns the stored id of the context that the agent last gave, or "".
func (c *Conversation) ContextID() string {
	for i := range slices.Backward(c.Runs) {
		if id := c.Runs[i].ContextID; id != "" {
			return id
		}
	}

	return ""
}

// Turns counts the user's messages.
func (c *Conversation) Turns() (turns int) {
	for i := range c.Runs {
		turns += max(c.Runs[i].Turns, 1)
	}
	return turns
}

// Tokens adds up the token usage that the agent reported.
func (c *Conversation) Tokens() (tokens int) {
	for i := range c.Runs {
		tokens += c.Runs[i].Tokens
	}
	return tokens
}

// Conversations returns up to limit conversations that have a run which passes a filter, the most recently
// continued first. Nil passes every run. It is cheap enough for each refresh of the window.
func (h *History) Conversations(limit int, keep func(*run.Summary) bool) []Conversation {
	found := h.runs.Conversations(limit, func(summary *run.Summary) bool {
		return summary.IsConversational() && (keep == nil || keep(summary))
	})

	all := make([]Conversation, len(found))
	for i, runs := range found {
		all[i] = h.conversationWith(runs)
	}

	return all
}

// ConversationOf returns the conversation that a run is in. A team's step is returned on its own.
func (h *History) ConversationOf(id run.ID) (Conversation, bool) {
	runs := h.runs.ConversationOf(id)
	if runs == nil {
		return Conversation{}, false
	}

	return h.conversationWith(runs), true
}

func (h *History) conversationWith(runs []run.Summary) Conversation {
	return Conversation{Title: cmp.Or(h.names.of(runs), runs[0].Title), Runs: runs}
}

// DeleteConversation deletes all of a conversation's runs, or none if one of them is pinned.
func (h *History) DeleteConversation(c Conversation) error {
	current, found := h.currentFormOf(c)
	if !found {
		return nil
	}

	return h.Delete(current.RunIDs())
}

// currentFormOf returns a conversation with the runs that it has now.
func (h *History) currentFormOf(c Conversation) (Conversation, bool) {
	for i := range c.Runs {
		if current, found := h.ConversationOf(c.Runs[i].ID); found {
			return current, true
		}
	}

	return Conversation{}, false
}
