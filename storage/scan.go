package storage

import (
	"bytes"
	"context"
	"runtime"
	"sync"

	"go.etcd.io/bbolt"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

const (
	// scanJobBytes is how much is read in one transaction, and handed to one worker.
	scanJobBytes   = 48 << 10
	maxScanWorkers = 8
	// maxScanJobRuns keeps a guest from naming all the runs that are left for each job.
	maxScanJobRuns = 512
	// typicalCompression is how many times smaller a block is than its entries.
	typicalCompression = 8
)

// ScanBlocks visits, in order, those blocks of some runs whose decompressed bytes match.
// It decompresses on several cores.
func (s *Store) ScanBlocks(
	ctx context.Context,
	ids []run.ID,
	matches func([]byte) bool,
	visit func(id run.ID, first int, entries []timeline.Entry) error,
) error {
	var wg sync.WaitGroup
	defer wg.Wait()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	// Each job goes to both channels: to whichever worker is free, and in order to this goroutine.
	workers := min(runtime.GOMAXPROCS(0), maxScanWorkers)
	toWorkers := make(chan *scanJob, 2*workers)
	inOrder := make(chan *scanJob, 2*workers)

	wg.Go(func() {
		defer close(toWorkers)
		defer close(inOrder)

		cursor := scanCursor{ids: ids}
		for len(cursor.ids) > 0 {
			job := s.readScanJob(&cursor)
			select {
			case inOrder <- job:
				toWorkers <- job
			case <-ctx.Done():
				return
			}
		}
	})

	for range workers {
		wg.Go(func() {
			var scratch []byte
			for job := range toWorkers {
				job.filter(matches, &scratch)
			}
		})
	}

	for job := range inOrder {
		<-job.done
		if job.err != nil {
			return reportDamage(s.path, job.err)
		}

		for _, block := range job.blocks {
			if block.entries == nil {
				continue
			}
			if err := visit(block.ID, block.First, block.entries); err != nil {
				return err
			}
		}
	}

	return ctx.Err()
}

// scanCursor is how far a scan has read.
type scanCursor struct {
	// ids are the runs that are left.
	ids []run.ID
	// nextEntry is the lowest index at which the first run's next block can start.
	nextEntry int
}

// scanJob is the blocks that one worker decompresses and tests together.
type scanJob struct {
	blocks []scannedBlock
	err    error
	// done is closed when the worker has finished.
	done chan struct{}
}

type scannedBlock struct {
	ID    run.ID
	First int
	// Data is compressed, unless it comes from a pack.
	Data    []byte
	IsPlain bool
	// entries is nil unless the block matches.
	entries []timeline.Entry
}

// readScanJob reads the next blocks, and moves the cursor past them.
func (s *Store) readScanJob(cursor *scanCursor) *scanJob {
	ids := cursor.ids[:min(len(cursor.ids), maxScanJobRuns)]
	read, err := s.do(readBlocks{IDs: ids, From: cursor.nextEntry})

	cursor.ids = cursor.ids[read.Count:]
	cursor.nextEntry = read.First

	return &scanJob{blocks: read.Blocks, err: err, done: make(chan struct{})}
}

// readBlocks reads about scanJobBytes of some runs, from an entry of the first. The reply counts the runs that were
// read to their ends, and says where to go on in the next.
type readBlocks struct {
	IDs  []run.ID
	From int
}

func (op readBlocks) apply(_ context.Context, o *owner, _ caller) (read reply, err error) {
	read.First = op.From
	size := 0

	err = o.db.view(func(tx *bbolt.Tx) error {
		blocks := tableOf(tx, entriesBucket)

		tapped := o.db.packsIn(tx)

		for _, id := range op.IDs {
			packed, isPacked, err := tapped.bodyOf(id)
			if err != nil {
				return err
			}
			if isPacked && read.First == 0 {
				read.Blocks = append(read.Blocks, scannedBlock{ID: id, Data: packed.entries, IsPlain: true})
				read.First = 1
				size += len(packed.entries) / typicalCompression
			}

			err = blocks.each(blockKey(id, read.First), func(key, block []byte) bool {
				if runIDOf(key) != id {
					return false
				}

				first := blockStart(key)
				read.Blocks = append(read.Blocks, scannedBlock{ID: id, First: first, Data: bytes.Clone(block)})
				read.First = first + 1
				size += len(block)

				return size < scanJobBytes
			})
			if err != nil || size >= scanJobBytes {
				return err
			}

			read.Count++
			read.First = 0
		}

		return nil
	})

	return read, err
}

// filter parses the entries of each block that matches. It stops at the first error.
func (j *scanJob) filter(matches func([]byte) bool, scratch *[]byte) {
	defer close(j.done)

	for i := range j.blocks {
		if j.err != nil {
			return
		}

		block := &j.blocks[i]
		plain := block.Data
		if !block.IsPlain {
			*scratch, j.err = decompress(block.Data, (*scratch)[:0])
			plain = *scratch
		}

		if j.err == nil && matches(plain) {
			block.entries, j.err = parseEntries(string(plain))
		}
	}
}
