//go:build !windows

package storage

const initialMmapSize = 1 << 30
