package storage

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"a2adesk/core/base/fault"
)

const (
	maxIdleConnections = 4
	// maxReusedBytes is the most that a connection may carry in one operation and still be kept. Its encoders, on
	// both sides, hold on to buffers of that size.
	maxReusedBytes = 1 << 20

	suspendedHint = "It may have been suspended, as by Ctrl+Z. Resume it or end it, and try again."
)

// errNobodyListens means that an operation was not sent.
var errNobodyListens = errors.New("the store's owner is not listening")

// guest holds the connections to the owner.
type guest struct {
	shared sharedFolder
	// isOwnerSilent is set from when the owner fails to answer until it is heard again. Operations then give up sooner.
	isOwnerSilent atomic.Bool

	mu       sync.Mutex
	idle     []*connection
	isClosed bool
}

type connection struct {
	*patientConn
	requests *gob.Encoder
	replies  *gob.Decoder
	ownerPID int
}

func (g *guest) connect() (*connection, error) {
	conn, err := g.shared.dial()
	if err != nil {
		return nil, errNobodyListens
	}

	c := &connection{patientConn: &patientConn{Conn: conn, isSilent: &g.isOwnerSilent}}
	reader := bufio.NewReader(c)

	if err := c.readGreeting(reader); err != nil {
		c.hangUp()
		return nil, err
	}

	registerOperations()
	c.requests = gob.NewEncoder(c)
	c.replies = gob.NewDecoder(reader)

	return c, nil
}

func (c *connection) readGreeting(reader *bufio.Reader) error {
	line, err := reader.ReadSlice('\n')
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return c.silenceError()
	}
	if err != nil {
		return errNobodyListens
	}

	var version int
	_, _ = fmt.Sscanf(string(line), greetingFormat, &version, &c.ownerPID) // Anything else leaves no version.
	if version != protocolVersion {
		return fault.New(fault.Storage, "The store is in use by another version of A2A Desk%s", c.ownerName()).
			WithHint("Close that one, or set A2ADESK_HOME to another folder.")
	}

	return nil
}

func (c *connection) ownerName() string {
	if c.ownerPID == 0 {
		return ""
	}

	return fmt.Sprintf(" (process %d)", c.ownerPID)
}

func (c *connection) silenceError() error {
	return fault.New(fault.Storage, "The A2A Desk that has the store open%s does not answer", c.ownerName()).
		WithHint(suspendedHint)
}

// ask sends a request, and waits for its reply.
func (g *guest) ask(ctx context.Context, c *connection, req request) (reply, error) {
	stop := context.AfterFunc(ctx, c.hangUp)
	answer, err := c.exchange(req)
	wasCanceled := !stop()

	if err == nil && !wasCanceled {
		g.keepOrHangUp(c)
		return answer, answer.Failure.err()
	}

	c.hangUp()

	switch {
	case wasCanceled:
		return reply{}, ctx.Err()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return reply{}, c.silenceError()
	case c.isBroken:
		return reply{}, errOwnerGone
	default:
		return reply{}, fault.New(fault.Storage, "The store's owner%s could not be understood: %v", c.ownerName(), err)
	}
}

func (c *connection) exchange(req request) (reply, error) {
	c.carried = 0
	if err := c.requests.Encode(&req); err != nil {
		return reply{}, err
	}

	for {
		var answer reply
		if err := c.replies.Decode(&answer); err != nil || !answer.IsHeartbeat {
			return answer, err
		}
	}
}

// takeIdle returns nil if no connection is idle.
func (g *guest) takeIdle() *connection {
	g.mu.Lock()
	defer g.mu.Unlock()

	if len(g.idle) == 0 {
		return nil
	}

	last := g.idle[len(g.idle)-1]
	g.idle = g.idle[:len(g.idle)-1]

	return last
}

func (g *guest) keepOrHangUp(c *connection) {
	g.mu.Lock()
	defer g.mu.Unlock()

	if g.isClosed || len(g.idle) == maxIdleConnections || c.carried > maxReusedBytes {
		c.hangUp()
		return
	}

	g.idle = append(g.idle, c)
}

func (g *guest) close() {
	g.mu.Lock()
	defer g.mu.Unlock()

	for _, c := range g.idle {
		c.hangUp()
	}

	g.idle = nil
	g.isClosed = true
}
