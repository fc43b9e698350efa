package webhook

import (
	"crypto/sha256"
	"crypto/subtle"
	"io"
	"net/http"
	"strings"
	"sync"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/protocol"
)

// Call is one call to a hook.
type Call struct {
	traffic.Exchange
	Body string
	// Accepted is false for one that was rejected, and for a duplicate.
	Accepted bool
}

// Hook is the place where one task's events arrive.
type Hook struct {
	// Config is what to give the agent.
	Config protocol.PushConfig

	receiver  *Receiver
	id, agent string

	mu       sync.Mutex
	called   func(Call)
	seen     map[[sha256.Size]byte]bool
	rejected int
}

// Whoever lacks the token gets this much of each body read, and this many calls recorded.
const (
	rejectedBytes = 16 << 10
	rejectedCalls = 100
)

// authorize takes the token from any of the headers that the SDKs put it in.
func (h *Hook) authorize(header http.Header) *fault.Fault {
	authorization := header.Get("Authorization")
	given := false
	for _, token := range []string{
		header.Get("A2A-Notification-Token"), header.Get("X-A2A-Notification-Token"), authorization[strings.LastIndexByte(authorization, ' ')+1:],
	} {
		if subtle.ConstantTimeCompare([]byte(token), []byte(h.Config.Token)) == 1 {
			return nil
		}
		given = given || token != ""
	}

	if given {
		return fault.New(fault.BadReply, "A call to the webhook had the wrong token, and was rejected")
	}

	return fault.New(fault.BadReply, "A call to the webhook had no token, and was rejected")
}

func (h *Hook) serve(w http.ResponseWriter, request *http.Request) {
	if request.Method == http.MethodGet { // Agents on 0.1 prove a webhook by having it echo a token of theirs.
		w.Header().Set("Content-Type", "text/plain")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		_, _ = io.WriteString(w, request.URL.Query().Get("validationToken"))
		return
	}

	status := http.StatusOK
	why := h.authorize(request.Header)
	var body []byte
	var err error
	if why != nil {
		status = http.StatusUnauthorized
		body, _ = io.ReadAll(io.LimitReader(request.Body, rejectedBytes))
	} else if body, err = limit.Frame.ReadAll(request.Body); err != nil {
		status = http.StatusBadRequest
		body = nil
		why = fault.New(fault.BadReply, "A call to the webhook could not be read: %v", err)
	}

	h.take(request, string(body), status, why)
	w.WriteHeader(status)
}

func (h *Hook) take(request *http.Request, body string, status int, why *fault.Fault) {
	h.mu.Lock()
	defer h.mu.Unlock()

	if why != nil {
		h.rejected++
	}
	if h.called == nil || why != nil && h.rejected > rejectedCalls {
		return
	}

	call := Call{Body: body}
	digest := sha256.Sum256([]byte(body))
	ctx := traffic.With(request.Context(), traffic.Tap{Agent: h.agent, Keep: func(e traffic.Exchange) { call.Exchange = e }})
	recording := h.receiver.log.Begin(ctx, traffic.Exchange{Title: protocol.Webhook.String(), Kind: traffic.Webhook, Method: request.Method, URL: h.Config.URL, Bytes: int64(len(body))}, request.Header, body)
	recording.Answered(&http.Response{Proto: request.Proto, StatusCode: status})

	switch {
	case why != nil:
		recording.End(why)
	case h.seen[digest]:
		recording.Note("A duplicate, which was ignored")
		recording.End(nil)
	default:
		if h.seen == nil {
			h.seen = map[[sha256.Size]byte]bool{}
		}
		h.seen[digest] = true
		call.Accepted = true
		recording.End(nil)
	}

	h.called(call)
}

// NewTurn forgets the calls so far: after another message, an agent may rightly say the same again.
func (h *Hook) NewTurn() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.seen = nil
}

// Close makes the hook take no more calls. A nil one has none.
func (h *Hook) Close() {
	if h == nil {
		return
	}

	h.receiver.mu.Lock()
	delete(h.receiver.hooks, h.id)
	h.receiver.mu.Unlock()

	h.mu.Lock()
	defer h.mu.Unlock()

	h.called = nil
}
