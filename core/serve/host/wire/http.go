package wire

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"

	"a2adesk/core/base/jsondoc"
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
func PeekBody(r *http.Request) []byte {
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = io.EOF
	}

	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), errorReader{err: err}))
	return body
}

type errorReader struct {
	err error
}

func (r errorReader) Read([]byte) (int, error) { return 0, r.err }
