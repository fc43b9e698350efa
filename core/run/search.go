package run

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"a2adesk/core/base/search"
	"a2adesk/core/run/timeline"
)

// SearchHit is an entry that matches a query.
type SearchHit struct {
	Run   ID
	Entry int
	// Text is the frame or, for a joined hit, the whole text of the chunks that start at the entry. It is
	// valid only during the call that reports it.
	Text string
	// Joined is set if the match is in a text that was joined from chunks.
	Joined bool
}

// Search reports the hits in some stored runs, run by run in the order given. It stops at the first error
// that report returns.
func (m *Manager) Search(ctx context.Context, ids []ID, query search.Query, report func(SearchHit) error) error {
	m.journal.Flush() // A run that was just folded again has its new summary before its new caches.

	s := historySearch{manager: m, query: query, report: report, pending: ids}

	visit := func(id ID, first int, entries []timeline.Entry) error {
		return s.searchBlock(ctx, id, first, entries)
	}
	if err := m.journal.ScanBlocks(ctx, ids, query.MayMatch, visit); err != nil {
		return err
	}

	return s.searchPending(ctx, len(s.pending))
}

// historySearch is one search of stored runs. It reports a run's joined texts before its frames, because
// they are easier to read.
type historySearch struct {
	manager *Manager
	query   search.Query
	report  func(SearchHit) error

	// current is the run whose entries are being visited.
	current ID
	// pending holds the runs whose joined texts have not been searched yet.
	pending []ID
}

func (s *historySearch) searchBlock(ctx context.Context, id ID, first int, entries []timeline.Entry) error {
	if id != s.current {
		s.current = id

		// The journal skips a run with no matching block, but its joined texts may still match.
		throughThisRun := slices.Index(s.pending, id) + 1
		if err := s.searchPending(ctx, throughThisRun); err != nil {
			return err
		}
	}

	for i := range entries {
		entry := &entries[i]
		if entry.Kind == timeline.Exchanged || !s.query.MatchesFrame(entry.Raw) {
			continue
		}
		if err := s.report(SearchHit{Run: id, Entry: first + i, Text: entry.Raw}); err != nil {
			return err
		}
	}

	return nil
}

// searchPending searches the joined texts of the next count pending runs.
func (s *historySearch) searchPending(ctx context.Context, count int) error {
	ids := s.pending[:count]
	s.pending = s.pending[count:]

	for _, id := range ids {
		if err := cmp.Or(ctx.Err(), s.searchJoinedTexts(id)); err != nil {
			return err
		}
	}

	return nil
}

func (s *historySearch) searchJoinedTexts(id ID) error {
	texts, err := s.loadJoinedTexts(id)
	if err != nil {
		return err
	}

	for _, joined := range texts {
		if !s.query.MatchesText(joined.Text) {
			continue
		}

		hit := SearchHit{Run: id, Entry: joined.Entry, Text: joined.Text, Joined: true}
		if err = s.report(hit); err != nil {
			return err
		}
	}

	return nil
}

// loadJoinedTexts returns a run's joined texts, unless its cache shows that none can match.
func (s *historySearch) loadJoinedTexts(id ID) ([]timeline.JoinedText, error) {
	m := s.manager

	summary, _ := m.Get(id)
	if summary.isOutdated() && summary.Events > 1 { // An older fold joined other texts.
		return s.joinAgain(id)
	}
	if !summary.HasJoinedText {
		return nil, nil
	}

	if cached := m.journal.Cache(id, joinedCache); cached != nil {
		if !s.query.MayMatch(cached) {
			return nil, nil
		}

		var texts []timeline.JoinedText
		err := json.Unmarshal(cached, &texts)
		return texts, err
	}

	checkpoint := m.journal.Cache(id, checkpointCache)
	if checkpoint != nil && !s.query.MayMatch(checkpoint) {
		return nil, nil
	}
	if restored := timeline.Restore(checkpoint); restored != nil {
		return restored.JoinedTexts(), nil
	}

	// The run has no cache because it is live, or the process was killed while it was.
	return s.joinAgain(id)
}

// joinAgain gets a run's joined texts from the run itself, which stores its caches as it loads.
func (s *historySearch) joinAgain(id ID) ([]timeline.JoinedText, error) {
	r, err := s.manager.Open(id)
	if err != nil {
		return nil, err
	}

	return r.joinedTexts(), nil
}
