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
// Unless the user asked, it fetches only for a card from the network, and only where there is a digest to check.
// A schema that could not be fetched is reported in the error, and is a finding on the card.
func (c *Client) FetchSchemas(
	ctx context.Context, found Found, known map[string][]byte, userAsked bool,
) (Found, error) {
	remotes := found.Card.RemoteSchemas()
	if len(remotes) == 0 {
		return found, nil
	}

	ctx, cancel := context.WithTimeout(ctx, limit.ConnectTimeout)
	defer cancel()

	source := found.Source
	source.Schemas = map[string][]byte{}
	requested := map[string]bool{}
	var errs []error

	for _, remote := range remotes {
		if data, ok := known[remote.URL]; ok && remote.MatchesDigest(data) {
			source.Schemas[remote.URL] = data
			continue
		}

		mayFetch := userAsked || (source.URL != "" && remote.Digest != "")
		if !mayFetch || requested[remote.URL] || len(requested) == maxRemoteSchemas {
			continue
		}

		requested[remote.URL] = true
		data, err := c.fetchSchema(ctx, remote.URL)
		if err != nil {
			errs = append(errs, err)
			continue
		}

		source.Schemas[remote.URL] = data
	}

	withSchemas, err := card.Read(source)
	if err != nil {
		return found, err
	}

	found.Card = withSchemas
	found.Source = source
	return found, errors.Join(errs...)
}

func (c *Client) fetchSchema(ctx context.Context, schemaURL string) ([]byte, error) {
	address, err := url.Parse(schemaURL)
	if err != nil {
		return nil, err
	}

	page, err := c.fetch(ctx, Request{Title: "Schema", signer: auth.NewAnonymousSigner(c.Public)}, address)
	if err != nil {
		return nil, err
	}

	return page.body, nil
}
