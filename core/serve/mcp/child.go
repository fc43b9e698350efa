package mcp

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/loginpath"
	"a2adesk/core/base/secret"
)

// childLink is a link to a server that we run as a child process. The SDK's own transport for that stops only the
// first process, which is often just a launcher such as npx.
type childLink struct {
	command []string
	mask    secret.Mask
	stderr  tailBuffer

	process *exec.Cmd
	group   processGroup
	stdin   io.WriteCloser
	stdout  *io.PipeReader
	exited  chan struct{}
}

// open tries the older handshake first, since some servers exit or go silent on any other first message.
func (c *childLink) open(fallback bool, abort context.CancelCauseFunc) (sdk.Transport, string, error) {
	if err := c.start(abort); err != nil {
		return nil, "", c.explainStartError(err)
	}

	transport := &sdk.IOTransport{
		Reader:        c.stdout,
		Writer:        c.stdin,
		MaxLineLength: -1, // messageFilter enforces the limit.
	}
	if fallback {
		return transport, newestVersion, nil
	}
	return transport, handshakeVersion, nil
}

func (c *childLink) start(abort context.CancelCauseFunc) error {
	messageReader, messageWriter := io.Pipe()
	filter := &messageFilter{out: messageWriter, abort: abort, mask: c.mask}

	loginpath.Apply()
	process := exec.Command(c.command[0], c.command[1:]...)
	process.Env = childEnvironment()
	process.Stdout = filter
	process.Stderr = &c.stderr
	process.WaitDelay = gracePeriod

	stdin, err := process.StdinPipe()
	if err != nil {
		return err
	}

	group, err := startProcessGroup(process)
	if err != nil {
		return err
	}

	c.process = process
	c.group = group
	c.stdin = stdin
	c.stdout = messageReader
	c.exited = make(chan struct{})

	go func() {
		_ = process.Wait() // ProcessState says more than the error.
		filter.flush()
		group.kill()
		group.release()
		close(c.exited)
		_ = messageWriter.Close()
	}()
	return nil
}

func childEnvironment() []string { return slices.DeleteFunc(os.Environ(), isOwnVariable) }

// isOwnVariable reports whether an environment variable is one of ours, which may hold other agents' credentials.
func isOwnVariable(variable string) bool {
	variable = strings.ToUpper(variable) // Windows ignores case.
	return strings.HasPrefix(variable, "A2ACLI_") || strings.HasPrefix(variable, "A2ADESK_")
}

func (c *childLink) displayName() string {
	return human.ShellQuote(human.Line(c.mask.Text(c.command[0]), 200))
}

func (c *childLink) explainStartError(err error) *fault.Fault {
	isMissing := errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist)
	if !isMissing {
		return fault.New(fault.Unreachable, "The command %s could not be started: %v", c.displayName(), err)
	}

	hint := "Install it, or give its full path."
	if strings.Contains(c.command[0], " ") {
		hint = "Give the program and each argument as separate words, since no shell splits them."
	}
	return fault.New(fault.Unreachable, "The command %s was not found", c.displayName()).WithHint(hint)
}

func (c *childLink) wasDeclined(err error) bool {
	return isRPCError(err) && !errors.Is(err, sdk.ErrConnectionClosed)
}

// close takes the steps that MCP prescribes: close stdin, ask the server to stop, and kill it.
func (c *childLink) close() {
	if c.process == nil {
		return
	}

	// The SDK may have closed these already.
	_ = c.stdin.Close()
	_ = c.stdout.Close()
	if c.exitsWithin(gracePeriod) {
		return
	}

	c.group.terminate()
	if c.exitsWithin(gracePeriod) {
		return
	}

	c.group.kill()
	<-c.exited
}

func (c *childLink) exitsWithin(timeout time.Duration) bool {
	select {
	case <-c.exited:
		return true
	case <-time.After(timeout):
		return false
	}
}

// explain adds the end of the server's stderr to the fault.
func (c *childLink) explain(cause error, _ bool) *fault.Fault {
	explained := *c.toFault(cause) // A copy, because the cause may be a fault that was already returned.
	explained.Details = c.stderr.lines(c.mask)
	return &explained
}

func (c *childLink) toFault(cause error) *fault.Fault {
	if known, ok := errors.AsType[*fault.Fault](cause); ok {
		return known
	}

	name := c.displayName()
	reason := human.Line(cause.Error(), maxQuoteLength)
	if c.wasDeclined(cause) {
		return fault.New(fault.BadReply, "The command %s refused to open an MCP session: %s", name, reason)
	}

	_, isPipeError := errors.AsType[*fs.PathError](cause)
	if isPipeError || errors.Is(cause, sdk.ErrConnectionClosed) || errors.Is(cause, io.EOF) {
		return fault.New(fault.Interrupted, "The MCP server %s ended (%s)", name, c.process.ProcessState)
	}
	return fault.New(fault.BadReply, "The command %s does not speak MCP as expected: %s", name, reason)
}
