// Package wasm serves a WASI module as an agent. Each task runs it afresh in a sandbox, with the message
// on stdin, the artifact on stdout, and progress on stderr.
package wasm

import (
	"bytes"
	"context"
	"net/http"
	"strings"
	"sync"
	"unicode/utf8"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// Open compiles the module in a file. The card is a 1.0 card without addresses, or nil to have one made.
// The context covers only the opening; stop fails the tasks that are still running, and frees the module.
func Open(ctx context.Context, path string, doc *jsondoc.Value, limits Limits) (agent host.Agent, stop func() error, err error) {
	limits, err = limits.settled()
	if err != nil {
		return host.Agent{}, nil, err
	}
	if doc == nil {
		doc = cardFor(path)
	}

	declared, err := card.Read(card.Source{Data: []byte(doc.String())})
	if err != nil {
		return host.Agent{}, nil, err
	}

	box, err := newSandbox(ctx, path, limits)
	if err != nil {
		return host.Agent{}, nil, err
	}

	work := func(ctx context.Context, t *host.Turn) { answer(ctx, t, declared, box) }
	return host.Agent{Path: "wasm", Card: doc, Executor: host.Work(work)}, sync.OnceValue(box.close), nil
}

func answer(ctx context.Context, t *host.Turn, declared *card.Card, box *sandbox) {
	skill := t.Admit(declared)
	if skill == nil {
		return
	}

	t.Status(protocol.Submitted) // So that a task can be seen and cancelled while it waits for its turn.
	stderr := newProgress(func(line string) { t.Say(protocol.Working, line) })
	stdout, err := box.run(ctx, encode(t.Message), stderr, func() { t.Status(protocol.Working) })
	lastLines := stderr.finish()
	switch {
	case ctx.Err() != nil: // Whoever cancelled the task has set its state.
	case err != nil:
		t.Say(protocol.Failed, strings.Join(append([]string{err.Error()}, lastLines...), "\n"))
	case stdout == "":
		t.Say(protocol.Completed, "The module printed nothing.")
	default:
		t.Artifact(protocol.Artifact{Name: "result", Parts: []protocol.Part{partOf(stdout, skill.Output)}})
		t.Status(protocol.Completed)
	}
}

// encode spells a message in 1.0, on one line, without the wrapping that it has as an event.
func encode(message *protocol.Message) []byte {
	event := protocol.Event{Kind: protocol.MessageEvent, Message: message}
	wrapped := event.AppendJSON(nil)
	return append(bytes.TrimPrefix(wrapped[:len(wrapped)-1], []byte(`{"message":`)), '\n')
}

func partOf(stdout string, output *card.Contract) protocol.Part {
	if !utf8.ValidString(stdout) {
		return protocol.Part{Kind: protocol.FilePart, Content: stdout, Filename: "result", MediaType: sniff(stdout)}
	}
	if value, _ := jsondoc.Parse(stdout); value.Kind() == jsondoc.Object || value.Kind() == jsondoc.Array {
		return output.Part(value)
	}
	return protocol.Part{Content: stdout}
}

// sniff names the type of bytes that are not UTF-8, though the standard library may guess that they are.
func sniff(content string) string {
	guess := http.DetectContentType([]byte(content[:min(len(content), 512)]))
	if strings.HasSuffix(guess, "charset=utf-8") {
		return "application/octet-stream"
	}
	return guess
}
