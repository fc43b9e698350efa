package main

import (
	"bufio"
	"io"
	"iter"
	"slices"
	"time"

	"github.com/google/uuid"
)

const (
	batchSize = 256 << 10
	tick      = 2 * time.Millisecond
)

// stream is one reply. An event costs it only a few copies, and writes go out in large batches.
type stream struct {
	to       io.Writer
	encoding *encoding
	// The prefix and suffix surround each event. They hold the request's id, so they cannot be cached.
	prefix string
	suffix string
	// appendHeader, if set, starts a frame of the given size.
	appendHeader func(batch []byte, size int) []byte
}

// play sends a new task that carries the load. It fails when the client hangs up.
func (s stream) play(l load) error {
	// A bufio.Writer repeats its first error, so only the last write of a series is checked.
	batch := bufio.NewWriterSize(s.to, batchSize)
	task := uuid.NewString()
	add := func(e encoded) error {
		if s.appendHeader != nil {
			size := len(s.prefix) + len(e.data) + len(s.suffix)
			_, _ = batch.Write(s.appendHeader(batch.AvailableBuffer(), size))
		}

		_, _ = batch.WriteString(s.prefix)
		_, _ = batch.Write(e.data[:e.taskAt])
		_, _ = batch.WriteString(task)
		_, _ = batch.Write(e.data[e.taskAt+len(taskSlot):])
		_, err := batch.WriteString(s.suffix)
		return err
	}

	_ = add(s.encoding.encode(submitted()))
	_ = batch.Flush() // The task need not wait for a load to be encoded.
	for e := range s.due(l, batch) {
		if err := add(e); err != nil {
			return err
		}
	}

	_ = add(s.encoding.encode(completed()))
	return batch.Flush()
}

// due yields each event of a load when its time has come, and empties the batch before it waits.
func (s stream) due(l load, batch *bufio.Writer) iter.Seq[encoded] {
	if l.perSecond == 0 {
		return slices.Values(s.encoding.encodeOnce(l))
	}

	// A rate is encoded as it goes, since encoding a long one first would delay its start.
	return func(yield func(encoded) bool) {
		start := time.Now()
		count := 0
		for e := range l.events() {
			count++
			at := start.Add(time.Duration(count) * time.Second / time.Duration(l.perSecond))
			if wait := time.Until(at); wait > 0 {
				_ = batch.Flush()
				time.Sleep(max(wait, tick))
			}

			if !yield(s.encoding.encode(e)) {
				return
			}
		}
	}
}
