package host

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"a2adesk/core/serve/host/wire"
)

// errorStatus is a google.rpc.Status, the error format of the REST binding. JSON-RPC clients read only the HTTP
// status.
type errorStatus struct {
	Code    int    `json:"code"`
	Status  string `json:"status"`
	Message string `json:"message"`
}

func (g *Guard) writeUnauthorized(w http.ResponseWriter, r *http.Request, err error) {
	tokenRejected := isBearer(r.Header.Get("Authorization")) && !errors.Is(err, ErrNoCredentials)
	for _, challenge := range g.Challenges {
		if tokenRejected && isBearer(challenge) {
			challenge = addChallengeParams(challenge, `error="invalid_token"`)
		}
		w.Header().Add("WWW-Authenticate", challenge)
	}

	writeError(w, errorStatus{Code: http.StatusUnauthorized, Status: "UNAUTHENTICATED", Message: err.Error()})
}

func (g *Guard) writeForbidden(w http.ResponseWriter, scope string) {
	params := fmt.Sprintf(`error="insufficient_scope", scope=%q`, scope)
	for _, challenge := range g.Challenges {
		if isBearer(challenge) {
			w.Header().Add("WWW-Authenticate", addChallengeParams(challenge, params))
		}
	}

	message := missingScopeMessage(scope)
	writeError(w, errorStatus{Code: http.StatusForbidden, Status: "PERMISSION_DENIED", Message: message})
}

func writeError(w http.ResponseWriter, status errorStatus) {
	body := wire.Encode(map[string]errorStatus{"error": status})

	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status.Code)
	_, _ = w.Write(body) // A write fails only if the client has gone.
}

func missingScopeMessage(scope string) string {
	return "this needs the scope " + scope
}

// isBearer reports whether a challenge or an Authorization header uses the Bearer scheme.
func isBearer(header string) bool {
	scheme, _, _ := strings.Cut(header, " ")
	return strings.EqualFold(scheme, "Bearer")
}

// addChallengeParams adds parameters of RFC 6750 to a challenge.
func addChallengeParams(challenge, params string) string {
	hasParams := strings.Contains(challenge, " ")
	if hasParams {
		return challenge + ", " + params
	}
	return challenge + " " + params
}
