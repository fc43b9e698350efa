package http1_test

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"a2adesk/core/serve/tap/relay/http1"
)

// A request that ended elsewhere for the agent than for us would let a caller slip in one that we had not checked.
func FuzzARequestEndsWhereNetHTTPEndsIt(f *testing.F) {
	f.Add("POST /a HTTP/1.1\r\nhost: a\r\nContent-Length: 2\r\n\r\n{}GET /b")
	f.Add("POST /a HTTP/1.1\nHost: a\nTransfer-Encoding: chunked\n\n1;x\r\n{\r\n01\r\n}\r\n0\r\nA: b\r\n\r\nGET /b")
	f.Add("POST /a HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n")
	f.Add("GET /a HTTP/1.1\r\nA: b\r\n Content-Length: 1\r\n\r\nx")

	f.Fuzz(func(t *testing.T, text string) {
		in := bufio.NewReader(iotest.HalfReader(strings.NewReader(text)))
		head, err := http1.ReadRequest(in)
		if err != nil {
			return
		}

		body, err := http1.RequestBody(head, in)
		if err != nil {
			return
		}

		copied := bytes.NewBuffer(head.AppendTo(nil))
		body.Copy = copied
		content, err := io.ReadAll(body)
		if err != nil {
			return
		}

		if rest, _ := io.ReadAll(in); copied.String()+string(rest) != strings.TrimLeft(text, "\r\n") {
			t.Fatalf("copied %q, and left %q", copied, rest)
		}

		atAgent := bufio.NewReader(copied)
		request, err := http.ReadRequest(atAgent)
		if err != nil {
			return
		}

		want, err := io.ReadAll(request.Body)
		if rest, _ := io.ReadAll(atAgent); err == nil && (!bytes.Equal(content, want) || len(rest) > 0) {
			t.Errorf("we read %q, and net/http read %q and left %q", content, want, rest)
		}
	})
}
