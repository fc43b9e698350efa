package storage

import "a2adesk/core/run"

// WriteTapped is described at run.Journal.
func (s *Store) WriteTapped(batches []run.Batch) (refused []run.ID, err error) {
	op := writeRuns{Writes: make([]runWrite, len(batches))}
	for i := range batches {
		op.Writes[i], err = encodeBatch(&batches[i])
		if err != nil {
			return nil, err
		}
	}

	written, err := s.do(op)
	return written.Refused, err
}
