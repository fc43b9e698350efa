package wasm

import (
	"bytes"
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	wasi "github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/limit"
)

const (
	wasiName  = wasi.ModuleName
	buildHint = "Build a program for WASI preview 1, as with GOOS=wasip1 GOARCH=wasm go build, or cargo build --target wasm32-wasip1."
)

func unfit(path, format string, args ...any) *fault.Fault {
	f := fault.New(fault.Usage, format, args...).WithHint(buildHint)
	f.Message = filepath.Base(path) + " " + f.Message
	return f
}

// load returns the code to compile, having refused all that can be told without compiling.
func load(path string, limits Limits) ([]byte, error) {
	data, err := moduleFile.ReadFile(path)
	if _, tooLarge := errors.AsType[*limit.Error](err); tooLarge {
		return nil, fault.New(fault.Usage, "%s is %v", path, err)
	} else if err != nil {
		return nil, fault.New(fault.Usage, "Cannot read %s: %v", path, cmp.Or(errors.Unwrap(err), err))
	}

	sections, isModule := bytes.CutPrefix(data, []byte(header))
	if !isModule {
		return nil, noModule(path, data)
	}

	o, readable := readOutline(sections)
	switch {
	case !readable:
		return nil, unfit(path, "is cut short or damaged, or uses features beyond WebAssembly 2.0")
	case len(o.foreign) > 0:
		return nil, unmet(path, o.foreign)
	case o.pages > limits.memoryBytes()/pageBytes:
		return nil, unfit(path, "starts with %g MiB of memory, which is over the memory limit of %d MiB", float64(o.pages)*pageBytes/(1<<20), limits.MemoryMiB).
			WithHint("Raise the memory limit.")
	case o.entries > maxTable:
		return nil, unfit(path, "has a table of %d entries, which is over the limit of %d", o.entries, maxTable)
	}

	return o.code, nil
}

// noModule says what a file is instead.
func noModule(path string, data []byte) error {
	isBinary := bytes.HasPrefix(data, []byte(magic)) && len(data) >= len(header)
	switch {
	case isBinary && data[6] == 1: // The version's upper half is the layer.
		return unfit(path, "is a WebAssembly component (WASI 0.2 or later), not a core module")
	case isBinary:
		return unfit(path, "is in an unknown version of WebAssembly")
	case regexp.MustCompile(`(?s)^(\s|;;[^\n]*\n|\(;.*?;\))*\(\s*(module|component)\b`).Match(data[:min(len(data), 1<<16)]):
		return unfit(path, "is WebAssembly text (WAT), not a binary module").WithHint("Assemble it first, as with wat2wasm.")
	}

	return unfit(path, "is not a WebAssembly module")
}

func unmet(path string, imports []string) error {
	return unfit(path, "imports what WASI preview 1 does not have: %s", human.Line(strings.Join(imports, ", "), 400))
}
