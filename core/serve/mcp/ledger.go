package mcp

import (
	"bytes"
	"cmp"
	"strconv"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// ledger matches progress and replies to the open requests, each of which has a progress token.
//
// The SDK decodes JSON into maps, which loses the order of a schema's fields and the digits of its
// numbers. A wrapper of our own round a connection would hide methods that the SDK looks for, so the
// ledger reads the messages from the log of the SDK's wrapper.
type ledger struct {
	mu       sync.Mutex
	count    int
	requests map[string]*entry
	// replies are kept by id, since one may be logged before its request is.
	replies map[string]string
	// owed counts the cancellations that the SDK has yet to send, which it does in the background.
	owed int
}

type entry struct {
	id      string
	updates chan string
}

// open returns the token for a new request. Updates is nil, or has room for one.
func (l *ledger) open(updates chan string) (token string) {
	l.mu.Lock()
	defer l.mu.Unlock()

	if l.requests == nil {
		l.requests = map[string]*entry{}
		l.replies = map[string]string{}
	}

	l.count++
	token = "a2adesk-" + strconv.Itoa(l.count)
	l.requests[token] = &entry{updates: updates}
	return token
}

// settle forgets a request. It returns whether the server took it, and the whole reply if one came.
func (l *ledger) settle(token string, cancelled bool) (sent bool, reply string) {
	l.mu.Lock()
	defer l.mu.Unlock()

	id := l.requests[token].id
	reply = l.replies[id]
	if cancelled {
		l.owed++
	}

	delete(l.requests, token)
	delete(l.replies, id)
	if len(l.requests) == 0 {
		clear(l.replies) // Those that came after a cancellation.
	}

	return id != "", reply
}

// quiet reports whether each request has been answered, or else the server told to drop it.
func (l *ledger) quiet() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.requests) == 0 && l.owed <= 0
}

// Write takes one line of the log.
func (l *ledger) Write(line []byte) (int, error) {
	direction, message, _ := bytes.Cut(line, []byte(": "))
	id := gjson.GetBytes(message, "id").Raw
	l.mu.Lock()
	defer l.mu.Unlock()

	switch {
	case id == "" && string(direction) == "write" && gjson.GetBytes(message, "method").Str == "notifications/cancelled":
		l.owed--
	case id == "" || len(l.requests) == 0:
	case string(direction) == "write":
		if request := l.requests[gjson.GetBytes(message, "params._meta.progressToken").Str]; request != nil {
			request.id = id
		}
	case string(direction) == "read" && !gjson.GetBytes(message, "method").Exists():
		l.replies[id] = string(message)
	}

	return len(line), nil
}

// progress replaces an update that has not been taken yet.
func (l *ledger) progress(notice *sdk.ProgressNotificationParams) {
	token, _ := cmp.Or(notice, new(sdk.ProgressNotificationParams)).ProgressToken.(string)
	l.mu.Lock()
	defer l.mu.Unlock()

	if request := l.requests[token]; request != nil && request.updates != nil {
		select {
		case <-request.updates:
		default:
		}
		request.updates <- wordProgress(notice)
	}
}
