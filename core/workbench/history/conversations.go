package history

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"a2adesk/core/base/event"
	"a2adesk/core/run"
)

// Conversation is the runs of one agent that share a context. A team's steps are in none.
type Conversation struct {
	// Title is the name that the user gave it, or else the title of its first run.
	Title string
	// Runs has at least one, and the oldest is first.
	Runs []run.Summary
}

// ConversationRenamed is published when a conversation gets another name.
type ConversationRenamed struct{ event.Base }

// ID returns the id of the conversation's first run.
func (c *Conversation) ID() run.ID { return c.Runs[0].ID }

// Last returns the conversation's newest run.
func (c *Conversation) Last() run.Summary { return c.Runs[len(c.Runs)-1] }

// Key is what the request of its next turn carries.
func (c *Conversation) Key() string { return c.Runs[0].ConversationKey() }

// ContextID returns the stored id of the context that the agent last gave, or "".
func (c *Conversation) ContextID() string {
	for _, summary := range slices.Backward(c.Runs) {
		if summary.ContextID != "" {
			return summary.ContextID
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

// conversationKey tells a conversation from those of every agent.
type conversationKey struct {
	agent string
	key   string
}

func keyOf(summary *run.Summary) conversationKey {
	return conversationKey{agent: cmp.Or(summary.AgentID, summary.Agent), key: summary.ConversationKey()}
}

func (k conversationKey) String() string { return k.agent + "\n" + k.key }

// Conversations returns up to limit conversations, the most recently continued first. Keep must judge all the runs
// of a conversation alike, as by their agent. Nil keeps every run.
func (h *History) Conversations(limit int, keep func(*run.Summary) bool) []Conversation {
	var all []Conversation
	indexes := map[conversationKey]int{}

	h.runs.Each(keep, func(summary *run.Summary) {
		if summary.Team != (run.TeamLink{}) {
			return
		}

		key := keyOf(summary)
		index, isListed := indexes[key]
		if !isListed && len(all) == limit {
			return
		}
		if !isListed {
			index = len(all)
			indexes[key] = index
			all = append(all, Conversation{})
		}

		all[index].Runs = append(all[index].Runs, *summary)
	})

	names := *h.names.Load()
	for key, index := range indexes {
		c := &all[index]
		slices.Reverse(c.Runs)
		c.Title = cmp.Or(names[key.String()], c.Runs[0].Title)
	}

	return all
}

// ConversationOf returns the conversation that a run is in. A team's step is returned on its own.
func (h *History) ConversationOf(id run.ID) (Conversation, bool) {
	summary, found := h.runs.Get(id)
	if !found {
		return Conversation{}, false
	}

	key := keyOf(&summary)
	same := h.Conversations(1, func(other *run.Summary) bool { return keyOf(other) == key })
	if summary.Team != (run.TeamLink{}) || len(same) == 0 {
		return Conversation{Title: summary.Title, Runs: []run.Summary{summary}}, true
	}

	return same[0], true
}

// Rename names a conversation. An empty name gives it the title of its first run again.
func (h *History) Rename(c Conversation, name string) error {
	h.mu.Lock()
	defer h.mu.Unlock()

	names := maps.Clone(*h.names.Load())
	key := keyOf(&c.Runs[0]).String()

	names[key] = run.ShortTitle(strings.TrimSpace(name))
	if names[key] == "" {
		delete(names, key)
	}

	if err := h.savedNames.Save(namesKey, names); err != nil {
		return err
	}

	h.names.Store(&names)
	h.events.Publish(ConversationRenamed{})
	return nil
}

const namesKey = "conversations"

func (h *History) loadNames() error {
	names, _, err := h.savedNames.Load(namesKey)
	if names == nil {
		names = map[string]string{}
	}

	h.names.Store(&names)
	return err
}
