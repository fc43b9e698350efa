package main

import (
	"encoding/json"
	"fmt"
	"net/http"
)

func serveJSONRPC(w http.ResponseWriter, r *http.Request) {
	var request call
	malformed := json.NewDecoder(r.Body).Decode(&request)
	l, err := request.load()
	if malformed != nil || err != nil {
		replyJSON(w, http.StatusOK, request.refusal())
		return
	}

	playSSE(w, l, request.opening("result"), "}")
}

func serveREST(w http.ResponseWriter, r *http.Request) {
	var request sendRequest
	malformed := json.NewDecoder(r.Body).Decode(&request)
	l, err := request.load()
	if malformed != nil || err != nil {
		const refusal = `{"error":{"code":400,"status":"INVALID_ARGUMENT","message":%q}}`
		replyJSON(w, http.StatusBadRequest, fmt.Appendf(nil, refusal, errUsage))
		return
	}

	playSSE(w, l, "", "")
}

func playSSE(w http.ResponseWriter, l load, prefix, suffix string) {
	w.Header().Set("Content-Type", "text/event-stream")
	_ = stream{to: flushing{w}, encoding: jsonEncoding, prefix: "data: " + prefix, suffix: suffix + "\n\n"}.play(l)
}
