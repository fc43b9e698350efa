package signature

import (
	"cmp"
	"fmt"
	"net/url"

	"github.com/go-jose/go-jose/v4"

	"a2adesk/core/base/origin"
)

const (
	wellKnownKeys = "/.well-known/jwks.json"
	// maxCandidates bounds the work that one published key set can cause.
	maxCandidates = 10
)

// source is a set of keys that may be believed, or the reason why there is none.
type source struct {
	keys []jose.JSONWebKey
	// publisher is the origin that served the keys. It is empty for the user's own.
	publisher string
	title     string
	caveat    string
	problem   string
}

func noSource(format string, args ...any) source {
	return source{problem: fmt.Sprintf(format, args...)}
}

// candidates tries all of the user's keys, since the user may have named one differently.
func (s source) candidates(sig *jws) (keys []jose.JSONWebKey) {
	for _, key := range s.keys {
		if sig.suits(key) && (s.publisher == "" || sig.mayName(key) && len(keys) < maxCandidates) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (s source) signer(key jose.JSONWebKey, sig *jws) string {
	if s.publisher == "" {
		return "your " + keyName(key.KeyID)
	}
	return keyName(cmp.Or(key.KeyID, sig.keyID)) + " published by " + s.publisher
}

// keyring finds keys where the card cannot have put them itself: with the user, or on the card's own origin.
type keyring struct {
	Keys
	card    *url.URL // Nil unless the card came over HTTP.
	fetched map[string]source
}

func newKeyring(keys Keys) *keyring {
	ring := &keyring{Keys: keys, fetched: map[string]source{}}
	if served, err := url.Parse(keys.CardURL); err == nil && isWeb(served) {
		ring.card = served
	}
	return ring
}

func (r *keyring) isPinned() bool { return len(r.Trusted) > 0 }

func (r *keyring) disclaimer() string {
	if r.card == nil {
		return "Give the signer's public key to check it."
	}
	return "No key that " + originOf(r.card) + " publishes confirms it."
}

func (r *keyring) sourceFor(sig *jws) source {
	if r.isPinned() {
		keys, err := readKeys(r.Trusted)
		if err != nil {
			return noSource("Your key cannot be used: %s.", reason(err))
		}
		return source{keys: keys, title: "your keys"}
	}

	address, err := url.Parse(cmp.Or(sig.keysURL, wellKnownKeys))
	switch {
	case err != nil:
		return noSource("The address that the signature gives for its key is not a URL.")
	case r.card == nil && address.Host != "":
		return noSource("The card points to a key on %s, which proves nothing, since the card did not come from there. %s", originOf(address), r.disclaimer())
	case r.card == nil:
		return noSource("The card did not come from a server that could publish its key. %s", r.disclaimer())
	}

	address = r.card.ResolveReference(address)
	if !isWeb(address) || origin.Of(address) != origin.Of(r.card) {
		return noSource("The card points to a key on %s, not on %s. That proves nothing: anyone can sign a card and point to a key of their own.", originOf(address), originOf(r.card))
	}

	// The card's own spelling of the host is the one that is known to lead to the agent.
	address.Host = r.card.Host
	address.User = nil
	address.Fragment = ""
	if _, known := r.fetched[address.String()]; !known {
		r.fetched[address.String()] = r.fetch(address)
	}

	return r.fetched[address.String()]
}

func (r *keyring) fetch(address *url.URL) source {
	publisher := originOf(r.card)
	shown := describe(address)
	if r.Fetch == nil {
		return noSource("The keys at %s were not fetched.", shown)
	}

	data, finalURL, err := r.Fetch(address.String())
	if err != nil {
		return noSource("The keys at %s could not be fetched: %s.", shown, reason(err))
	}

	final, err := address.Parse(finalURL)
	if err != nil {
		return noSource("The keys at %s came from an address that is not a URL.", shown)
	}
	if origin.Of(final) != origin.Of(r.card) {
		return noSource("The request for the key ended on %s, not on %s. A key from another origin proves nothing.", originOf(final), publisher)
	}

	keys, err := readKeys(data)
	if err != nil {
		return noSource("The key set at %s cannot be used: %s.", shown, reason(err))
	}

	found := source{keys: keys, publisher: publisher, title: "the keys at " + shown}
	if r.card.Scheme == "http" && !origin.IsLoopback(r.card.Hostname()) {
		found.caveat = "The key came over plain http, so anyone on the network could have replaced both it and the card."
	}

	return found
}
