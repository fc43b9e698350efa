package history

import (
	"context"
	"slices"
	"sync"

	"a2adesk/core/base/search"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/history"
	"a2adesk/ui/desktop/loop"
)

// runSearch is one search of the runs, in the background. Nil means no search.
type runSearch struct {
	query  search.Query
	cancel context.CancelFunc

	mu sync.Mutex
	// firstHits holds the first hit in each run that has had one so far.
	firstHits map[run.ID]history.Hit
	done      bool
	err       error
}

// SearchPosition is where in a run a search has found its phrase. The zero value means no particular position.
type SearchPosition struct {
	Phrase string
	Entry  int
}

// startSearch searches some runs for a phrase. It returns nil if the phrase is blank.
func startSearch(bench *workbench.Workbench, ids []run.ID, phrase string) *runSearch {
	query := search.NewQuery(phrase)
	if query.String() == "" {
		return nil
	}

	ctx, cancel := context.WithCancel(context.Background())
	s := &runSearch{query: query, cancel: cancel, firstHits: map[run.ID]history.Hit{}}
	loop.Go(func(loopCtx context.Context) func() {
		stop := context.AfterFunc(loopCtx, cancel)
		defer stop()

		s.scan(ctx, bench, ids)
		return nil
	})

	return s
}

func (s *runSearch) scan(ctx context.Context, bench *workbench.Workbench, ids []run.ID) {
	err := bench.History.Search(ctx, ids, s.query, func(hit history.Hit) {
		s.mu.Lock()
		s.firstHits[hit.Run] = hit
		s.mu.Unlock()

		requestRefresh(bench)
	})

	s.mu.Lock()
	s.done = true
	s.err = err
	s.mu.Unlock()

	requestRefresh(bench)
}

func (s *runSearch) stop() {
	if s != nil {
		s.cancel()
	}
}

// keepMatches removes from ids the runs that have had no hit so far. It also reports whether the
// search is done, and the error with which it ended.
func (s *runSearch) keepMatches(ids []run.ID) (matches []run.ID, done bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	hasNoHit := func(id run.ID) bool { return s.firstHits[id].Run == 0 }
	return slices.DeleteFunc(ids, hasNoHit), s.done, s.err
}

func (s *runSearch) firstHitIn(id run.ID) (first history.Hit, found bool) {
	if s == nil {
		return history.Hit{}, false
	}

	s.mu.Lock()
	defer s.mu.Unlock()

	first, found = s.firstHits[id]
	return first, found
}

func (s *runSearch) positionIn(id run.ID) SearchPosition {
	if first, found := s.firstHitIn(id); found && !first.InName {
		return SearchPosition{Phrase: s.query.String(), Entry: first.Entry}
	}
	return SearchPosition{}
}
