package host

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
)

// refusal is a google.rpc.Status, which is how REST words an error. JSON-RPC clients go by the HTTP status.
type refusal struct {
	Code    int    `json:"code"`
	Status  string `json:"status"`
	Message string `json:"message"`
}

func (r refusal) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(r.Code)
	_, _ = w.Write(encode(map[string]refusal{"error": r})) // The client has gone.
}

func isBearer(text string) bool {
	scheme, _, _ := strings.Cut(text, " ")
	return strings.EqualFold(scheme, "Bearer")
}

// withParams adds the parameters of RFC 6750 to a challenge.
func withParams(challenge, params string) string {
	if strings.Contains(challenge, " ") {
		challenge += ","
	}
	return challenge + " " + params
}

func (g *Guard) challenge(w http.ResponseWriter, r *http.Request, why error) {
	for _, challenge := range g.Challenges {
		if isBearer(challenge) && isBearer(r.Header.Get("Authorization")) && !errors.Is(why, ErrNoCredentials) {
			challenge = withParams(challenge, `error="invalid_token"`)
		}
		w.Header().Add("WWW-Authenticate", challenge)
	}

	refusal{http.StatusUnauthorized, "UNAUTHENTICATED", why.Error()}.write(w)
}

func (g *Guard) forbid(w http.ResponseWriter, scope string) {
	for _, challenge := range g.Challenges {
		if isBearer(challenge) {
			w.Header().Add("WWW-Authenticate", withParams(challenge, fmt.Sprintf(`error="insufficient_scope", scope=%q`, scope)))
		}
	}
	refusal{http.StatusForbidden, "PERMISSION_DENIED", lacking(scope)}.write(w)
}

// heldWriter keeps the status back until the body begins, because the SDK opens a stream before it asks
// whether the call is allowed. If it was not, a 403 takes the place of the SDK's reply.
type heldWriter struct {
	http.ResponseWriter
	guard             *Guard
	visit             *visit
	status            int
	released, refused bool
}

func (w *heldWriter) WriteHeader(status int) { w.status = cmp.Or(w.status, status) }

func (w *heldWriter) release() {
	if w.released {
		return
	}

	scope := w.visit.lacks.Load()
	w.released = true
	w.refused = scope != nil
	if w.refused {
		w.guard.forbid(w.ResponseWriter, *scope)
	} else {
		w.ResponseWriter.WriteHeader(cmp.Or(w.status, http.StatusOK))
	}
}

func (w *heldWriter) Write(data []byte) (int, error) {
	w.release()
	if w.refused {
		return len(data), nil
	}
	return w.ResponseWriter.Write(data)
}

func (w *heldWriter) Flush() {
	if w.released {
		_ = http.NewResponseController(w.ResponseWriter).Flush() // The next write fails as well.
	}
}

// Hijack hands the connection to a WebSocket.
func (w *heldWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	w.released = true
	return http.NewResponseController(w.ResponseWriter).Hijack()
}
