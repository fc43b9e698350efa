package client

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"a2adesk/core/card"
	"a2adesk/core/fault"
	"a2adesk/core/limit"
	"a2adesk/core/wire"
)

// fetch downloads a card or a schema.
func fetch(ctx context.Context, client *wire.Client, address *url.URL) (*page, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json, */*;q=0.5")
	request.Header.Set("A2A-Version", "1.0")
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if isEventStream(response) {
		return nil, errors.New("an event stream, not a card")
	}
	body, err := limit.Document.ReadAll(response.Body)
	if tooLarge, ok := errors.AsType[*limit.Error](err); ok {
		return nil, fault.New(fault.CardInvalid, "%s is %v", address.Redacted(), tooLarge)
	}
	if err != nil {
		return nil, wire.Explain(address, err)
	}
	if response.StatusCode/100 != 2 {
		return nil, wire.Refusal(response, nil)
	}
	return &page{response.Request.URL, body}, nil
}

// Fetch gets the card at its own URL, without looking anywhere else.
func (c *Client) Fetch(ctx context.Context, cardURL string) (Found, error) {
	ctx, cancel := context.WithTimeout(ctx, limit.Connect)
	defer cancel()
	address, err := url.Parse(cardURL)
	if err != nil {
		return Found{}, err
	}
	got, err := fetch(ctx, c.HTTP, address)
	if err != nil {
		return Found{}, err
	}
	source := card.Source{Data: got.body, URL: got.url.String()}
	read, err := card.Read(source)
	return Found{read, source}, err
}
