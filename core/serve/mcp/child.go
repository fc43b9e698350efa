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

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
)

// child is a server that we run. The SDK's own transport for that ends only the first process, which
// is often just a launcher such as npx.
type child struct {
	command []string
	stderr  tail

	process *exec.Cmd
	family  family
	stdin   io.WriteCloser
	stdout  *io.PipeReader
	gone    chan struct{}
}

// open tries the older handshake first, since some servers exit or fall silent at any other first message.
func (c *child) open(fallback bool, lose context.CancelCauseFunc) (sdk.Transport, string, error) {
	stdout, passed := io.Pipe()
	lines := &messageLines{out: passed, lose: lose}
	process := exec.Command(c.command[0], c.command[1:]...)
	process.Env = slices.DeleteFunc(os.Environ(), isOurs)
	process.Stdout = lines
	process.Stderr = &c.stderr
	process.WaitDelay = grace
	var err error
	c.stdin, err = process.StdinPipe()
	if err == nil {
		c.family, err = startFamily(process)
	}
	if err != nil {
		return nil, "", c.unstarted(err)
	}

	c.process = process
	c.stdout = stdout
	c.gone = make(chan struct{})

	go func() {
		_ = process.Wait() // Its state says more.
		lines.flush()
		c.family.kill()
		c.family.release()
		close(c.gone)
		_ = passed.Close()
	}()

	transport := &sdk.IOTransport{Reader: stdout, Writer: c.stdin, MaxLineLength: -1} // The lines are measured already.
	if fallback {
		return transport, "", nil
	}

	return transport, handshakeVersion, nil
}

// isOurs picks the variables that may hold the credentials of other agents.
func isOurs(variable string) bool {
	variable = strings.ToUpper(variable) // Windows ignores case.
	return strings.HasPrefix(variable, "A2ACLI_") || strings.HasPrefix(variable, "A2ADESK_")
}

func (c *child) name() string { return human.ShellWord(human.Line(c.command[0], 200)) }

func (c *child) unstarted(err error) *fault.Fault {
	if !errors.Is(err, exec.ErrNotFound) && !errors.Is(err, fs.ErrNotExist) {
		return fault.New(fault.Unreachable, "The command %s could not be started: %v", c.name(), err)
	}

	why := fault.New(fault.Unreachable, "The command %s was not found", c.name())
	if strings.Contains(c.command[0], " ") {
		return why.WithHint("Give the program and each argument as separate words, since no shell splits them.")
	}
	return why.WithHint("Install it, or give its full path.")
}

func (c *child) declined(err error) bool {
	_, answered := errors.AsType[*jsonrpc.Error](err)
	return answered && !errors.Is(err, sdk.ErrConnectionClosed)
}

// end takes the steps that MCP prescribes: close the input, ask the server to stop, and kill it.
func (c *child) end() {
	if c.process == nil {
		return
	}

	_ = c.stdin.Close()
	_ = c.stdout.Close() // The SDK may have closed them.
	for _, insist := range []func(){c.family.terminate, c.family.kill} {
		select {
		case <-c.gone:
			return
		case <-time.After(grace):
			insist()
		}
	}

	<-c.gone
}

func (c *child) explain(cause error, _ bool) *fault.Fault {
	why, isKnown := errors.AsType[*fault.Fault](cause)
	switch {
	case isKnown:
	case c.declined(cause):
		why = fault.New(fault.BadReply, "The command %s refused to open an MCP session: %s", c.name(), human.Line(cause.Error(), maxWords))
	case errors.Is(cause, sdk.ErrConnectionClosed), errors.Is(cause, io.EOF), errors.As(cause, new(*fs.PathError)):
		why = fault.New(fault.Interrupted, "The MCP server %s ended (%s)", c.name(), c.process.ProcessState)
	default:
		why = fault.New(fault.BadReply, "The command %s does not speak MCP as expected: %s", c.name(), human.Line(cause.Error(), maxWords))
	}

	told := *why // The cause may have been explained before.
	told.Details = c.stderr.lines()
	return &told
}
