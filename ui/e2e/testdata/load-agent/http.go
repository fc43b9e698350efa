package main

import "net/http"

func replyJSON(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

// flushingWriter sends each write at once, since a stream does its own batching.
type flushingWriter struct{ response http.ResponseWriter }

func (f flushingWriter) Write(batch []byte) (int, error) {
	n, err := f.response.Write(batch)
	if err != nil {
		return n, err
	}
	return n, http.NewResponseController(f.response).Flush()
}
