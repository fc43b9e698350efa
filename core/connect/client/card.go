package client

import (
	"bytes"
	"context"
	"net/url"
	"regexp"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/signature"
)

// Found is a card with its source.
type Found struct {
	Card   *card.Card
	Source card.Source
	// unmasked is the card as it was served, before any secret in it was masked. Its signature covers these bytes.
	unmasked []byte
}

// FindCard gets the card that a reference leads to. For a file or pasted text it contacts no one.
func (c *Client) FindCard(ctx context.Context, ref Ref) (Found, error) {
	if err := c.UseRefCredentials(ctx, ref, false); err != nil {
		return Found{}, err
	}

	source, err := c.loadSource(ctx, ref)
	if err != nil {
		return Found{}, err
	}

	source.AccountID = ref.AccountID()
	return c.readCard(ctx, source)
}

func (c *Client) loadSource(ctx context.Context, ref Ref) (card.Source, error) {
	switch {
	case ref.File != "":
		data, err := readCardFile(ref.File)
		return card.Source{Data: data}, err
	case ref.URL != "":
		return c.discover(ctx, ref)
	default:
		return card.Source{Data: []byte(ref.Pasted)}, nil
	}
}

// FetchCard gets an agent's card from the card's own URL, without looking anywhere else.
func (c *Client) FetchCard(ctx context.Context, accountID, cardURL string) (Found, error) {
	ctx, cancel := context.WithTimeout(ctx, limit.ConnectTimeout)
	defer cancel()

	address, err := url.Parse(cardURL)
	if err != nil {
		return Found{}, err
	}

	page, err := c.fetch(ctx, Request{Title: "Card", AccountID: accountID}, address)
	if err != nil {
		return Found{}, err
	}

	source := page.asCard(address)
	source.AccountID = accountID
	return c.readCard(ctx, source)
}

func (c *Client) readCard(ctx context.Context, source card.Source) (Found, error) {
	unmasked := source.Data
	source.Data = []byte(c.maskCard(ctx, source.AccountID, string(unmasked)))

	parsed, err := card.Read(source)
	return Found{Card: parsed, Source: source, unmasked: unmasked}, err
}

// maskCard masks the secrets that a card repeats, as one does that builds its address from the request's.
// A custom header's value that turns out to be part of a host or a path stays, since calls would fail without it.
func (c *Client) maskCard(ctx context.Context, accountID, text string) string {
	var notSecret []string
	for _, value := range c.Accounts.For(accountID).GuessedSecrets() {
		if isInHostOrPath(value, text) {
			notSecret = append(notSecret, value)
		}
	}

	mask := c.Traffic.GivenMask(ctx).Without(notSecret...).OnlyDistinctive()
	return mask.ApplyKnown(text)
}

// isInHostOrPath reports whether a value is part of a host or a path in some string of a JSON text.
func isInHostOrPath(value, text string) bool {
	quoted := regexp.QuoteMeta(value)
	afterSeparator := `"[^"?\s]*[/.]` + quoted
	atStartOfHost := `"` + quoted + `[.:]`

	// A value that is not UTF-8 makes the pattern invalid, and is not part of an address.
	matched, _ := regexp.MatchString(afterSeparator+"|"+atStartOfHost, text)
	return matched
}

// CameFromElsewhere reports whether the card came from outside the address that was given, such as from the root of its origin.
func (f Found) CameFromElsewhere(ref Ref) bool {
	given, err := url.Parse(ref.URL)
	if err != nil {
		return false
	}

	used, err := url.Parse(f.Source.URL)
	if err != nil {
		return false
	}

	basePath := strings.TrimSuffix(card.BaseURL(given).Path, "/")
	return used.Host != given.Host || !strings.HasPrefix(used.Path, basePath)
}

// OwnCardURL returns the card's URL, which identifies its agent, or "" if the card may be another agent's.
func (f Found) OwnCardURL() string {
	if FindMismatch(f.Card) != nil {
		return ""
	}

	return f.Source.URL
}

// WithDiscovery returns the card as if it had been reached in another way.
func (f Found) WithDiscovery(discovery card.Discovery) Found {
	f.Source.Discovery = discovery
	f.Card = new(*f.Card)
	f.Card.Discovery = discovery

	return f
}

// FetchExtendedCard adds the extended card, which the agent gives to those who have signed in. If that fails,
// it returns the public card with the error.
func (c *Client) FetchExtendedCard(ctx context.Context, found Found, target Target) (Found, error) {
	ctx, cancel := context.WithTimeout(ctx, limit.ConnectTimeout)
	defer cancel()

	reply, err := c.callUnmasked(ctx, target, protocol.Call{Operation: protocol.GetExtendedCard})
	if err != nil {
		return found, err
	}

	doc, failure := protocol.ParseResult(c.maskCard(ctx, target.AccountID, reply.frame))
	if failure != nil {
		return found, c.Traffic.Mask(ctx).Error(failure)
	}

	return found.WithExtended([]byte(doc.Indented()))
}

// WithExtended reads the card again with an extended card, or with none if data is nil.
func (f Found) WithExtended(data []byte) (Found, error) {
	source := f.Source
	source.Extended = data

	extended, err := card.Read(source)
	if err != nil {
		return f, fault.New(fault.CardInvalid, "The extended card cannot be read: %v", err)
	}

	f.Card = extended
	f.Source = source
	return f, nil
}

// VerifyCard checks a card's signatures, and adds the verdict. It contacts only the origin that served the card.
func (c *Client) VerifyCard(ctx context.Context, found Found) Found {
	ctx, cancel := context.WithTimeout(ctx, limit.ConnectTimeout)
	defer cancel()

	accountID := found.Source.AccountID
	profile, _ := c.Accounts.For(accountID).Load() // A damaged profile has no keys.

	trusted, err := profile.ReadCardKeys()
	if err != nil {
		found.Source.Signature = signature.Verdict{State: signature.Unverifiable, Note: err.Error() + "."}
		return found
	}

	keys := signature.Keys{CardURL: found.Source.URL, Trusted: trusted, Fetch: c.keyFetcher(ctx, accountID)}
	found.Source.Signature = signature.Verify(found.signedDoc(), keys)
	return found
}

// signedDoc returns what the signatures cover: the public card, with nothing masked.
func (f Found) signedDoc() *jsondoc.Value {
	wasMasked := f.unmasked != nil && !bytes.Equal(f.unmasked, f.Source.Data)

	switch {
	case wasMasked:
		doc, _ := jsondoc.ParseFile(f.unmasked)
		return doc
	case f.Card.Public != nil:
		return f.Card.Public.Doc
	default:
		return f.Card.Doc
	}
}

// keyFetcher returns a function that downloads a key set, and says which URL served it after any redirects.
func (c *Client) keyFetcher(ctx context.Context, accountID string) func(string) ([]byte, string, error) {
	return func(keysURL string) ([]byte, string, error) {
		address, err := url.Parse(keysURL)
		if err != nil {
			return nil, "", err
		}

		page, err := c.fetch(ctx, Request{Title: "Keys", AccountID: accountID}, address)
		if err != nil {
			return nil, "", err
		}

		return page.body, page.url.String(), nil
	}
}
