package history

import (
	"context"
	"slices"
	"sync"

	"a2adesk/core/base/search"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/loop"
)

// searching is one search in the background, with the first hit in each run so far. Nil is no search.
type searching struct {
	query  search.Query
	cancel context.CancelFunc

	mu   sync.Mutex
	hits map[run.ID]hit
	done bool
	err  error
}

type hit struct {
	search.Snippet
	entry int
}

func startSearch(bench *workbench.Workbench, ids []run.ID, typed string) *searching {
	s := &searching{query: search.For(typed), hits: map[run.ID]hit{}}
	if s.query.String() == "" {
		return nil
	}

	wanted, cancel := context.WithCancel(context.Background())
	s.cancel = cancel
	loop.Go(func(ctx context.Context) func() {
		defer context.AfterFunc(ctx, cancel)()

		var last run.ID
		err := bench.Runs.Search(wanted, ids, s.query, func(found run.Hit) error {
			if found.Run != last {
				s.mu.Lock()
				last = found.Run
				s.hits[found.Run] = hit{s.query.Snippet(found.Text), found.Entry}
				s.mu.Unlock()
				requestRefresh(bench)
			}
			return nil
		})

		s.mu.Lock()
		s.done = true
		s.err = err
		s.mu.Unlock()

		requestRefresh(bench)
		return nil
	})

	return s
}

func (s *searching) stop() {
	if s != nil {
		s.cancel()
	}
}

// Place is where in a run a search has found its phrase. It is zero for nowhere in particular.
type Place struct {
	Phrase string
	Entry  int
}

func (s *searching) placeIn(id run.ID) Place {
	if first, found := s.hitIn(id); found {
		return Place{s.query.String(), first.entry}
	}
	return Place{}
}

// among keeps those of some runs in which the phrase has been found.
func (s *searching) among(ids []run.ID) (found []run.ID, done bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(ids, func(id run.ID) bool { return s.hits[id] == hit{} }), s.done, s.err
}

func (s *searching) hitIn(id run.ID) (snippet hit, found bool) {
	if s == nil {
		return snippet, false
	}

	s.mu.Lock()
	defer s.mu.Unlock()

	snippet, found = s.hits[id]
	return snippet, found
}
