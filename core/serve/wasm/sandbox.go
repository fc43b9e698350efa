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

// sandbox runs one compiled module, in a new instance each time.
type sandbox struct {
	compiledModule
	name   string
	limits Limits
	// slots is a semaphore that holds a token for each running instance.
	slots chan struct{}

	// ctx ends when the sandbox is closed.
	ctx    context.Context
	cancel context.CancelFunc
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

	s := &sandbox{
		compiledModule: compiled,
		name:           filepath.Base(path),
		limits:         limits,
		slots:          make(chan struct{}, limits.parallelTasks()),
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	return s, nil
}

// close stops the running instances, and waits for them before it frees their code.
func (s *sandbox) close() error {
	s.cancel()
	for range cap(s.slots) {
		s.slots <- struct{}{}
	}
	return s.runtime.Close(context.Background())
}

// run waits for a free slot, calls onStart, runs the module and returns its stdout.
func (s *sandbox) run(ctx context.Context, stdin []byte, stderr io.Writer, onStart func()) (string, error) {
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-s.ctx.Done():
		return "", stoppedFault()
	case <-ctx.Done():
		return "", ctx.Err()
	}

	onStart()

	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)

	stopWatching := context.AfterFunc(s.ctx, func() { abort(stoppedFault()) })
	defer stopWatching()

	onTimeExceeded := func() { abort(limitExceeded("time", s.limits.Time.Seconds(), "s")) }
	onMemoryExceeded := func() { abort(limitExceeded("memory", float64(s.limits.MemoryMiB), "MiB")) }
	onOutputExceeded := func() { abort(limitExceeded("output", float64(s.limits.OutputMiB), "MiB")) }

	timer := time.AfterFunc(s.limits.Time, onTimeExceeded)
	defer timer.Stop()

	// The module gets no files, sockets or environment variables, because none are configured here.
	var stdout strings.Builder
	config := wazero.NewModuleConfig().
		WithName(""). // Only unnamed instances can run side by side.
		WithArgs(s.name).
		WithStdin(bytes.NewReader(stdin)).
		WithStdout(&limitedWriter{out: &stdout, remaining: s.limits.outputBytes(), onExceeded: onOutputExceeded}).
		WithStderr(&limitedWriter{out: stderr, remaining: s.limits.outputBytes(), onExceeded: onOutputExceeded}).
		WithSysWalltime().
		WithSysNanotime().
		WithRandSource(rand.Reader).
		WithNanosleep(func(ns int64) { sleepUnless(ctx.Done(), time.Duration(ns)) })
	memory := &limitedMemory{limit: s.limits.memoryBytes(), onExceeded: onMemoryExceeded}

	err := s.runInstance(experimental.WithMemoryAllocator(ctx, memory), config)
	if ctx.Err() != nil {
		return "", context.Cause(ctx) // This is the real reason, whatever error the module ended with.
	}
	return stdout.String(), explainExit(err)
}

// runInstance instantiates the module, which runs its _start function to the end.
func (s *sandbox) runInstance(ctx context.Context, config wazero.ModuleConfig) error {
	instance, err := s.runtime.InstantiateModule(ctx, s.module, config)
	if err != nil {
		return err
	}
	return instance.Close(ctx)
}

// sleepUnless sleeps for a duration, or until interrupt is closed.
func sleepUnless(interrupt <-chan struct{}, duration time.Duration) {
	select {
	case <-time.After(duration):
	case <-interrupt:
	}
}

// explainExit returns a fault that says how a module failed, or nil if it succeeded.
func explainExit(err error) error {
	if err == nil {
		return nil
	}

	if exit, ok := errors.AsType[*sys.ExitError](err); ok {
		if exit.ExitCode() == 0 {
			return nil
		}
		return fault.New(fault.Internal, "The module exited with code %d.", int32(exit.ExitCode()))
	}

	// The wrappers only add a stack trace, in which functions have numbers instead of names.
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return fault.New(fault.Internal, "The module trapped: %v.", err)
}

func stoppedFault() error {
	return fault.New(fault.Stopped, "The agent has been stopped.")
}
