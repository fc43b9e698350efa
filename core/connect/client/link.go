package client

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/transport"
)

// link is one WebSocket that carries many calls at once, told apart by their ids.
type link struct {
	socket    *transport.Socket
	handshake *http.Response
	ended     chan struct{}

	mu sync.Mutex
	// change is signalled whenever a call's frames arrive or are taken.
	change sync.Cond
	calls  []*linkCall
	// borrowers counts the calls that have been given the link, even if they have not begun.
	borrowers int
	broken    error
}

type linkCall struct {
	id      string
	streams bool
	frames  []string
	bytes   int
	over    bool
}

// backlog is how much may wait for a call's reader before the socket is made to wait too.
const backlog = 4 << 20

func newLink(socket *transport.Socket, handshake *http.Response) *link {
	l := &link{socket: socket, handshake: handshake, ended: make(chan struct{})}
	l.change.L = &l.mu
	go func() {
		defer close(l.ended)

		frame, err := socket.Read()
		for ; err == nil; frame, err = socket.Read() {
			l.route(frame)
		}

		l.update(func() { l.broken = err })
		socket.Close()
	}()

	return l
}

func (l *link) update(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()

	change()
	l.change.Broadcast()
}

func (l *link) alive() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.broken == nil
}

func (l *link) close() {
	l.socket.Close()
	<-l.ended
}

func (l *link) borrow() *link {
	l.update(func() { l.borrowers++ })
	return l
}

// retire closes the socket once it has no calls.
func (l *link) retire() {
	go func() {
		l.update(func() {
			for l.borrowers > 0 {
				l.change.Wait()
			}
		})
		l.close()
	}()
}

// route hands a frame to its call. One that names no call goes to the newest, so that it is seen.
func (l *link) route(frame string) {
	id := gjson.Get(frame, "id")
	isEnd := false
	if !id.Exists() {
		method := gjson.Get(frame, "method").Str
		isEnd = method == "ws/StreamEnd"
		if isEnd {
			id = gjson.Get(frame, "params.id")
		}
	}

	isError := strings.Contains(frame, `"error"`) && gjson.Get(frame, "error").Type != gjson.Null
	l.update(func() {
		i := slices.IndexFunc(l.calls, func(c *linkCall) bool { return c.id == id.String() })
		named := i >= 0
		if !named && id.Type == gjson.Null {
			i = len(l.calls) - 1
		}
		if i < 0 {
			return // It is of a stream that we have cancelled.
		}

		call := l.calls[i]
		for call.bytes > backlog && !call.over {
			l.change.Wait()
		}

		if !isEnd {
			call.frames = append(call.frames, frame)
			call.bytes = call.bytes + len(frame)
		}

		call.over = call.over || isEnd || isError || named && !call.streams
	})
}

func (l *link) call(ctx context.Context, id gjson.Result, request string, streams bool, deliver func(frames []string)) error {
	call := &linkCall{id: id.String(), streams: streams}
	taken := false
	l.update(func() {
		taken = slices.ContainsFunc(l.calls, func(c *linkCall) bool { return c.id == call.id })
		if !taken {
			l.calls = append(l.calls, call)
		}
	})

	if taken {
		return fault.New(fault.Usage, "A call with the id %q is still open on this WebSocket", call.id).WithHint("Nothing was sent. Give it another id.")
	}

	defer l.update(func() {
		call.over, l.calls = true, slices.DeleteFunc(l.calls, func(c *linkCall) bool { return c == call })
	})
	defer context.AfterFunc(ctx, func() { l.update(func() {}) })()

	if err := l.socket.Write(request); err != nil {
		return err
	}

	var frames []string
	for over, broken := false, error(nil); !over; {
		l.update(func() {
			for len(call.frames) == 0 && !call.over && l.broken == nil && ctx.Err() == nil {
				l.change.Wait()
			}
			frames, call.frames, call.bytes, over, broken = call.frames, frames[:0], 0, call.over, l.broken
		})

		if len(frames) > 0 {
			deliver(frames)
		}

		switch {
		case over:
		case broken != nil:
			return broken
		case ctx.Err() != nil:
			if streams && id.Exists() { // If this fails, the stream has ended anyway.
				_ = l.socket.Write(`{"jsonrpc":"2.0","method":"ws/CancelStream","params":{"id":` + id.Raw + `}}`)
			}
			return context.Cause(ctx)
		}
	}

	return nil
}
