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
	emptyBlockType = 0x40
)

// browserMaxLocals is how many locals browsers allow a function.
const browserMaxLocals = 50_000

// makeInterruptible rewrites a code section so that each function that may call another starts with an empty loop.
//
// wazero checks for cancellation only in loops, so a long recursion would outrun the time limit. It would also
// freeze the program, because the garbage collector cannot pause compiled code.
func makeInterruptible(section *reader) []byte {
	// Each local that is really used takes bytes of code, so the section's size bounds any beyond the browsers' limit.
	localsBudget := browserMaxLocals + uint64(len(section.rest))

	functionCount := section.readCount()
	out := binary.AppendUvarint(nil, uint64(functionCount))
	for range functionCount {
		function := section.readSized()
		body := reader{rest: function}
		localsBudget = skipLocals(&body, localsBudget)
		if body.failed {
			section.fail()
			break
		}

		instructions := body.rest
		locals := function[:len(function)-len(instructions)]

		var emptyLoop []byte
		if mayCall(instructions) {
			emptyLoop = []byte{opLoop, emptyBlockType, opEnd}
		}
		out = appendSized(out, slices.Concat(locals, emptyLoop, instructions))
	}

	return out
}

// skipLocals reads a function's declarations of locals, and returns what is left of the budget. The reader fails
// if they exceed it.
func skipLocals(body *reader, budget uint64) uint64 {
	for range body.readCount() {
		count := body.readUint()
		if count > budget {
			body.fail()
			break
		}

		budget -= count
		body.readByte() // Their type.
	}
	return budget
}

// mayCall looks for the opcodes without decoding the instructions, so an operand can give a false positive.
func mayCall(instructions []byte) bool {
	return bytes.IndexByte(instructions, opCall) >= 0 || bytes.IndexByte(instructions, opCallIndirect) >= 0
}
