package wasm

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	wasi "github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
)

// features leaves out reference types. They would let a module grow tables and create references, in host memory
// that no limit covers.
const features = api.CoreFeaturesV2 &^ api.CoreFeatureReferenceTypes

// compiledModule is a program that needs nothing but WASI, with the runtime that holds its code.
type compiledModule struct {
	runtime wazero.Runtime
	module  wazero.CompiledModule
}

// compile returns as soon as the context ends, and lets wazero finish in the background and then frees it.
// wazero's parallel compiler can be cancelled, but we do not use it: a panic in one of its workers would crash
// the program.
func compile(ctx context.Context, path string, code []byte) (compiledModule, error) {
	stopped := fault.New(fault.Stopped, "Stopped while compiling %s", filepath.Base(path))
	if ctx.Err() != nil {
		return compiledModule{}, stopped
	}

	// The memory limit is enforced by each task's allocator, which can report that it was exceeded.
	config := wazero.NewRuntimeConfig().WithCoreFeatures(features).WithCloseOnContextDone(true)
	compiled := compiledModule{runtime: wazero.NewRuntimeWithConfig(ctx, config)}

	done := make(chan error)
	go func() {
		err := compiled.compileAndCheck(ctx, path, code)
		select {
		case done <- err:
		case <-ctx.Done():
			_ = compiled.runtime.Close(ctx) // The caller has already returned.
		}
	}()

	select {
	case err := <-done:
		if err != nil {
			_ = compiled.runtime.Close(ctx) // The first error is the more informative.
			return compiledModule{}, err
		}
		return compiled, nil
	case <-ctx.Done():
		return compiledModule{}, stopped
	}
}

func (c *compiledModule) compileAndCheck(ctx context.Context, path string, code []byte) (err error) {
	// wazero's validator trusts some of the indexes that it reads, so a damaged module can make it panic.
	defer func() {
		if cause := recover(); cause != nil {
			err = moduleFault(path, "is damaged, and cannot be compiled: %v", cause)
		}
	}()

	c.module, err = c.runtime.CompileModule(ctx, code)
	if err != nil {
		return moduleFault(path, "cannot be compiled: %s", human.Line(err.Error(), 400))
	}

	if _, err := wasi.Instantiate(ctx, c.runtime); err != nil {
		return fault.From(err)
	}
	if missing := c.missingImports(); len(missing) > 0 {
		return missingImportsFault(path, missing)
	}

	start := c.module.ExportedFunctions()["_start"]
	if start == nil || len(start.ParamTypes()) > 0 {
		return moduleFault(path, "exports no _start function without parameters, so it is not a program")
	}
	return nil
}

// missingImports lists the imports that wazero's WASI module cannot satisfy. Other runtimes add functions to that
// module, or declare them differently.
func (c *compiledModule) missingImports() []string {
	available := c.runtime.Module(wasiName).ExportedFunctionDefinitions()

	var missing []string
	for _, imported := range c.module.ImportedFunctions() {
		module, name, _ := imported.Import()
		provided := available[name]

		switch {
		case provided == nil:
			missing = append(missing, module+"."+name)
		case !sameSignature(provided, imported):
			missing = append(missing, module+"."+name+" with another signature")
		}
	}
	return missing
}

func sameSignature(a, b api.FunctionDefinition) bool {
	return slices.Equal(a.ParamTypes(), b.ParamTypes()) && slices.Equal(a.ResultTypes(), b.ResultTypes())
}
