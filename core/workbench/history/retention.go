package history

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/team"
)

const (
	retentionKey = "retention"

	tappedPerDeletion = 4096
)

// Retention says which runs to keep. Its zero value keeps them all. It is stored as JSON.
type Retention struct {
	// Age is how long a run is kept after its last event.
	Age yamldoc.Span `json:"age,omitempty"`
	// Runs is how many of the newest runs are kept. Tapped runs are counted apart, so that they push out no others.
	Runs int `json:"runs,omitempty"`
}

// Retention returns the rule that the user has set.
func (h *History) Retention() Retention { return *h.retention.Load() }

func (h *History) loadRetention() error {
	rule, _, err := h.settings.Load(retentionKey)
	if err == nil {
		h.retention.Store(&rule)
	}

	return err
}

// SetRetention saves a rule. It deletes nothing.
func (h *History) SetRetention(rule Retention) error {
	h.mu.Lock()
	defer h.mu.Unlock()

	if err := h.settings.Save(retentionKey, rule); err != nil {
		return err
	}

	h.retention.Store(&rule)
	return nil
}

// Expired returns the runs that a rule would delete. A conversation goes whole or not at all.
// It reads the store, so it must not run on the UI thread.
func (h *History) Expired(rule Retention, now time.Time) []run.ID {
	if rule == (Retention{}) {
		return nil
	}

	expired := h.expiredOwn(rule, now)

	// What cannot be read is kept.
	isExpired := rule.expiry(now)
	_ = h.runs.EachStoredTapped(math.MaxInt64, "", func(s *run.Summary) bool {
		if isExpired(s) && h.mayGo(s) {
			expired = append(expired, s.ID)
		}
		return true
	})

	return expired
}

// expiredOwn leaves out the tapped runs.
func (h *History) expiredOwn(rule Retention, now time.Time) []run.ID {
	isExpired := rule.expiry(now)
	expired := h.runs.IDs(func(s *run.Summary) bool { return !s.IsTapped() && isExpired(s) })

	return h.inWholeConversations(h.Deletable(expired))
}

// expiry returns a test that must be given runs newest first.
func (rule Retention) expiry(now time.Time) (isExpired func(*run.Summary) bool) {
	count := 0

	return func(s *run.Summary) bool {
		count++
		tooMany := rule.Runs > 0 && count > rule.Runs
		tooOld := rule.Age > 0 && now.Sub(s.Started.Add(s.Elapsed)) > time.Duration(rule.Age)
		return tooMany || tooOld
	}
}

func (h *History) mayGo(s *run.Summary) bool { return !h.Pinned(s.ID) && !mayContinue(s) }

// inWholeConversations leaves out the runs whose conversations have others, which are not among them. Some agents
// put everything in one context, so a conversation may be cut where the user began afresh.
func (h *History) inWholeConversations(ids []run.ID) []run.ID {
	isGoing := setOf(ids)
	stays := func(s run.Summary) bool { return !isGoing[s.ID] }

	for _, group := range h.runs.GroupByConversation(ids) {
		for _, stretch := range splitAtFreshStarts(h.runs.ConversationOf(group[0])) {
			if !slices.ContainsFunc(stretch, stays) {
				continue
			}

			for i := range stretch {
				delete(isGoing, stretch[i].ID)
			}
		}
	}

	return slices.DeleteFunc(ids, func(id run.ID) bool { return !isGoing[id] })
}

func splitAtFreshStarts(runs []run.Summary) (stretches [][]run.Summary) {
	start := 0
	for i := 1; i <= len(runs); i++ {
		if i == len(runs) || runs[i].BeganAfresh {
			stretches = append(stretches, runs[start:i])
			start = i
		}
	}

	return stretches
}

// Deletable returns the runs among ids that may be deleted together. It leaves out pinned runs,
// unfinished runs, and the steps of a team's conversation that cannot be deleted as a whole.
func (h *History) Deletable(ids []run.ID) []run.ID {
	requested := setOf(ids)
	isCandidate := func(s *run.Summary) bool {
		return requested[s.ID] && h.mayGo(s)
	}

	conversationOf := h.teamConversations()
	kept := map[string]bool{}
	for _, turn := range h.teams.List(math.MaxInt, "") {
		kept[turn.Conversation] = kept[turn.Conversation] || team.IsUnfinished(turn.State)
	}
	h.runs.List(0, func(s *run.Summary) bool {
		if s.Team.Run != "" && !isCandidate(s) {
			kept[conversationOf(s.Team.Run)] = true
		}
		return false
	})

	deletable := h.runs.IDs(func(s *run.Summary) bool {
		defer delete(requested, s.ID)
		return isCandidate(s) && !kept[conversationOf(s.Team.Run)]
	})

	// Those that are left are tapped runs that are not listed.
	for _, id := range slices.Backward(slices.Sorted(maps.Keys(requested))) {
		if summary, found := h.runs.Get(id); found && h.mayGo(&summary) {
			deletable = append(deletable, id)
		}
	}

	return deletable
}

