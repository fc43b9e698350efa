package mcp

import (
	"bytes"
	"maps"
	"strconv"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// requestTracker matches progress and raw replies to the open requests, each of which has a progress token.
//
// We need the raw replies because the SDK decodes JSON into maps, which loses the order of a schema's fields and
// the digits of its numbers. Wrapping the connection ourselves would hide methods that the SDK looks for, so the
// tracker reads the messages from the log of the SDK's LoggingTransport.
type requestTracker struct {
	mu        sync.Mutex
	lastToken int
	// requests are keyed by progress token.
	requests map[string]*openRequest
	// replies are keyed by JSON-RPC id, since a reply may be logged before its request is.
	replies map[string]string
	// unsentCancels counts the cancellations that the SDK has yet to send. It sends them in the background.
	unsentCancels int
}

type openRequest struct {
	// id is the JSON-RPC id, once the request has been sent.
	id       string
	progress chan string
}

func newRequestTracker() *requestTracker {
	return &requestTracker{requests: map[string]*openRequest{}, replies: map[string]string{}}
}

// begin returns the token for a new request. The progress channel must be nil or have a capacity of one.
func (t *requestTracker) begin(progress chan string) (token string) {
	t.mu.Lock()
	defer t.mu.Unlock()

	t.lastToken++
	token = "a2adesk-" + strconv.Itoa(t.lastToken)
	t.requests[token] = &openRequest{progress: progress}
	return token
}

// finish forgets a request. It returns whether the server accepted it, and the raw reply if one came.
func (t *requestTracker) finish(token string, cancelled bool) (sent bool, reply string) {
	t.mu.Lock()
	defer t.mu.Unlock()

	id := t.requests[token].id
	reply = t.replies[id]
	if cancelled {
		t.unsentCancels++
	}

	delete(t.requests, token)
	delete(t.replies, id)
	t.dropLateReplies()

	return id != "", reply
}

// dropLateReplies forgets the replies that came after a cancellation. While a request is not known to have been
// sent, any reply may be its own.
func (t *requestTracker) dropLateReplies() {
	if len(t.replies) == 0 {
		return
	}

	isAwaited := map[string]bool{}
	for _, request := range t.requests {
		isAwaited[request.id] = true
	}

	if !isAwaited[""] {
		maps.DeleteFunc(t.replies, func(id, _ string) bool { return !isAwaited[id] })
	}
}

// isIdle reports whether every request has been answered, or its cancellation has been sent.
func (t *requestTracker) isIdle() bool {
	t.mu.Lock()
	defer t.mu.Unlock()

	return len(t.requests) == 0 && t.unsentCancels <= 0
}

// Write takes one line of the SDK's log: "read: " or "write: ", followed by a message.
func (t *requestTracker) Write(line []byte) (int, error) {
	direction, message, _ := bytes.Cut(line, []byte(": "))
	id := gjson.GetBytes(message, "id").Raw

	t.mu.Lock()
	defer t.mu.Unlock()

	switch string(direction) {
	case "write":
		t.noteSent(id, message)
	case "read":
		t.noteReceived(id, message)
	}
	return len(line), nil
}

func (t *requestTracker) noteSent(id string, message []byte) {
	if id == "" {
		if gjson.GetBytes(message, "method").Str == "notifications/cancelled" {
			t.unsentCancels--
		}
		return
	}

	if len(t.requests) == 0 {
		return
	}

	token := gjson.GetBytes(message, "params._meta.progressToken").Str
	if request := t.requests[token]; request != nil {
		request.id = id
	}
}

func (t *requestTracker) noteReceived(id string, message []byte) {
	if id == "" || len(t.requests) == 0 {
		return
	}

	isReply := !gjson.GetBytes(message, "method").Exists()
	if isReply {
		t.replies[id] = string(message)
	}
}

// reportProgress passes a notification to its request. It replaces an update that has not been read yet.
func (t *requestTracker) reportProgress(notice *sdk.ProgressNotificationParams) {
	if notice == nil {
		return
	}
	token, _ := notice.ProgressToken.(string)

	t.mu.Lock()
	defer t.mu.Unlock()

	request := t.requests[token]
	if request == nil || request.progress == nil {
		return
	}

	select {
	case <-request.progress:
	default:
	}
	request.progress <- formatProgress(notice)
}
