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

const (
	// maxRejectedBytes is how much of a body is read from a caller without the token.
	maxRejectedBytes = 16 << 10
	// maxRejectedCalls is how many rejected calls a hook records.
	maxRejectedCalls = 100
)

// deliveryIDHeaders are the headers in which senders and queues name a delivery, keeping the name when they retry
// it. A2A defines none. X-Request-Id and its like are left out, since all the calls of a task may share one.
var deliveryIDHeaders = []string{
	"Idempotency-Key",
	"X-Idempotency-Key",
	"Webhook-Id",
	"Svix-Id",
	"Ce-Id",
	"X-Delivery-Id",
	"X-CloudTasks-TaskName",
	"Upstash-Message-Id",
}

// Call is one call to a hook.
type Call struct {
	traffic.Exchange
	Body string
	// Accepted is false for a call that was rejected, and for one whose delivery id shows it to be a duplicate.
	Accepted bool
}

// Hook receives one task's events.
type Hook struct {
	// Config is what to give the agent.
	Config protocol.PushConfig

	receiver *Receiver
	id       string
	agent    string

	mu sync.Mutex
	// onCall is nil once the hook is closed.
	onCall func(Call)
	// seen holds the digests of the calls with a delivery id that were accepted in this turn.
	seen     map[[sha256.Size]byte]bool
	rejected int
}

func (h *Hook) serve(w http.ResponseWriter, request *http.Request) {
	if request.Method == http.MethodGet {
		echoValidationToken(w, request)
		return
	}

	body, status, err := h.readBody(request)
	h.handleCall(request, string(body), status, err)
	w.WriteHeader(status)
}

// echoValidationToken answers an A2A 0.1 agent, which verifies a webhook by having it echo a token.
func echoValidationToken(w http.ResponseWriter, request *http.Request) {
	w.Header().Set("Content-Type", "text/plain")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_, _ = io.WriteString(w, request.URL.Query().Get("validationToken"))
}

// readBody returns a call's body, the status to answer with, and why the call is rejected, if it is.
func (h *Hook) readBody(request *http.Request) (body []byte, status int, err error) {
	if err = h.authorize(request.Header); err != nil {
		body, _ = io.ReadAll(io.LimitReader(request.Body, maxRejectedBytes))
		return body, http.StatusUnauthorized, err
	}

	body, err = limit.Frame.ReadAll(request.Body)
	if err != nil {
		return nil, http.StatusBadRequest, fault.New(fault.BadReply, "A call to the webhook could not be read: %v", err)
	}

	return body, http.StatusOK, nil
}

// authorize accepts the token in any of the headers that the SDKs put it in.
func (h *Hook) authorize(header http.Header) error {
	authorization := header.Get("Authorization")
	withoutScheme := authorization[strings.LastIndexByte(authorization, ' ')+1:]
	tokens := []string{header.Get("A2A-Notification-Token"), header.Get("X-A2A-Notification-Token"), withoutScheme}

	hasToken := false
	for _, token := range tokens {
		if subtle.ConstantTimeCompare([]byte(token), []byte(h.Config.Token)) == 1 {
			return nil
		}
		if token != "" {
			hasToken = true
		}
	}

	if hasToken {
		return fault.New(fault.BadReply, "A call to the webhook had the wrong token, and was rejected")
	}

	return fault.New(fault.BadReply, "A call to the webhook had no token, and was rejected")
}

// handleCall records a call in the traffic, and passes it to the hook's owner.
func (h *Hook) handleCall(request *http.Request, body string, status int, rejection error) {
	h.mu.Lock()
	defer h.mu.Unlock()

	if rejection != nil {
		h.rejected++
		if h.rejected > maxRejectedCalls {
			return
		}
	}
	if h.onCall == nil {
		return
	}

	call := Call{Body: body}
	capture := traffic.Capture{Agent: h.agent, OnUpdate: func(e traffic.Exchange) { call.Exchange = e }}
	exchange := traffic.Exchange{
		Title:  protocol.Webhook.String(),
		Kind:   traffic.Webhook,
		Method: request.Method,
		URL:    h.Config.URL,
		Bytes:  int64(len(body)),
	}

	recording := h.receiver.log.Begin(traffic.WithCapture(request.Context(), capture), exchange, request.Header, body)
	recording.SetResponse(&http.Response{Proto: request.Proto, StatusCode: status})

	if rejection == nil {
		call.Accepted = h.markSeen(deliveryID(request.Header), body)
		if !call.Accepted {
			recording.SetNote(traffic.DuplicateNote)
		}
	}

	recording.End(rejection)
	h.onCall(call)
}

// deliveryID returns the id that a call's sender gave it, or "".
func deliveryID(header http.Header) string {
	for _, name := range deliveryIDHeaders {
		if id := header.Get(name); id != "" {
			return id
		}
	}
	return ""
}

// markSeen remembers a call, and reports whether it is new in this turn. One without a delivery id always is,
// since an agent may well send the same chunk twice.
func (h *Hook) markSeen(deliveryID, body string) (isNew bool) {
	if deliveryID == "" {
		return true
	}

	digest := sha256.Sum256([]byte(deliveryID + "\n" + body))
	if h.seen[digest] {
		return false
	}

	if h.seen == nil {
		h.seen = map[[sha256.Size]byte]bool{}
	}

	h.seen[digest] = true
	return true
}

// NewTurn forgets the calls so far: after another message, an agent may rightly send the same event again.
func (h *Hook) NewTurn() {
	h.mu.Lock()
	defer h.mu.Unlock()

	h.seen = nil
}

// Close stops the hook from taking calls. It does nothing for a nil hook.
func (h *Hook) Close() {
	if h == nil {
		return
	}

	h.receiver.remove(h)

	h.mu.Lock()
	defer h.mu.Unlock()

	h.onCall = nil
}
