package client

import (
	"bytes"
	"cmp"
	"context"
	"net/url"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/signature"
)

// Extend adds the extended card, which the agent gives to those who have signed in. If that fails,
// the public card comes back with the error.
func (c *Client) Extend(ctx context.Context, found Found, target Target) (Found, error) {
	ctx, cancel := context.WithTimeout(ctx, limit.Connect)
	defer cancel()

	reply, err := c.askUnmasked(ctx, target, protocol.Call{Operation: protocol.GetExtendedCard})
	if err != nil {
		return found, err
	}

	doc, why := protocol.Result(c.maskCard(ctx, target.Home, reply))
	if why != nil {
		return found, c.Traffic.Mask(ctx).Error(why)
	}

	return found.WithExtended([]byte(doc.Indented()))
}

// WithExtended reads the card again with an extended one, or with none.
func (f Found) WithExtended(data []byte) (Found, error) {
	extended := f
	extended.Source.Extended = data
	var err error
	extended.Card, err = card.Read(extended.Source)
	if err != nil {
		return f, fault.New(fault.CardInvalid, "The extended card cannot be read: %v", err)
	}
	return extended, nil
}

// Verify judges a card's signatures. It calls no one but the origin that served the card.
func (c *Client) Verify(ctx context.Context, found Found) Found {
	ctx, cancel := context.WithTimeout(ctx, limit.Connect)
	defer cancel()

	keys := signature.Keys{CardURL: found.Source.URL, Fetch: c.fetchKeys(ctx, found.Source.Home)}
	profile, _ := c.Accounts.For(found.Source.Home).Load() // One that is damaged has no keys.
	var err error
	keys.Trusted, err = profile.ReadCardKeys()
	if err != nil {
		found.Source.Signature = signature.Verdict{State: signature.Unverifiable, Note: err.Error() + "."}
		return found
	}

	doc := cmp.Or(found.Card.Public, found.Card).Doc
	if found.served != nil && !bytes.Equal(found.served, found.Source.Data) {
		doc, _ = jsondoc.ParseFile(found.served)
	}

	found.Source.Signature = signature.Verify(doc, keys)
	return found
}

// fetchKeys gets a key set, with where it came from in the end.
func (c *Client) fetchKeys(ctx context.Context, home string) func(string) ([]byte, string, error) {
	return func(text string) ([]byte, string, error) {
		address, err := url.Parse(text)
		if err != nil {
			return nil, "", err
		}

		got, err := c.fetch(ctx, Request{Title: "Keys", Home: home}, address)
		if err != nil {
			return nil, "", err
		}
		return got.body, got.url.String(), nil
	}
}
