package client

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
)

// page is a downloaded body, with the URL that served it after any redirects.
type page struct {
	url  *url.URL
	body []byte
	// poweredBy is its X-Powered-By header.
	poweredBy string
}

// asCard returns the page as the source of a card that was asked for at an address.
func (p *page) asCard(asked *url.URL) card.Source {
	source := card.Source{Data: p.body, URL: p.url.String(), Discovery: card.Discovery{PoweredBy: p.poweredBy}}
	if source.URL != asked.String() {
		source.Discovery.RedirectedFrom = asked.String()
	}

	return source
}

// fetch downloads a document. The request gives only its title, and its account or signer.
// Most documents are public, so it is sent even if the credentials cannot go with it.
func (c *Client) fetch(ctx context.Context, r Request, address *url.URL) (*page, error) {
	r.Kind = traffic.HTTP
	r.Method = http.MethodGet
	r.URL = address.String()
	r.credentialsOptional = true

	r.Header = http.Header{}
	r.Header.Set("Accept", "application/json, */*;q=0.5")
	r.Header.Set("A2A-Version", cmp.Or(versionInQuery(r.URL), "1.0"))

	var result *page
	send := func(ctx context.Context, r Request, recording recorder) (err error) {
		c.applyPublicOnly(ctx, r.signer)
		result, err = getPage(ctx, r, recording)
		return err
	}

	err := c.WithRetries(ctx, func() error { return c.sendSigned(ctx, r, send) })
	return result, err
}

func getPage(ctx context.Context, r Request, recording recorder) (*page, error) {
	response, err := doHTTP(ctx, r, requestBody{}, recording)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()

	if isEventStream(response) {
		return nil, errors.New("an event stream, not a card")
	}

	address := response.Request.URL
	body, err := limit.Document.ReadAll(response.Body)
	if tooLarge, ok := errors.AsType[*limit.Error](err); ok {
		return nil, fault.New(fault.CardInvalid, "%s is %v", transport.MaskedURL(address), tooLarge)
	}
	if err != nil {
		return nil, transport.Explain(address, err)
	}

	if !isSuccess(response) {
		recording.SetErrorBody(body)
		return nil, transport.ExplainResponse(response, nil)
	}

	recording.Received(string(body))
	return &page{url: address, body: body, poweredBy: response.Header.Get("X-Powered-By")}, nil
}
