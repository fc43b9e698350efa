package wasm

import (
	"io"

	"github.com/tetratelabs/wazero/experimental"
)

// memory is a module's linear memory. It reports a request past the limit itself, since the module's own
// runtime would only die of the refusal, each language in its own words.
type memory struct {
	bytes  []byte
	limit  uint64
	passed func()
}

// Allocate implements experimental.MemoryAllocator. A module has at most one memory.
func (m *memory) Allocate(_, _ uint64) experimental.LinearMemory { return m }

// Reallocate implements experimental.LinearMemory. It doubles, so that growing page by page takes linear time.
func (m *memory) Reallocate(size uint64) []byte {
	if size > m.limit {
		m.passed()
		return nil
	}

	if size > uint64(cap(m.bytes)) {
		m.bytes = append(make([]byte, 0, min(2*size, m.limit)), m.bytes...)
	}

	m.bytes = m.bytes[:size]
	return m.bytes
}

// Free implements experimental.LinearMemory, and leaves the work to the garbage collector.
func (*memory) Free() {}

// capped is a stream that takes only so many bytes.
type capped struct {
	to     io.Writer
	left   int
	passed func()
}

func (c *capped) Write(data []byte) (int, error) {
	if len(data) > c.left {
		c.passed()
		return 0, io.ErrShortWrite
	}
	c.left -= len(data)
	return c.to.Write(data)
}
