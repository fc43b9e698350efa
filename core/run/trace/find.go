package trace

import (
	"errors"

	"a2adesk/core/run"
)

// Filter chooses traces.
type Filter struct {
	// Tap keeps the traces with a call through one tap. If it is empty, every trace of more than our own lone run is kept.
	Tap string
	// Limit is zero for all.
	Limit int
}

// List returns the traces that pass a filter, newest first, and how many pass in all.
// It must not run on the UI thread.
func List(*run.Manager, Filter) (traces []*Trace, total int) { return nil, 0 }

// Find returns the trace with an id, or with a unique start of one, or the trace of the run with that number.
func Find(*run.Manager, string) (*Trace, error) { return nil, errors.ErrUnsupported }
