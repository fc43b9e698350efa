package client

import (
	"context"
	"io"
	"net/http"

	"a2adesk/core/connect/traffic"
)

// Do sends a request of another protocol, such as MCP, with an account's credentials. A demand to sign in is an
// error, and any other response is the caller's to read and close. The traffic has no response bodies.
func (c *Client) Do(accountID string, request *http.Request) (*http.Response, error) {
	r := Request{
		Title:     request.Method,
		Kind:      traffic.HTTP,
		Method:    request.Method,
		URL:       request.URL.String(),
		Header:    request.Header,
		AccountID: accountID,
	}

	if request.Body != nil {
		defer request.Body.Close()

		body, err := io.ReadAll(request.Body)
		if err != nil {
			return nil, err
		}
		r.Body = string(body)
	}

	var response *http.Response
	err := c.sendSigned(request.Context(), r, func(ctx context.Context, r Request, recording recorder) error {
		var err error
		response, err = doHTTP(ctx, r, textBody(r.Body), recording) //nolint:bodyclose // The caller does.
		if err != nil {
			return err
		}
		if response.StatusCode != http.StatusUnauthorized && response.StatusCode != http.StatusForbidden {
			return nil
		}

		defer response.Body.Close()
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxExaminedBytes)) // The status says enough.
		recording.SetErrorBody(body)
		return unexpectedResponse(response, body)
	})
	if err != nil {
		return nil, err
	}

	return response, nil
}
