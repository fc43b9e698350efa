package wasm

import "encoding/binary"

// reader takes the values of WebAssembly's binary format off the front of some bytes. Once it has run
// out it is broken, and gives zeros.
type reader struct {
	rest   []byte
	broken bool
}

func (r *reader) fail() {
	r.rest = nil
	r.broken = true
}

func (r *reader) octet() byte {
	if len(r.rest) == 0 {
		r.fail()
		return 0
	}

	first := r.rest[0]
	r.rest = r.rest[1:]
	return first
}

func (r *reader) number() uint64 {
	n, width := binary.Uvarint(r.rest)
	if width <= 0 {
		r.fail()
		return 0
	}

	r.rest = r.rest[width:]
	return n
}

// count is the length of a list, each item of which takes at least a byte.
func (r *reader) count() int {
	n := r.number()
	if n > uint64(len(r.rest)) {
		r.fail()
		return 0
	}
	return int(n)
}

// sized reads bytes that follow their length.
func (r *reader) sized() []byte {
	n := r.count()
	content := r.rest[:n]
	r.rest = r.rest[n:]
	return content
}

// least reads the bounds of a memory or a table, and returns the size that it starts with.
func (r *reader) least() uint64 {
	hasMost := r.octet()&1 != 0
	least := r.number()
	if hasMost {
		r.number()
	}
	return least
}

// skipConstant passes an offset or a reference: an instruction, its operand, and the end.
func (r *reader) skipConstant() {
	r.octet()
	r.number()
	if r.octet() != opEnd {
		r.fail()
	}
}

func appendSized(out, content []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(content))), content...)
}
