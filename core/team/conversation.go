package team

// A conversation is a series of runs, its turns. Each turn's record has all the steps that stand, with the results
// that it keeps, so the next turn needs only the last.

import (
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/base/tracecontext"
	"a2adesk/core/run/request"
)

var (
	errStillWorking = fault.New(fault.Usage, "The team is still working on the last request").
			WithHint("Wait for its answer, or cancel it.")
	errNotLastTurn = fault.New(fault.Usage, "This conversation has gone on since that turn").
			WithHint("Act on its last turn.")
)

// Conversation is a conversation's line in the history.
type Conversation struct {
	// ID is that of its first turn.
	ID string
	// Title is its first request.
	Title string
	// Last is its last turn, whose number is how many it has.
	Last Summary
}

// Conversations returns up to limit of a team's conversations, the one with the newest turn first.
// An empty id means every team's. It never blocks.
func (m *Manager) Conversations(limit int, teamID string) []Conversation {
	m.mu.Lock()
	defer m.mu.Unlock()

	var conversations []Conversation
	listed := map[string]bool{}
	for i := len(m.summaries) - 1; i >= 0 && len(conversations) < limit; i-- {
		last := m.shownLocked(i)
		if listed[last.Conversation] || (teamID != "" && last.TeamID != teamID) {
			continue
		}
		listed[last.Conversation] = true

		c := Conversation{ID: last.Conversation, Title: last.Request, Last: last}
		if first, found := m.findSummary(c.ID); found {
			c.Title = m.summaries[first].Request
		}
		conversations = append(conversations, c)
	}

	return conversations
}

// Turns returns a conversation's turns, oldest first. It never blocks.
func (m *Manager) Turns(conversationID string) []Summary {
	m.mu.Lock()
	defer m.mu.Unlock()

	var turns []Summary
	first, _ := m.findSummary(conversationID)
	for i := first; i < len(m.summaries); i++ {
		if m.summaries[i].Conversation == conversationID {
			turns = append(turns, m.shownLocked(i))
		}
	}

	return turns
}

// DeleteConversation removes all the turns of a conversation, with their steps' runs.
func (m *Manager) DeleteConversation(id string) error {
	for _, turn := range slices.Backward(m.Turns(id)) {
		if err := m.deleteTurn(turn.ID); err != nil {
			return err
		}
	}

	return m.records.forgetLastTurn(id)
}

// Turn is what the user says next to a team.
type Turn struct {
	TeamID string
	Team   Team
	// Previous is the conversation's last turn, or nil to begin one.
	Previous *Run
	// Text and Input are as they were written, and get the values of their variables from the Environment.
	// In a follow-up either may be empty, and Input has only the values that are new.
	Text  string
	Input *jsondoc.Value
	// Chosen names the members that are to be asked, whatever the text says.
	Chosen []string

	Environment Environment
	Roster      Roster
	// Outsiders are offered for a part of the request that no member takes.
	Outsiders OutsiderFinder
	// Metadata is JSON to send with every message, or empty.
	Metadata string
	// Trace is the order's.
	Trace tracecontext.Sender
	// AllowMasks is set if text that looks like a mask is known to be the true text.
	AllowMasks bool
}

// Converse carries out a turn in the background, and returns its run. A request that fits nobody is a turn too.
// If the previous turn has an open question, this answers it, and returns that turn's run.
// It may compile schemas, and waits for the store.
func (m *Manager) Converse(turn Turn) (*Run, error) {
	for _, name := range turn.Chosen {
		if turn.Roster.Find(name) == nil {
			return nil, fault.New(fault.Usage, "The team has no member %q", name)
		}
	}

	if turn.Previous == nil {
		return m.beginConversation(turn, nil)
	}

	before := turn.Previous.View()
	if before.Environment != turn.Environment.Name {
		const format = "This conversation is in the environment %q, and its members are there"
		return nil, fault.New(fault.Usage, format, before.Environment).
			WithHint("Pick that environment, or start a new conversation. Nothing was sent.")
	}
	if questions := before.Questions(); len(questions) > 0 {
		return turn.Previous, turn.answer(questions[0])
	}
	if IsUnfinished(before.State) {
		return nil, errStillWorking
	}

	release, err := m.claimLastTurn(before.Summary)
	if err != nil {
		return nil, err
	}
	defer release()

	if before.FitsNobody && before.Count((*Progress).IsKept) == 0 { // There is nothing yet to follow up.
		return m.beginConversation(turn, &before.Summary)
	}

	return m.followUp(turn)
}

// beginConversation plans a turn as a first request. After is the turn before it, if nobody took that one.
func (m *Manager) beginConversation(turn Turn, after *Summary) (*Run, error) {
	plan := turn.Environment.draftPlan(turn.Team, turn.Roster, turn.Text, turn.Input, turn.Chosen)
	plan.AllowMasks = turn.AllowMasks
	plan.mayBeEmpty = true

	r, err := m.prepare(turn.order(plan), after)
	if err != nil {
		return nil, err
	}

	return m.startTurn(r), nil
}

func (t *Turn) order(plan Plan) Order {
	return Order{
		TeamID:      t.TeamID,
		Team:        t.Team.Name,
		Plan:        plan,
		Environment: t.Environment,
		Roster:      t.Roster,
		Outsiders:   t.Outsiders,
		Metadata:    t.Metadata,
		Trace:       t.Trace,
	}
}

// answer sends what the user has typed to the members that ask a question.
func (t *Turn) answer(q Question) error {
	said, err := t.Environment.expand(Plan{Request: t.Text, Input: t.Input}, t.Roster)
	if err != nil {
		return err
	}

	reply := request.Request{AllowMasks: t.AllowMasks, Secrets: said.secrets}
	if said.Request != "" {
		reply.Parts = request.Text(said.Request).Parts
	}
	if said.Input.Len() > 0 {
		reply.Parts = append(reply.Parts, request.DataPart(said.Input))
	}

	mask := secret.Mask(nil).With(said.secrets...)
	t.Previous.noteUnclaimedInAnswer(mask.Text(said.Request), t.Roster)

	return mask.Error(t.Previous.Reply(q, reply))
}

// startTurn starts a run, and returns once it is listed and stored, so that no other turn can take its place.
func (m *Manager) startTurn(r *Run) *Run {
	_, changed := r.WatchStatus()
	m.activate(r)

	select {
	case <-changed:
	case <-m.closing:
	}

	return r
}

// claimLastTurn makes sure that a turn is its conversation's last, and stays so until it is released.
func (m *Manager) claimLastTurn(turn Summary) (release func(), err error) {
	id := turn.Conversation
	if _, isBusy := m.continuing.LoadOrStore(id, true); isBusy {
		return nil, errStillWorking
	}

	releaseClaim, isClaimed := m.claim("next-" + id)
	if !isClaimed {
		m.continuing.Delete(id)
		return nil, errElsewhere
	}

	release = func() {
		releaseClaim()
		m.continuing.Delete(id)
	}

	if err := m.records.checkIsLast(turn); err != nil {
		release()
		return nil, err
	}

	return release, nil
}
