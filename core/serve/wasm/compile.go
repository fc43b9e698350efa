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

// Reference types would let a module grow tables and make references, in host memory that nothing counts.
const features = api.CoreFeaturesV2 &^ api.CoreFeatureReferenceTypes

// command is a compiled module that WASI alone can run, with the runtime that holds its code.
type command struct {
	engine wazero.Runtime
	module wazero.CompiledModule
}

// compile returns as soon as the context ends, and leaves wazero to finish and be freed. Its parallel
// compiler could be stopped, but a panic in one of those workers would end the program.
func compile(ctx context.Context, path string, code []byte) (command, error) {
	stopped := fault.New(fault.Stopped, "Stopped while compiling %s", filepath.Base(path))
	if ctx.Err() != nil {
		return command{}, stopped
	}

	// The memory limit is left to each task's allocator, which can tell when it is passed.
	c := command{engine: wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCoreFeatures(features).WithCloseOnContextDone(true))}
	outcome := make(chan error)
	go func() {
		err := c.prepare(ctx, path, code)
		select {
		case outcome <- err:
		case <-ctx.Done():
			_ = c.engine.Close(ctx) // No one is left to tell.
		}
	}()

	select {
	case err := <-outcome:
		if err != nil {
			_ = c.engine.Close(ctx) // The first error says more.
		}
		return c, err
	case <-ctx.Done():
		return command{}, stopped
	}
}

func (c *command) prepare(ctx context.Context, path string, code []byte) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // wazero's validator trusts some of the indexes that it reads.
			err = unfit(path, "is damaged, and cannot be compiled: %v", cause)
		}
	}()

	c.module, err = c.engine.CompileModule(ctx, code)
	if err != nil {
		return unfit(path, "cannot be compiled: %s", human.Line(err.Error(), 400))
	}
	if _, err := wasi.Instantiate(ctx, c.engine); err != nil {
		return fault.From(err)
	}
	if missing := c.missingImports(); len(missing) > 0 {
		return unmet(path, missing)
	}
	if start := c.module.ExportedFunctions()["_start"]; start == nil || len(start.ParamTypes()) > 0 {
		return unfit(path, "exports no _start function without parameters, so it is not a program")
	}

	return nil
}

// missingImports finds the functions that other runtimes add to WASI's module, or declare differently.
func (c *command) missingImports() (missing []string) {
	offered := c.engine.Module(wasiName).ExportedFunctionDefinitions()
	for _, wanted := range c.module.ImportedFunctions() {
		module, name, _ := wanted.Import()
		if have := offered[name]; have == nil {
			missing = append(missing, module+"."+name)
		} else if !slices.Equal(have.ParamTypes(), wanted.ParamTypes()) || !slices.Equal(have.ResultTypes(), wanted.ResultTypes()) {
			missing = append(missing, module+"."+name+" with another signature")
		}
	}

	return missing
}
