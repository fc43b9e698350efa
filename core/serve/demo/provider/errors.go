package provider

import (
	"net/http"
	"net/url"
)

const (
	invalidClient = "invalid_client"
	invalidGrant  = "invalid_grant"
)

var errAccessDenied = newError("access_denied", "The user chose Deny.")

// oauthError is an error response of RFC 6749.
type oauthError struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func newError(code, description string) *oauthError {
	return &oauthError{Code: code, Description: description}
}

// write sends the error as a JSON response.
func (e *oauthError) write(w http.ResponseWriter) {
	status := http.StatusBadRequest
	if e.Code == invalidClient {
		status = http.StatusUnauthorized
		w.Header().Set("WWW-Authenticate", `Basic realm="demo"`)
	}

	writeJSON(w, status, e)
}

// addTo puts the error in the query of a redirect.
func (e *oauthError) addTo(query url.Values) {
	query.Set("error", e.Code)
	query.Set("error_description", e.Description)
}
