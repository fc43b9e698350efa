package client

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
)

// fetch downloads a document. The request says what it is, and whose. Most are public, so it is tried
// even if the credentials cannot go with it.
func (c *Client) fetch(ctx context.Context, r Request, address *url.URL) (got *page, err error) {
	r.Kind = traffic.HTTP
	r.Method = http.MethodGet
	r.URL = address.String()
	r.Header = http.Header{}
	r.mayGoUnsigned = true
	r.Header.Set("Accept", "application/json, */*;q=0.5")
	r.Header.Set("A2A-Version", cmp.Or(versionIn(address.String()), "1.0"))

	err = c.WithRetries(ctx, func() error {
		return c.signed(ctx, r, func(ctx context.Context, r Request, recording *traffic.Recording) (err error) {
			c.confine(ctx, r.pass)
			got, err = download(ctx, r, recording)
			return err
		})
	})

	return got, err
}

func download(ctx context.Context, r Request, recording *traffic.Recording) (*page, error) {
	response, err := do(ctx, r, "", recording)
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
		return nil, fault.New(fault.CardInvalid, "%s is %v", transport.Shown(address), tooLarge)
	}
	if err != nil {
		return nil, transport.Explain(address, err)
	}

	if response.StatusCode/100 != 2 {
		recording.Page(body)
		return nil, transport.Refusal(response, nil)
	}

	recording.Received(string(body))
	return &page{address, body}, nil
}

// Fetch gets an agent's card at its own URL, without looking anywhere else.
func (c *Client) Fetch(ctx context.Context, home, cardURL string) (Found, error) {
	ctx, cancel := context.WithTimeout(ctx, limit.Connect)
	defer cancel()

	address, err := url.Parse(cardURL)
	if err != nil {
		return Found{}, err
	}

	got, err := c.fetch(ctx, Request{Title: "Card", Home: home}, address)
	if err != nil {
		return Found{}, err
	}

	return c.read(ctx, card.Source{Data: got.body, URL: got.url.String(), Home: home})
}

func (c *Client) read(ctx context.Context, source card.Source) (found Found, err error) {
	found.served = source.Data
	source.Data = []byte(c.maskCard(ctx, source.Home, string(source.Data)))
	found.Source = source
	found.Card, err = card.Read(source)
	return found, err
}

// maskCard masks a card that repeats a secret, as one does that builds its address from the request's.
// A custom header that turns out to be part of a host or a path is a name, without which calls would fail.
func (c *Client) maskCard(ctx context.Context, home, text string) string {
	names := slices.DeleteFunc(c.Accounts.For(home).Guesses(), func(guess string) bool {
		name := regexp.QuoteMeta(guess)
		named, _ := regexp.MatchString(`"[^"?\s]*[/.]`+name+`|"`+name+`[.:]`, text) // One that is not UTF-8 is no name.
		return !named
	})

	hide := c.Traffic.Mask(ctx).Without(names...).OnlyDistinctive()
	return hide.Apply(hide.Text(text)) // Text keeps the card's layout, and Apply sees through escapes.
}
