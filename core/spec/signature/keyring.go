package signature

import (
	"cmp"
	"fmt"
	"net/url"

	"github.com/go-jose/go-jose/v4"

	"a2adesk/core/base/origin"
)

const (
	wellKnownKeysPath = "/.well-known/jwks.json"
	// maxCandidates bounds the work that one published key set can cause.
	maxCandidates = 10
)

// keySet is a set of keys that can be trusted, or the reason why there is none.
type keySet struct {
	keys []jose.JSONWebKey
	// publisher is the origin that served the keys. It is empty for the user's own keys.
	publisher string
	// title names the set in a message.
	title string
	// caveat qualifies a verdict that relies on these keys.
	caveat string
	// problem says why there are no keys.
	problem string
}

func noKeys(format string, args ...any) keySet {
	return keySet{problem: fmt.Sprintf(format, args...)}
}

func (s keySet) isFromUser() bool { return s.publisher == "" }

// candidates returns the keys to try on a signature.
func (s keySet) candidates(sig *jws) []jose.JSONWebKey {
	var keys []jose.JSONWebKey
	for _, key := range s.keys {
		if !sig.matchesKeyType(key) {
			continue
		}

		// The user may have given a key another id, so all of the user's keys are tried.
		if s.isFromUser() || (sig.matchesKeyID(key) && len(keys) < maxCandidates) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (s keySet) describeSigner(key jose.JSONWebKey, sig *jws) string {
	if s.isFromUser() {
		return "your " + keyName(key.KeyID)
	}

	id := cmp.Or(key.KeyID, sig.keyID)
	return keyName(id) + " published by " + s.publisher
}

// keyring finds keys only where a forged card cannot supply them: with the user, or on the card's own origin.
type keyring struct {
	Keys
	// card is the card's URL. It is nil unless the card came over HTTP.
	card *url.URL
	// fetched caches key sets by URL.
	fetched map[string]keySet
}

func newKeyring(keys Keys) *keyring {
	ring := &keyring{Keys: keys, fetched: map[string]keySet{}}
	if cardURL, err := url.Parse(keys.CardURL); err == nil && isHTTP(cardURL) {
		ring.card = cardURL
	}
	return ring
}

func (r *keyring) hasUserKeys() bool { return len(r.Trusted) > 0 }

// missingKeyNote ends a note about a signature for which no trusted key was found.
func (r *keyring) missingKeyNote() string {
	if r.card == nil {
		return "Give the signer's public key to check it."
	}
	return "No key that " + displayOrigin(r.card) + " publishes confirms it."
}

func (r *keyring) keysFor(sig *jws) keySet {
	if !r.hasUserKeys() {
		return r.publishedKeys(sig)
	}

	keys, err := readKeys(r.Trusted)
	if err != nil {
		return noKeys("Your key cannot be used: %s.", errorText(err))
	}
	return keySet{keys: keys, title: "your keys"}
}

// publishedKeys returns the keys at the signature's key URL, which must be on the card's origin.
func (r *keyring) publishedKeys(sig *jws) keySet {
	address, err := url.Parse(cmp.Or(sig.keysURL, wellKnownKeysPath))
	switch {
	case err != nil:
		return noKeys("The address that the signature gives for its key is not a URL.")
	case r.card == nil && address.Host != "":
		const format = "The card points to a key on %s, which proves nothing, " +
			"since the card did not come from there. %s"
		return noKeys(format, displayOrigin(address), r.missingKeyNote())
	case r.card == nil:
		return noKeys("The card did not come from a server that could publish its key. %s", r.missingKeyNote())
	}

	address = r.card.ResolveReference(address)
	if !isHTTP(address) || origin.Of(address) != origin.Of(r.card) {
		const format = "The card points to a key on %s, not on %s. " +
			"That proves nothing: anyone can sign a card and point to a key of their own."
		return noKeys(format, displayOrigin(address), displayOrigin(r.card))
	}

	// Only the card's own spelling of the host is known to lead to the agent.
	address.Host = r.card.Host
	address.User = nil
	address.Fragment = ""

	set, isCached := r.fetched[address.String()]
	if !isCached {
		set = r.fetchKeys(address)
		r.fetched[address.String()] = set
	}
	return set
}

func (r *keyring) fetchKeys(address *url.URL) keySet {
	publisher := displayOrigin(r.card)
	shown := displayURL(address)
	if r.Fetch == nil {
		return noKeys("The keys at %s were not fetched.", shown)
	}

	data, finalURL, err := r.Fetch(address.String())
	if err != nil {
		return noKeys("The keys at %s could not be fetched: %s.", shown, errorText(err))
	}

	final, err := address.Parse(finalURL)
	if err != nil {
		return noKeys("The keys at %s came from an address that is not a URL.", shown)
	}
	if origin.Of(final) != origin.Of(r.card) {
		const format = "The request for the key ended on %s, not on %s. A key from another origin proves nothing."
		return noKeys(format, displayOrigin(final), publisher)
	}

	keys, err := readKeys(data)
	if err != nil {
		return noKeys("The key set at %s cannot be used: %s.", shown, errorText(err))
	}

	set := keySet{keys: keys, publisher: publisher, title: "the keys at " + shown}
	if r.card.Scheme == "http" && !origin.IsLoopback(r.card.Hostname()) {
		set.caveat = "The key came over plain http, so anyone on the network could have replaced both it and the card."
	}
	return set
}