// teamConversations returns a function that gives the conversation of a team's run. A later turn keeps the results of
// earlier ones, so they go together.
func (h *History) teamConversations() func(teamRun string) string {
	conversations := map[string]string{}
	for _, turn := range h.teams.List(math.MaxInt, "") {
		conversations[turn.ID] = turn.Conversation
	}

	return func(teamRun string) string { return cmp.Or(conversations[teamRun], teamRun) }
}

func setOf(ids []run.ID) map[run.ID]bool {
	set := make(map[run.ID]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

// mayContinue reports whether a run is unfinished. Once it is all read, an imported run never continues,
// whatever its state.
func mayContinue(s *run.Summary) bool {
	if !s.Imported.IsZero() {
		return s.Importing
	}
	if s.IsTapped() { // Nobody here can answer its question.
		return s.IsElsewhere || s.State.Active()
	}
	return s.Pending || s.IsElsewhere || team.IsUnfinished(s.State)
}

// Delete deletes some runs, even if they are unfinished, or none if one of them is pinned.
func (h *History) Delete(ids []run.ID) error {
	unlock, err := h.lockPins()
	if err != nil {
		return err
	}
	defer unlock()

	if i := slices.IndexFunc(ids, h.Pinned); i >= 0 {
		return fault.New(fault.Usage, "Run %s is pinned, so nothing was deleted", ids[i]).WithHint("Unpin it first.")
	}

	return h.runs.Delete(ids...)
}

// DeleteAllowed deletes the runs among ids that may be deleted, and the teams' conversations whose steps they were.
// It returns how many runs it deleted.
func (h *History) DeleteAllowed(ids []run.ID) (count int, err error) {
	isOwn := setOf(h.runs.IDs(func(s *run.Summary) bool { return !s.IsTapped() }))

	var own, tapped []run.ID
	for _, id := range ids {
		if isOwn[id] {
			own = append(own, id)
		} else {
			tapped = append(tapped, id)
		}
	}

	// There may be millions, and a tap must be able to write meanwhile.
	for _, some := range slices.AppendSeq([][]run.ID{own}, slices.Chunk(tapped, tappedPerDeletion)) {
		deleted, err := h.deleteTogether(some)

		count += deleted
		if err != nil {
			return count, err
		}
	}

	return count, nil
}

func (h *History) deleteTogether(ids []run.ID) (count int, err error) {
	if len(ids) == 0 {
		return 0, nil
	}

	unlock, err := h.lockPins() // No run may be pinned between choosing and deleting.
	if err != nil {
		return 0, err
	}
	defer unlock()

	// Another process may have continued one of the runs, or deleted it.
	if err = h.runs.Reload(ids...); err != nil {
		return 0, err
	}

	ids = h.Deletable(ids)
	if len(ids) == 0 {
		return 0, nil
	}

	var conversations []string
	conversationOf := h.teamConversations()
	for _, id := range ids {
		if summary, _ := h.runs.Get(id); summary.Team.Run != "" {
			conversations = append(conversations, conversationOf(summary.Team.Run))
		}
	}

	if err = h.runs.Delete(ids...); err != nil {
		return 0, err
	}

	for _, id := range sortedUnique(conversations) {
		err = errors.Join(err, h.teams.DeleteConversation(id))
	}
	return len(ids), err
}

// Prune applies the user's rule, if there is one. It returns how many runs it deleted.
func (h *History) Prune() (count int, err error) {
	return h.DeleteAllowed(h.Expired(h.Retention(), h.runs.Client().Clock.Now()))
}

// expiredNow returns the runs that the user's rule would delete, apart from the tapped ones.
func (h *History) expiredNow() []run.ID {
	return h.expiredOwn(h.Retention(), h.runs.Client().Clock.Now())
}
