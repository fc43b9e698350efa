package wasm

import (
	"io"

	"github.com/tetratelabs/wazero/experimental"
)

// limitedMemory is a module's linear memory. It reports a request over the limit itself, because the module would
// only crash on the refusal, with a different message in each language.
type limitedMemory struct {
	bytes      []byte
	limit      uint64
	onExceeded func()
}

// Allocate implements experimental.MemoryAllocator. A module has at most one memory.
func (m *limitedMemory) Allocate(_, _ uint64) experimental.LinearMemory { return m }

// Reallocate implements experimental.LinearMemory. It doubles the capacity, so that growing page by page takes
// linear time.
func (m *limitedMemory) Reallocate(size uint64) []byte {
	if size > m.limit {
		m.onExceeded()
		return nil
	}

	if size > uint64(cap(m.bytes)) {
		grown := make([]byte, 0, min(2*size, m.limit))
		m.bytes = append(grown, m.bytes...)
	}

	m.bytes = m.bytes[:size]
	return m.bytes
}

// Free implements experimental.LinearMemory. It leaves the work to the garbage collector.
func (*limitedMemory) Free() {}

// limitedWriter accepts a limited number of bytes.
type limitedWriter struct {
	out        io.Writer
	remaining  int
	onExceeded func()
}

func (w *limitedWriter) Write(data []byte) (int, error) {
	if len(data) > w.remaining {
		w.onExceeded()
		return 0, io.ErrShortWrite
	}

	w.remaining -= len(data)
	return w.out.Write(data)
}
