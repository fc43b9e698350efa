package storage

import (
	"errors"
	"strings"
	"syscall"

	bolterrors "go.etcd.io/bbolt/errors"

	"a2adesk/core/base/fault"
)

// releaseIntervalBytes is how much of the runs is read or written before the file's pages are released.
const releaseIntervalBytes = 16 << 20

// minTransferBytes is about what the system maps in when any part of the file is touched.
const minTransferBytes = 64 << 10

// noteTransfer counts the bytes of a block that was read or written. Without it, a process that exports or imports
// would grow by every page that it has touched.
func (d *database) noteTransfer(bytes int) { d.transferred.Add(int64(bytes)) }

// releaseIfDue must be called outside any transaction.
func (d *database) releaseIfDue() {
	if d.transferred.Load() >= releaseIntervalBytes {
		d.transferred.Store(0)
		_ = d.view(releasePages) // This fails for a closed store, which has no pages.
	}
}

// explainNoMemory returns a fault if the system refused to map the file, which more room on the disk would not cure.
// It returns nil for any other error.
func (d *database) explainNoMemory(err error) *fault.Fault {
	// bbolt passes on only the text of a failure to enlarge its map, and has no map at all from then on.
	wasRefused := err != nil && strings.Contains(err.Error(), syscall.ENOMEM.Error())
	if !wasRefused && !errors.Is(err, bolterrors.ErrInvalidMapping) {
		return nil
	}

	const hint = "The store takes up to twice its size in address space. " +
		"Raise the limit on that (ulimit -v) or free some memory, and start A2A Desk again."

	return fault.New(fault.Storage, "There is not enough memory to map %s", d.path).WithCause(err).WithHint(hint)
}
