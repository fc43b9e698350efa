package wasm

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"
)

// Tiny modules, assembled from strings of bytes.

func sized(content string) string { return string(appendSized(nil, []byte(content))) }
func number(n uint64) string      { return string(binary.AppendUvarint(nil, n)) }

func section(id byte, items ...string) string {
	content := number(uint64(len(items)))
	for _, item := range items {
		content += item
	}
	return string(id) + sized(content)
}

// The types are: () -> (), (i32) -> (), and (i32, i32, i32, i32) -> i32.
var types = section(typeSection, "\x60\x00\x00", "\x60\x01\x7f\x00", "\x60\x04\x7f\x7f\x7f\x7f\x01\x7f")

func imported(module, name, what string) string { return sized(module) + sized(name) + what }

// program is a module whose functions are proc_exit, poll_oneoff, _start, and one that takes an i32.
type program struct {
	start, helper  string
	pages, entries uint64
}

func (p program) String() string {
	return header + types +
		section(importSection, imported(wasiName, "proc_exit", "\x00\x01"), imported(wasiName, "poll_oneoff", "\x00\x02")) +
		section(functionSection, "\x00", "\x01") +
		section(tableSection, "\x70\x00"+number(max(p.entries, 1))) +
		section(memorySection, "\x00"+number(max(p.pages, 1))) +
		section(exportSection, sized("_start")+"\x00\x02") +
		section(elementSection, "\x00\x41\x00\x0b\x01\x03") +
		section(codeSection, sized("\x00"+p.start+"\x0b"), sized("\x00"+p.helper+"\x0b"))
}

const (
	spin = "\x03\x40\x0c\x00\x0b" // loop, br 0, end
	// A subscription to a clock, at address 0, has its timeout at 24. This stores 2^62 ns there, and polls.
	sleep      = "\x41\x18\x42\x80\x80\x80\x80\x80\x80\x80\x80\xc0\x00\x37\x03\x00" + "\x41\x00\x41\x30\x41\x01\x41\x38\x10\x01\x1a"
	callHelper = "\x41\x3f\x10\x03" // helper(63)
	// callByTable spells the table's index in five bytes, as LLVM does since version 19.
	callByTable = "\x41\x00\x11\x01\x80\x80\x80\x80\x00"
)

// branching is a helper that calls itself twice with one less, until zero. It has no loop.
func branching(call string) string {
	again := "\x20\x00\x41\x01\x6b" + call
	return "\x20\x00\x04\x40" + again + again + "\x0b"
}

func write(t *testing.T, content string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "tiny.wasm")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func (p program) serve(t *testing.T, limits Limits) caller {
	t.Helper()
	agent, _ := open(t, write(t, p.String()), nil, limits)
	return dial(t, serve(t, agent))
}
