package storage

import (
	"bytes"
	"context"
	"encoding/binary"
	"runtime"
	"sync"

	"go.etcd.io/bbolt"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// sheaf is some blocks on their way through a sieve. Done is closed once each has its entries, or has failed the test.
type sheaf struct {
	blocks []sifted
	err    error
	done   chan struct{}
}

type sifted struct {
	id      run.ID
	first   int
	packed  []byte
	entries []timeline.Entry
}

// sheafBytes is how much is read in one transaction, and handed to one worker.
const sheafBytes = 48 << 10

// Sift visits, in order, those blocks of some runs whose bytes pass a test. It unpacks on every core.
func (s *Store) Sift(ctx context.Context, ids []run.ID, passes func([]byte) bool, visit func(id run.ID, first int, entries []timeline.Entry) error) error {
	ctx, stop := context.WithCancel(ctx)
	workers := min(runtime.GOMAXPROCS(0), 8)
	var all sync.WaitGroup
	defer all.Wait()
	defer stop()

	work := make(chan *sheaf, 2*workers)
	inOrder := make(chan *sheaf, 2*workers)
	all.Go(func() {
		defer close(work)
		defer close(inOrder)

		for next := 0; len(ids) > 0; {
			gathered := s.gather(&ids, &next)
			select {
			case inOrder <- gathered:
				work <- gathered
			case <-ctx.Done():
				return
			}
		}
	})

	for range workers {
		all.Go(func() {
			var scratch []byte
			for gathered := range work {
				gathered.sift(passes, &scratch)
			}
		})
	}

	for gathered := range inOrder {
		<-gathered.done
		if gathered.err != nil {
			return s.noticed(gathered.err)
		}

		for _, block := range gathered.blocks {
			if block.entries == nil {
				continue
			}
			if err := visit(block.id, block.first, block.entries); err != nil {
				return err
			}
		}
	}

	return ctx.Err()
}

// gather reads on from an entry of the first run, and moves both past what it has read.
func (s *Store) gather(ids *[]run.ID, next *int) *sheaf {
	gathered := &sheaf{done: make(chan struct{})}
	size := 0
	gathered.err = s.view(func(tx *bbolt.Tx) error {
		for blocks := tableOf(tx, entriesBucket); len(*ids) > 0; *ids, *next = (*ids)[1:], 0 {
			id := (*ids)[0]
			err := blocks.each(blockKey(id, *next), func(key, packed []byte) bool {
				if run.ID(binary.BigEndian.Uint64(key)) != id {
					return false
				}

				gathered.blocks = append(gathered.blocks, sifted{id: id, first: firstOf(key), packed: bytes.Clone(packed)})
				*next = firstOf(key) + 1
				size = size + len(packed)
				return size < sheafBytes
			})

			if err != nil || size >= sheafBytes {
				return err
			}
		}

		return nil
	})

	return gathered
}

func (g *sheaf) sift(passes func([]byte) bool, scratch *[]byte) {
	defer close(g.done)

	for i := 0; i < len(g.blocks) && g.err == nil; i++ {
		*scratch, g.err = unpack(g.blocks[i].packed, (*scratch)[:0])
		if g.err == nil && passes(*scratch) {
			g.blocks[i].entries, g.err = entriesIn(*scratch)
		}
	}
}
