package client

import (
	"context"
	"net/http"
)

// recorder is told how an exchange goes. It is a *traffic.Recording, except on a Line.
type recorder interface {
	Trace(ctx context.Context) context.Context
	Sent(frame string)
	SetResponse(response *http.Response)
	Received(frames ...string)
	SetErrorBody(body []byte)
	SetTrailers(trailer http.Header)

	HasFrames() bool
	// ErrorResponse returns the response's headers and any body that is not frames.
	ErrorResponse() (http.Header, string)
}

// unrecorded keeps only what is needed to explain a refusal.
type unrecorded struct {
	header    http.Header
	errorBody []byte
	hasFrames bool
}

func (*unrecorded) Trace(ctx context.Context) context.Context { return ctx }

func (*unrecorded) Sent(string) {}

func (*unrecorded) SetTrailers(http.Header) {}

func (u *unrecorded) SetResponse(response *http.Response) {
	if response != nil {
		u.header = response.Header
	}
}

func (u *unrecorded) Received(...string) { u.hasFrames = true }

func (u *unrecorded) SetErrorBody(body []byte) { u.errorBody = body }

func (u *unrecorded) HasFrames() bool { return u.hasFrames }

func (u *unrecorded) ErrorResponse() (http.Header, string) { return u.header, string(u.errorBody) }
