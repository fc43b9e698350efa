package wasm

import "encoding/binary"

// reader decodes the values of WebAssembly's binary format. After the first error, failed is set and every read
// returns zero.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) fail() {
	r.rest = nil
	r.failed = true
}

func (r *reader) readByte() byte {
	if len(r.rest) == 0 {
		r.fail()
		return 0
	}

	first := r.rest[0]
	r.rest = r.rest[1:]
	return first
}

// readUint reads an unsigned LEB128 number.
func (r *reader) readUint() uint64 {
	n, width := binary.Uvarint(r.rest)
	if width <= 0 {
		r.fail()
		return 0
	}

	r.rest = r.rest[width:]
	return n
}

// readCount reads the length of a list. Each item takes at least a byte, so a length beyond the input is an error.
func (r *reader) readCount() int {
	n := r.readUint()
	if n > uint64(len(r.rest)) {
		r.fail()
		return 0
	}
	return int(n)
}

// readSized reads a length, and then that many bytes.
func (r *reader) readSized() []byte {
	n := r.readCount()
	content := r.rest[:n]
	r.rest = r.rest[n:]
	return content
}

// readInitialSize reads the limits of a memory or a table, and returns the minimum.
func (r *reader) readInitialSize() uint64 {
	hasMaximum := r.readByte()&1 != 0
	minimum := r.readUint()
	if hasMaximum {
		r.readUint()
	}
	return minimum
}

// skipConstant skips a constant expression, such as an offset or a reference: an opcode, its operand, and "end".
func (r *reader) skipConstant() {
	r.readByte()
	r.readUint()
	if r.readByte() != opEnd {
		r.fail()
	}
}

// appendSized appends the length of content, and then content.
func appendSized(out, content []byte) []byte {
	out = binary.AppendUvarint(out, uint64(len(content)))
	return append(out, content...)
}
