package run

import (
	"cmp"
	"slices"
	"strconv"

	"a2adesk/core/base/secret"
)

// ConversationKey returns what the setup of the next run in this one's conversation carries.
func (s *Summary) ConversationKey() string {
	keys := s.conversationKeys()
	return cmp.Or(keys[:]...)
}

// conversationKeys returns all that can tie a run to another of its agent's. Some may be empty. A context's id is
// not enough, because a conversation may begin without one, and an agent may not keep to it.
func (s *Summary) conversationKeys() [3]string {
	contextID := s.ContextID
	if contextID == secret.Masked { // It could have been any id.
		contextID = ""
	}

	return [3]string{s.Conversation, contextID, "run-" + strconv.FormatInt(s.Started.UnixNano(), 10)}
}

// agentKeys returns what identifies a run's agent, of which the first may be empty. A saved agent keeps its id when
// its address changes, and its address when it is saved, or removed and added again.
func (s *Summary) agentKeys() [2]string {
	return [2]string{s.AgentID, cmp.Or(s.Address, s.Agent)}
}

// HasSameAgent reports whether two runs were made with the same saved agent, or at the same address.
func (s *Summary) HasSameAgent(other *Summary) bool {
	own := s.agentKeys()
	others := other.agentKeys()

	return (own[0] != "" && own[0] == others[0]) || own[1] == others[1]
}

// ConversationKey is that of the run's summary.
func (r *Run) ConversationKey() string {
	r.mu.Lock()
	defer r.mu.Unlock()

	summary := r.liveSummary()
	return summary.ConversationKey()
}

// link joins the runs that have it into one conversation.
type link struct {
	agent string
	key   string
	// isImported keeps a file from adding turns to a conversation that can be continued.
	isImported bool
}

// conversation is the runs that are joined by their links. A team's step or a tapped run has no links.
type conversation struct {
	ids []ID
	// runs is handed out, so it is replaced rather than changed. It is nil from a change until it is needed.
	runs []Summary
}

// conversationIndex says which runs belong together.
type conversationIndex struct {
	byRun  map[ID]*conversation
	byLink map[link]ID
}

// add takes in a new run, or one that has gained a link.
func (x *conversationIndex) add(s *Summary) {
	if s.IsTapped() { // They come and go too often.
		return
	}
	if x.byRun[s.ID] == nil {
		x.byRun[s.ID] = &conversation{ids: []ID{s.ID}}
	}
	if !s.IsConversational() {
		return
	}

	keys := s.conversationKeys()
	for _, agent := range s.agentKeys() {
		for _, key := range keys {
			if agent != "" && key != "" {
				x.addLink(s.ID, link{agent: agent, key: key, isImported: !s.Imported.IsZero()})
			}
		}
	}
}

func (x *conversationIndex) addLink(id ID, l link) {
	other, isKnown := x.byLink[l]
	if !isKnown {
		x.byLink[l] = id
		return
	}

	if x.byRun[id] != x.byRun[other] {
		x.merge(x.byRun[id], x.byRun[other])
	}
}

func (x *conversationIndex) merge(from, into *conversation) {
	if len(from.ids) > len(into.ids) {
		x.merge(into, from)
		return
	}

	into.ids = append(into.ids, from.ids...)
	into.runs = nil
	for _, id := range from.ids {
		x.byRun[id] = into
	}
}

// indexLocked returns the index, which it builds if there is none.
func (m *Manager) indexLocked() *conversationIndex {
	if m.conversations != nil {
		return m.conversations
	}

	m.conversations = &conversationIndex{
		byRun:  make(map[ID]*conversation, len(m.summaries)),
		byLink: make(map[link]ID, 2*len(m.summaries)),
	}
	for i := range m.summaries {
		m.conversations.add(&m.summaries[i])
	}

	return m.conversations
}

// reindexLocked takes in a run's new summary. Earlier is nil for a new run.
func (m *Manager) reindexLocked(earlier, current *Summary) {
	switch {
	case m.conversations == nil || (current.IsTapped() && m.conversations.byRun[current.ID] == nil):
		return
	case current.IsTapped(): // Its summary had been lost.
		m.conversations = nil
		return
	case earlier == nil || (earlier.ContextID == "" && current.ContextID != ""):
		m.conversations.add(current)
	case earlier.ContextID != current.ContextID || earlier.Address != current.Address:
		m.conversations = nil // A link cannot be taken out.
		return
	}

	m.conversations.byRun[current.ID].runs = nil
}

func (m *Manager) runsOfLocked(c *conversation) []Summary {
	if c.runs != nil {
		return c.runs
	}

	c.runs = make([]Summary, len(c.ids))
	for i, id := range c.ids {
		index, _ := m.findSummaryLocked(id)
		c.runs[i] = m.summaries[index]
	}

	slices.SortFunc(c.runs, func(a, b Summary) int { return a.CompareStart(&b) })
	for i := range c.runs {
		c.ids[i] = c.runs[i].ID // Then the next sort has nothing to do.
	}

	return c.runs
}

// ConversationOf returns the runs of the conversation that a run is in, oldest first, or nil if there is no such
// run. The slice is shared, and must not be changed.
func (m *Manager) ConversationOf(id ID) []Summary {
	if runs := m.indexedConversationOf(id); runs != nil {
		return runs
	}

	if summary, found := m.Get(id); found {
		return []Summary{summary}
	}

	return nil
}

func (m *Manager) indexedConversationOf(id ID) []Summary {
	m.mu.Lock()
	defer m.mu.Unlock()

	c := m.indexLocked().byRun[id]
	if c == nil {
		return nil
	}

	return m.runsOfLocked(c)
}

// Conversations returns up to limit conversations that have a run which passes a filter, in the order of those runs,
// newest first. Each is as ConversationOf returns it.
func (m *Manager) Conversations(limit int, keep func(*Summary) bool) [][]Summary {
	m.mu.Lock()
	defer m.mu.Unlock()

	index := m.indexLocked()

	var all [][]Summary
	isListed := map[*conversation]bool{}
	for _, i := range m.newestFirstLocked() {
		if len(all) == limit {
			break
		}

		summary := &m.summaries[i]
		if summary.IsTapped() || !keep(summary) {
			continue
		}

		if c := index.byRun[summary.ID]; !isListed[c] {
			isListed[c] = true
			all = append(all, m.runsOfLocked(c))
		}
	}

	return all
}

// GroupByConversation splits some runs by their conversations. It keeps their order within each group, and the
// groups are in the order of their first runs. A run that is not listed is left out.
func (m *Manager) GroupByConversation(ids []ID) [][]ID {
	m.mu.Lock()
	defer m.mu.Unlock()

	index := m.indexLocked()

	groups := make([][]ID, 0, len(ids))
	positions := map[*conversation]int{}
	for i, id := range ids {
		c := index.byRun[id]
		if c == nil {
			if _, isListed := m.findSummaryLocked(id); isListed { // It is tapped.
				groups = append(groups, ids[i:i+1:i+1])
			}
			continue
		}

		if position, isListed := positions[c]; isListed {
			groups[position] = append(groups[position], id)
			continue
		}

		if len(c.ids) > 1 {
			positions[c] = len(groups)
		}
		groups = append(groups, ids[i:i+1:i+1])
	}

	return groups
}
