package wire

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// RequestedVersion returns the protocol version in a request's header or query, or 0.3 if there is none.
// It drops the patch number, which plays no part in version negotiation (§3.6).
func RequestedVersion(r *http.Request) a2a.ProtocolVersion {
	inHeader := r.Header.Get(a2a.SvcParamVersion)
	inQuery := r.URL.Query().Get(a2a.SvcParamVersion)
	version := cmp.Or(inHeader, inQuery, string(a2av0.Version))

	if numbers := strings.SplitN(version, ".", 3); len(numbers) == 3 {
		version = numbers[0] + "." + numbers[1]
	}
	return a2a.ProtocolVersion(version)
}

// JSONHandler serves one document, indented.
func JSONHandler(doc *jsondoc.Value) http.HandlerFunc {
	body := doc.Indented()

	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintln(w, body) // A write fails only if the client has gone.
	}
}

// PeekBody reads a request's body, and replaces it with one that gives the same bytes and then the same error.
// Peeking again before anything is read copies nothing.
func PeekBody(r *http.Request) string {
	if peeked, ok := r.Body.(*peekedBody); ok {
		return peeked.unread
	}

	var text strings.Builder
	text.Grow(int(min(max(r.ContentLength, 0), int64(limit.Frame.Bytes))))
	_, err := io.Copy(&text, r.Body)

	r.Body = &peekedBody{unread: text.String(), err: cmp.Or(err, io.EOF)}
	return text.String()
}

type peekedBody struct {
	unread string
	err    error
}

func (b *peekedBody) Read(buffer []byte) (int, error) {
	if b.unread == "" {
		return 0, b.err
	}

	n := copy(buffer, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}

func (b *peekedBody) Close() error { return nil }
