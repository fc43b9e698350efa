package wasm

import (
	"bytes"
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
	wasiName = wasi.ModuleName

	buildHint = "Build a program for WASI preview 1, as with GOOS=wasip1 GOARCH=wasm go build, " +
		"or cargo build --target wasm32-wasip1."

	// textFormatPattern matches white space and comments, followed by "(module" or "(component".
	textFormatPattern = `(?s)^(\s|;;[^\n]*\n|\(;.*?;\))*\(\s*(module|component)\b`
	// maxTextPrefix is how much of a file is searched for textFormatPattern.
	maxTextPrefix = 64 << 10
)

// load reads a module, makes every check that needs no compiler, and returns the code to compile.
func load(path string, limits Limits) ([]byte, error) {
	data, err := moduleFileLimit.ReadFile(path)
	if err != nil {
		return nil, readFault(path, err)
	}

	sections, isModule := bytes.CutPrefix(data, []byte(header))
	if !isModule {
		return nil, notModuleFault(path, data)
	}

	module, ok := readOutline(sections)
	if !ok {
		return nil, moduleFault(path, "is cut short or damaged, or uses features beyond WebAssembly 2.0")
	}
	if len(module.foreignImports) > 0 {
		return nil, missingImportsFault(path, module.foreignImports)
	}

	if module.memoryPages > limits.memoryBytes()/pageBytes {
		const format = "starts with %g MiB of memory, which is over the memory limit of %d MiB"
		initialMiB := float64(module.memoryPages) * pageBytes / (1 << 20)
		return nil, moduleFault(path, format, initialMiB, limits.MemoryMiB).WithHint("Raise the memory limit.")
	}

	if module.tableEntries > maxTableEntries {
		const format = "has a table of %d entries, which is over the limit of %d"
		return nil, moduleFault(path, format, module.tableEntries, maxTableEntries)
	}

	return module.code, nil
}

// moduleFault reports a file that cannot be run. The message begins with the file's name.
func moduleFault(path, format string, args ...any) *fault.Fault {
	err := fault.New(fault.Usage, format, args...).WithHint(buildHint)
	err.Message = filepath.Base(path) + " " + err.Message
	return err
}

func readFault(path string, err error) error {
	if _, tooLarge := errors.AsType[*limit.Error](err); tooLarge {
		return fault.New(fault.Usage, "%s is %v", path, err)
	}

	if cause := errors.Unwrap(err); cause != nil {
		err = cause // The wrapper repeats the path.
	}
	return fault.New(fault.Usage, "Cannot read %s: %v", path, err)
}

// notModuleFault says what a file is, if it is not a core module.
func notModuleFault(path string, data []byte) error {
	// The upper half of the version field is the layer: 0 for a core module, and 1 for a component.
	const layerOffset = 6
	isBinary := bytes.HasPrefix(data, []byte(magic)) && len(data) >= len(header)

	switch {
	case isBinary && data[layerOffset] == 1:
		return moduleFault(path, "is a WebAssembly component (WASI 0.2 or later), not a core module")
	case isBinary:
		return moduleFault(path, "is in an unknown version of WebAssembly")
	case isTextFormat(data):
		return moduleFault(path, "is WebAssembly text (WAT), not a binary module").
			WithHint("Assemble it first, as with wat2wasm.")
	}
	return moduleFault(path, "is not a WebAssembly module")
}

func isTextFormat(data []byte) bool {
	prefix := data[:min(len(data), maxTextPrefix)]
	return regexp.MustCompile(textFormatPattern).Match(prefix)
}

func missingImportsFault(path string, imports []string) error {
	list := human.Line(strings.Join(imports, ", "), 400)
	return moduleFault(path, "imports what WASI preview 1 does not have: %s", list)
}
