package main

import (
	"encoding/json"
	"fmt"
	"net/http"
)

func serveJSONRPC(w http.ResponseWriter, r *http.Request) {
	var request call
	decodeErr := json.NewDecoder(r.Body).Decode(&request)
	l, err := request.load()
	if decodeErr != nil || err != nil {
		replyJSON(w, http.StatusOK, request.refusal())
		return
	}

	playSSE(w, l, request.responsePrefix("result"), "}")
}

func serveREST(w http.ResponseWriter, r *http.Request) {
	var request sendRequest
	decodeErr := json.NewDecoder(r.Body).Decode(&request)
	l, err := request.load()
	if decodeErr != nil || err != nil {
		const refusal = `{"error":{"code":400,"status":"INVALID_ARGUMENT","message":%q}}`
		replyJSON(w, http.StatusBadRequest, fmt.Appendf(nil, refusal, errUsage))
		return
	}

	playSSE(w, l, "", "")
}

func playSSE(w http.ResponseWriter, l load, prefix, suffix string) {
	w.Header().Set("Content-Type", "text/event-stream")
	reply := stream{
		to:       flushingWriter{response: w},
		encoding: jsonEncoding,
		prefix:   "data: " + prefix,
		suffix:   suffix + "\n\n",
	}
	_ = reply.play(l)
}
