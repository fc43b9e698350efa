package wasm

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/sys"

	"a2adesk/core/base/fault"
)

// sandbox runs one compiled module, afresh each time.
type sandbox struct {
	command
	name   string
	limits Limits
	// running holds a token for each run.
	running chan struct{}
	open    context.Context
	shut    context.CancelFunc
}

func newSandbox(ctx context.Context, path string, limits Limits) (*sandbox, error) {
	code, err := load(path, limits)
	if err != nil {
		return nil, err
	}

	compiled, err := compile(ctx, path, code)
	if err != nil {
		return nil, err
	}

	s := &sandbox{command: compiled, name: filepath.Base(path), limits: limits, running: make(chan struct{}, limits.atOnce())}
	s.open, s.shut = context.WithCancel(context.Background())
	return s, nil
}

// close stops the runs, and waits for them before it frees their code.
func (s *sandbox) close() error {
	s.shut()
	for range cap(s.running) {
		s.running <- struct{}{}
	}
	return s.engine.Close(context.Background())
}

func errClosed() error { return fault.New(fault.Stopped, "The agent has been stopped.") }

// run waits for a turn, calls started, and returns what the module printed.
func (s *sandbox) run(ctx context.Context, stdin []byte, stderr io.Writer, started func()) (string, error) {
	select {
	case s.running <- struct{}{}:
		defer func() { <-s.running }()
	case <-s.open.Done():
		return "", errClosed()
	case <-ctx.Done():
		return "", ctx.Err()
	}

	started()

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer context.AfterFunc(s.open, func() { stop(errClosed()) })()
	defer time.AfterFunc(s.limits.Time, func() { stop(passed("time", s.limits.Time.Seconds(), "s")) }).Stop()

	tooLarge := func() { stop(passed("memory", float64(s.limits.MemoryMiB), "MiB")) }
	tooLong := func() { stop(passed("output", float64(s.limits.OutputMiB), "MiB")) }

	// Files, sockets and variables are absent unless they are given here. With no name, many can run at once.
	var stdout strings.Builder

	config := wazero.NewModuleConfig().WithName("").WithArgs(s.name).WithStdin(bytes.NewReader(stdin)).
		WithStdout(&capped{&stdout, s.limits.OutputMiB << 20, tooLong}).WithStderr(&capped{stderr, s.limits.OutputMiB << 20, tooLong}).
		WithSysWalltime().WithSysNanotime().WithRandSource(rand.Reader).
		WithNanosleep(func(ns int64) { pause(time.Duration(ns), ctx.Done()) })

	instance, err := s.engine.InstantiateModule(experimental.WithMemoryAllocator(ctx, &memory{limit: s.limits.memoryBytes(), passed: tooLarge}), s.module, config)
	if err == nil {
		err = instance.Close(ctx)
	}
	if ctx.Err() != nil { // However the module ended, this is why.
		return "", context.Cause(ctx)
	}

	return stdout.String(), explain(err)
}

func pause(d time.Duration, cut <-chan struct{}) {
	select {
	case <-time.After(d):
	case <-cut:
	}
}

// explain words how a module failed. It is nil if it did not.
func explain(err error) error {
	exit, exited := errors.AsType[*sys.ExitError](err)
	switch {
	case err == nil || exited && exit.ExitCode() == 0:
		return nil
	case exited:
		return fault.New(fault.Internal, "The module exited with code %d.", int32(exit.ExitCode()))
	}

	for errors.Unwrap(err) != nil { // The wrappers add a trace of functions that have only numbers.
		err = errors.Unwrap(err)
	}

	return fault.New(fault.Internal, "The module trapped: %v.", err)
}
