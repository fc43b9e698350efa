//go:build !linux

package storage

import "go.etcd.io/bbolt"

// releasePages leaves it to the system to take the file's pages out of this process's memory.
func releasePages(*bbolt.Tx) error { return nil }
