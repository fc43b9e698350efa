package wasm

import (
	"bytes"
	"encoding/binary"
	"slices"
)

const (
	opLoop         = 0x03
	opEnd          = 0x0b
	opCall         = 0x10
	opCallIndirect = 0x11
	emptyBlock     = 0x40
)

// interruptible starts each function that may call another with an empty loop. Only in a loop does wazero
// look whether it should stop, so a long recursion would outrun the time limit. It would also freeze the
// program, as the garbage collector cannot pause compiled code.
func interruptible(code *reader) []byte {
	// Browsers allow a function 50,000 locals. Beyond that, each one that is used takes bytes of code.
	spareLocals := 50_000 + uint64(len(code.rest))
	functions := code.count()
	out := binary.AppendUvarint(nil, uint64(functions))
	for range functions {
		whole := code.sized()
		body := reader{rest: whole}
		for range body.count() {
			if locals := body.number(); locals <= spareLocals {
				spareLocals -= locals
			} else {
				body.fail()
			}
			body.octet()
		}

		if body.broken {
			code.fail()
			break
		}

		var check []byte
		if bytes.IndexByte(body.rest, opCall) >= 0 || bytes.IndexByte(body.rest, opCallIndirect) >= 0 {
			check = []byte{opLoop, emptyBlock, opEnd}
		}

		out = appendSized(out, slices.Concat(whole[:len(whole)-len(body.rest)], check, body.rest))
	}

	return out
}
