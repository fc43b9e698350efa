package wasm

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
)

func wantFault(t *testing.T, path string, card *jsondoc.Value, limits Limits, code fault.Code, want string) {
	t.Helper()
	_, stop, err := Open(t.Context(), path, card, limits)
	if f := fault.From(err); f == nil || f.Code != code || !strings.Contains(f.Message, want) || stop != nil {
		t.Errorf("got %+v, want %q", f, want)
	}
}

func TestAnUnfitFileIsRefusedWithTheReason(t *testing.T) {
	whole := program{}.String()
	huge := number(1<<32 - 1)
	importing := func(items ...string) string { return header + types + section(importSection, items...) }
	for name, c := range map[string]struct{ content, want string }{
		"empty":     {"", "tiny.wasm is not a WebAssembly module"},
		"script":    {"#!/bin/sh\n", "is not a WebAssembly module"},
		"text":      {";; Adds.\n(; More. ;)\n(module (func))", "is WebAssembly text (WAT)"},
		"component": {magic + "\x0d\x00\x01\x00", "is a WebAssembly component"},
		"version":   {magic + "\x02\x00\x00\x00", "unknown version"},
		"cut":       {whole[:len(whole)-2], "cut short"},
		"invalid":   {program{start: "\x1a"}.String(), "cannot be compiled"},
		"library":   {header + types, "exports no _start"},
		"imports": {
			importing(imported("env", "memory", "\x02\x01\x01\x02"), imported("env", "base", "\x03\x7f\x00"), imported("gojs", "debug", "\x00\x01")),
			"does not have: env.memory, env.base, gojs.debug",
		},
		"not quite WASI": {
			importing(imported(wasiName, "sock_open", "\x00\x00"), imported(wasiName, "fd_write", "\x00\x00")),
			"wasi_snapshot_preview1.sock_open, wasi_snapshot_preview1.fd_write with another signature",
		},
		"memory":           {program{pages: 1040}.String(), "starts with 65 MiB of memory, which is over the memory limit of 64 MiB"},
		"table":            {program{entries: maxTableEntries + 1}.String(), "has a table of 1048577 entries"},
		"growing table":    {program{start: "\xd0\x70\x41\x01\xfc\x0f\x00\x1a"}.String(), "reference-types"},
		"claimed list":     {header + string(globalSection) + sized(huge), "damaged"},
		"claimed elements": {header + section(elementSection, "\x00\x41\x00\x0b"+huge), "damaged"},
		"claimed data":     {header + section(dataSection, "\x01"+huge), "damaged"},
		"claimed locals":   {header + types + section(functionSection, "\x00") + section(codeSection, sized("\x01"+huge+"\x7f\x0b")), "damaged"},
	} {
		t.Run(name, func(t *testing.T) { wantFault(t, write(t, c.content), nil, Limits{}, fault.Usage, c.want) })
	}
}

func TestAFileThatCannotBeReadIsRefused(t *testing.T) {
	wantFault(t, filepath.Join(t.TempDir(), "absent.wasm"), nil, Limits{}, fault.Usage, "Cannot read")
	wantFault(t, t.TempDir(), nil, Limits{}, fault.Usage, "Cannot read")
	large := write(t, header)
	if err := os.Truncate(large, int64(moduleFileLimit.Bytes)+1); err != nil {
		t.Fatal(err)
	}

	wantFault(t, large, nil, Limits{}, fault.Usage, "larger than the limit of 64 MiB")
}

func TestNonsenseLimitsAndCardsAreRefused(t *testing.T) {
	path := write(t, program{}.String())
	for limits, want := range map[Limits]string{
		{MemoryMiB: -1}: "memory limit", {MemoryMiB: 1 << 20}: "memory limit",
		{Time: -time.Second}: "time limit", {Time: 5}: "time limit", {Time: 1000 * time.Hour}: "time limit",
		{OutputMiB: -1}: "output limit", {OutputMiB: 33}: "output limit",
	} {
		wantFault(t, path, nil, limits, fault.Usage, want)
	}

	wantFault(t, path, jsondoc.MustParse("[]"), Limits{}, fault.CardInvalid, "not an agent card")
}

func TestOpeningCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Open(ctx, write(t, program{}.String()), nil, Limits{}); err == nil || fault.From(err).Code != fault.Stopped {
		t.Errorf("got %v", err)
	}
}

func TestADamagedByteNeverPanics(t *testing.T) {
	whole := program{start: callHelper, helper: branching(callByTable)}.String()
	for i := range len(whole) {
		for _, b := range []string{"\x00", "\x40", "\x7f", "\xff"} {
			if _, stop, err := Open(t.Context(), write(t, whole[:i]+b+whole[i+1:]), nil, Limits{}); err == nil {
				_ = stop()
			}
		}
	}
}
