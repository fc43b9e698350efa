//go:build !windows

package storage

const initialMap = 1 << 30
