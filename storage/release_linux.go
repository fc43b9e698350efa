package storage

import (
	"syscall"

	"go.etcd.io/bbolt"
)

// releasePages takes the file's pages out of this process's memory. They stay in the system's cache, and come back
// when they are read. The transaction keeps the map from moving.
func releasePages(tx *bbolt.Tx) error {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, tx.DB().Info().Data, uintptr(tx.Size()), syscall.MADV_DONTNEED)
	return nil // It is only advice.
}
