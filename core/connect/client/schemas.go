package client

import (
	"context"
	"errors"
	"net/url"

	"a2adesk/core/base/limit"
	"a2adesk/core/connect/auth"
	"a2adesk/core/spec/card"
)

// maxRemoteSchemas bounds the requests that one card can cause.
const maxRemoteSchemas = 32

// FetchSchemas adds the schemas that the card gives by URL, reusing those in known that still verify.
// Unless the user asked, it calls out only for a card from the network, and only where there is a
// digest to check. What could not be fetched is in the error, and is a finding on the card.
func (c *Client) FetchSchemas(ctx context.Context, found Found, known map[string][]byte, asked bool) (Found, error) {
	remotes := found.Card.Remotes()
	if len(remotes) == 0 {
		return found, nil
	}

	ctx, cancel := context.WithTimeout(ctx, limit.Connect)
	defer cancel()

	source := found.Source
	source.Schemas = map[string][]byte{}
	var failures []error
	requested := map[string]bool{}
	for _, remote := range remotes {
		if data, ok := known[remote.URL]; ok && remote.Verifies(data) {
			source.Schemas[remote.URL] = data
			continue
		}

		if requested[remote.URL] || len(requested) == maxRemoteSchemas || !asked && (source.URL == "" || remote.Digest == "") {
			continue
		}

		requested[remote.URL] = true
		address, err := url.Parse(remote.URL)
		if err == nil {
			var got *page
			got, err = c.fetch(ctx, Request{Title: "Schema", pass: auth.Open(c.Public)}, address)
			if err == nil {
				source.Schemas[remote.URL] = got.body
			}
		}

		failures = append(failures, err)
	}

	read, err := card.Read(source)
	if err != nil {
		return found, err
	}

	return Found{read, source, found.served}, errors.Join(failures...)
}
