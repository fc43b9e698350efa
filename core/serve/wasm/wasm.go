// Package wasm serves a WASI module as an agent. Each task runs a new instance in a sandbox, with the message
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

// sniffLength is how many bytes http.DetectContentType reads.
const sniffLength = 512

// Open compiles the module in a file. doc is a 1.0 card without addresses, or nil for a default card.
//
// The context bounds only the opening. stop fails the tasks that are still running, and frees the module.
func Open(
	ctx context.Context,
	path string,
	doc *jsondoc.Value,
	limits Limits,
) (agent host.Agent, stop func() error, err error) {
	if err := limits.validate(); err != nil {
		return host.Agent{}, nil, err
	}

	if doc == nil {
		doc = defaultCard(path)
	}
	declared, err := card.Read(card.Source{Data: []byte(doc.String())})
	if err != nil {
		return host.Agent{}, nil, err
	}

	box, err := newSandbox(ctx, path, limits.withDefaults())
	if err != nil {
		return host.Agent{}, nil, err
	}

	work := func(ctx context.Context, t *host.Turn) { handleTurn(ctx, t, declared, box) }
	agent = host.Agent{Path: "wasm", Card: doc, Executor: host.TurnFunc(work)}
	return agent, sync.OnceValue(box.close), nil
}

func handleTurn(ctx context.Context, t *host.Turn, declared *card.Card, box *sandbox) {
	skill := t.SelectSkill(declared)
	if skill == nil {
		return
	}

	// Sending a status first lets the caller see and cancel the task while it waits for a slot.
	t.SendStatus(protocol.Submitted)

	stderr := newProgressWriter(func(line string) { t.SendStatusText(protocol.Working, line) })
	onStart := func() { t.SendStatus(protocol.Working) }
	stdout, err := box.run(ctx, encodeMessage(t.Message), stderr, onStart)
	lastLines := stderr.finish()

	switch {
	case ctx.Err() != nil:
		// Whoever cancelled the task has set its state.
	case err != nil:
		lines := append([]string{err.Error()}, lastLines...)
		t.SendStatusText(protocol.Failed, strings.Join(lines, "\n"))
	case stdout == "":
		t.SendStatusText(protocol.Completed, "The module printed nothing.")
	default:
		part := outputPart(stdout, skill.Output)
		t.SendArtifact(protocol.Artifact{Name: "result", Parts: []protocol.Part{part}})
		t.SendStatus(protocol.Completed)
	}
}

// encodeMessage returns a message as one line of 1.0 JSON.
func encodeMessage(message *protocol.Message) []byte {
	event := protocol.Event{Kind: protocol.MessageEvent, Message: message}
	encoded := event.AppendJSON(nil)

	// Remove the object that wraps a message in an event.
	encoded = bytes.TrimPrefix(encoded, []byte(`{"message":`))
	encoded = bytes.TrimSuffix(encoded, []byte("}"))
	return append(encoded, '\n')
}

// outputPart turns stdout into a file if it is binary, into data if it is a JSON object or array, or else into text.
func outputPart(stdout string, output *card.Contract) protocol.Part {
	if !utf8.ValidString(stdout) {
		return protocol.Part{
			Kind:      protocol.FilePart,
			Content:   stdout,
			Filename:  "result",
			MediaType: detectBinaryType(stdout),
		}
	}

	value, _ := jsondoc.Parse(stdout)
	if value.Kind() == jsondoc.Object || value.Kind() == jsondoc.Array {
		return output.Part(value)
	}
	return protocol.Part{Content: stdout}
}

// detectBinaryType guesses the media type of content that is not UTF-8, which the standard library may still
// take for UTF-8 text.
func detectBinaryType(content string) string {
	prefix := content[:min(len(content), sniffLength)]

	mediaType := http.DetectContentType([]byte(prefix))
	if strings.HasSuffix(mediaType, "charset=utf-8") {
		return "application/octet-stream"
	}
	return mediaType
}
