package relay_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func gzipped(pieces ...string) (compressed []string) {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)

	for i, piece := range pieces {
		_, _ = writer.Write([]byte(piece))
		_ = writer.Flush()
		if i == len(pieces)-1 {
			_ = writer.Close()
		}

		compressed = append(compressed, out.String())
		out.Reset()
	}

	return compressed
}

// splitAnywhere cuts a text into pieces, none of which is empty.
func splitAnywhere(t *rapid.T, text string) (pieces []string) {
	for range rapid.IntRange(0, 4).Draw(t, "cuts") {
		if len(text) > 1 {
			at := rapid.IntRange(1, len(text)-1).Draw(t, "at")
			pieces = append(pieces, text[:at])
			text = text[at:]
		}
	}

	if text == "" {
		return pieces
	}
	return append(pieces, text)
}

var headerLines = rapid.SliceOfN(rapid.OneOf(
	rapid.StringMatching(`[xX]-[a-cA-C]{1,2}:[ \t]{0,2}[!-~é]{0,20} ?\r\n`),
	rapid.SampledFrom([]string{
		"authorization: Bearer t\r\n", "Cookie: a=1\r\n", "Cookie: b=2\r\n", "Connection: keep-alive\r\n",
		"Keep-Alive: timeout=5\r\n", "accept-encoding: br, gzip\r\n", "traceparent: 00-1-2-01\r\n",
	}),
), 0, 6)

// drawRest returns what follows a message's first line and Host: its headers, and its content in some framing.
func drawRest(t *rapid.T, content string) string {
	head := strings.Join(headerLines.Draw(t, "headers"), "")
	if rapid.Bool().Draw(t, "gzip") {
		head += "content-encoding: gzip\r\n"
		content = gzipped(content)[0]
	}

	if rapid.Bool().Draw(t, "sized") {
		return fmt.Sprintf("%scontent-LENGTH: %d\r\n\r\n%s", head, len(content), content)
	}

	text := head + "Transfer-Encoding: Chunked\r\n\r\n"
	for _, piece := range splitAnywhere(t, content) {
		sizeFormat := rapid.SampledFrom([]string{"%x", "%X", "%06x", "%x;name=value"}).Draw(t, "size")
		text += fmt.Sprintf(sizeFormat+"\r\n%s\r\n", len(piece), piece)
	}
	return text + "0\r\n" + rapid.SampledFrom([]string{"", "x-sum: 1\r\n"}).Draw(t, "trailer") + "\r\n"
}

var anyBytes = rapid.Custom(func(t *rapid.T) string {
	piece := string(rapid.SliceOfN(rapid.Byte(), 0, 50).Draw(t, "bytes"))
	return strings.Repeat(piece, rapid.SampledFrom([]int{1, 1, 1, 2000}).Draw(t, "repeats"))
})

// drawResponse returns a response, with its frames if it is a stream.
func drawResponse(t *rapid.T) (response string, frames []string) {
	interim := rapid.SampledFrom([]string{"", "", "HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"}).Draw(t, "interim")
	if rapid.Bool().Draw(t, "isPlain") {
		status := rapid.SampledFrom([]string{"200 OK", "202 fine", "400", "503 Later"}).Draw(t, "status")
		return interim + "HTTP/1.1 " + status + "\r\n" + drawRest(t, anyBytes.Draw(t, "reply")), nil
	}

	frames = rapid.SliceOfN(rapid.StringMatching(`\{[ -~]{0,40}`), 1, 5).Draw(t, "frames")
	lineEnd := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "lineEnd")

	events := ": ping" + lineEnd
	for i, frame := range frames {
		events += fmt.Sprintf("id: %d%sdata: %s%s%s", i, lineEnd, frame, lineEnd, lineEnd)
	}
	return interim + "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n" + drawRest(t, events), frames
}

// sendInPieces writes on a goroutine of its own, since the text may be more than the connection holds.
func (w wire) sendInPieces(pieces []string) {
	go func() {
		for _, piece := range pieces {
			_, _ = w.Write([]byte(piece)) // The other end reports what it lacks.
		}
	}()
}

func TestBytesThroughEqualBytesDirect(t *testing.T) {
	p, agent := tapRaw(t)
	targets := []string{
		"/agent/rpc", "/agent/rpc/?b=%2f&a", "/agent/rest/message:stream", "/agent/rest/tasks/a%2Fb:cancel",
	}
	bodies := rapid.OneOf(rapid.SampledFrom([]string{sendBody, streamBody}), anyBytes)

	rapid.Check(t, func(t *rapid.T) {
		caller := p.dial(t)
		defer caller.hangUp()

		var server wire
		for i := range rapid.IntRange(1, 3).Draw(t, "calls") {
			body := bodies.Draw(t, "body")
			start := "POST " + rapid.SampledFrom(targets).Draw(t, "target") + " HTTP/1.1\r\nhost: "
			rest := "\r\n" + drawRest(t, body)
			caller.sendInPieces(splitAnywhere(t, start+p.host()+rest))

			if i == 0 {
				server = agent.accept(t)
				defer server.hangUp()
			}
			server.expect(start + agent.host + rest)

			response, frames := drawResponse(t)
			server.sendInPieces(splitAnywhere(t, response))
			caller.expect(response)

			got := p.next(t)
			if got.Body != body || got.holes != nil || (frames != nil && !slices.Equal(got.frames, frames)) {
				t.Fatalf("saw %q with the frames %q and the holes %v", got.Body, got.frames, got.holes)
			}
		}

		must(t, caller.CloseWrite())
		caller.expectEnd()
		server.expectEnd()
	})
}
