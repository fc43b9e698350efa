package client

import (
	"context"
	"net/http"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/protocol"
)

// maxBacklogBytes is how much may wait for a call's reader before the socket stops being read.
const maxBacklogBytes = 4 << 20

// socketConn is one WebSocket that carries many calls at once, told apart by their ids.
type socketConn struct {
	socket    *transport.Socket
	handshake *http.Response
	// done is closed when readLoop ends.
	done chan struct{}

	mu sync.Mutex
	// changed is signalled by each update, such as when a call's frames arrive or are taken.
	changed sync.Cond
	calls   []*socketCall
	// users counts the calls that have acquired the connection, even if they have not begun.
	users   int
	readErr error
}

// socketCall is one call on a socketConn, whose lock guards it.
type socketCall struct {
	id       string
	isStream bool
	// frames are waiting for the call's reader, and bytes is their size.
	frames []string
	bytes  int
	done   bool
}

func newSocketConn(socket *transport.Socket, handshake *http.Response) *socketConn {
	c := &socketConn{socket: socket, handshake: handshake, done: make(chan struct{})}
	c.changed.L = &c.mu

	go c.readLoop()
	return c
}

func (c *socketConn) readLoop() {
	defer close(c.done)

	for {
		frame, err := c.socket.Read()
		if err != nil {
			c.update(func() { c.readErr = err })
			c.socket.Close()
			return
		}

		c.dispatch(frame)
	}
}

// update makes a change under the lock, and wakes everything that waits.
func (c *socketConn) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()

	change()
	c.changed.Broadcast()
}

func (c *socketConn) wake() { c.update(func() {}) }

func (c *socketConn) acquire() {
	c.update(func() { c.users++ })
}

func (c *socketConn) release() {
	c.update(func() { c.users-- })
}

func (c *socketConn) isAlive() bool {
	c.mu.Lock()
	defer c.mu.Unlock()

	return c.readErr == nil
}

func (c *socketConn) close() {
	c.socket.Close()
	<-c.done
}

// closeWhenIdle waits until no call uses the connection, and closes it.
func (c *socketConn) closeWhenIdle() {
	c.update(func() {
		for c.users > 0 {
			c.changed.Wait()
		}
	})

	c.close()
}

// findCall returns the open call with an id, or nil. It needs the lock to be held.
func (c *socketConn) findCall(id string) *socketCall {
	for _, call := range c.calls {
		if call.id == id {
			return call
		}
	}

	return nil
}

// dispatch passes a frame to its call, and ignores any notification but the end of a stream. Any other frame
// with no id goes to the newest call, so that it is seen.
func (c *socketConn) dispatch(frame string) {
	read := protocol.ReadSocketFrame(frame)
	isStreamEnd := read.Notification == protocol.StreamEnd
	if read.Notification != "" && !isStreamEnd {
		return
	}

	c.update(func() {
		call := c.findCall(read.ID)
		isOnlyReply := call != nil && !call.isStream
		if call == nil && !read.HasID && len(c.calls) > 0 {
			call = c.calls[len(c.calls)-1]
		}
		if call == nil {
			return // It belongs to a stream that has been cancelled.
		}

		for call.bytes > maxBacklogBytes && !call.done {
			c.changed.Wait()
		}

		if !isStreamEnd {
			call.frames = append(call.frames, frame)
			call.bytes += len(frame)
		}
		if isStreamEnd || read.IsError || isOnlyReply {
			call.done = true
		}
	})
}

// call sends a request, and delivers the frames that answer it until the call is done.
func (c *socketConn) call(ctx context.Context, request string, isStream bool, deliver deliverFunc) error {
	id := gjson.Get(request, "id")
	call := &socketCall{id: id.String(), isStream: isStream}

	if !c.addCall(call) {
		return fault.New(fault.Usage, "A call with the id %q is still open on this WebSocket", call.id).
			WithHint("Nothing was sent. Give it another id.")
	}
	defer c.removeCall(call)

	stop := context.AfterFunc(ctx, c.wake)
	defer stop()

	// If this fails the connection has ended, and only the reader can tell why, as from its close code.
	_ = c.socket.Write(request)

	var spare []string
	for {
		frames, done, readErr := c.takeFrames(ctx, call, spare)
		if len(frames) > 0 {
			deliver(frames)
		}
		spare = frames

		switch {
		case done:
			return nil
		case readErr != nil:
			return readErr
		case ctx.Err() != nil:
			if isStream && id.Exists() {
				c.cancelStream(id)
			}
			return context.Cause(ctx)
		}
	}
}

// addCall reports false if a call with the same id is open.
func (c *socketConn) addCall(call *socketCall) (added bool) {
	c.update(func() {
		added = c.findCall(call.id) == nil
		if added {
			c.calls = append(c.calls, call)
		}
	})

	return added
}

func (c *socketConn) removeCall(call *socketCall) {
	c.update(func() {
		call.done = true
		c.calls = slices.DeleteFunc(c.calls, func(other *socketCall) bool { return other == call })
	})
}

// takeFrames waits until a call has frames or cannot get more, and takes them. The next ones are collected in spare.
func (c *socketConn) takeFrames(
	ctx context.Context, call *socketCall, spare []string,
) (frames []string, done bool, readErr error) {
	c.mu.Lock()
	defer c.mu.Unlock()

	for len(call.frames) == 0 && !call.done && c.readErr == nil && ctx.Err() == nil {
		c.changed.Wait()
	}

	frames = call.frames
	call.frames = spare[:0]
	call.bytes = 0
	c.changed.Broadcast()

	return frames, call.done, c.readErr
}

func (c *socketConn) cancelStream(id gjson.Result) {
	// If this fails, the stream has ended anyway.
	_ = c.socket.Write(protocol.SocketNotification(protocol.CancelStream, id.Raw))
}
