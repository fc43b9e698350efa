package auth

import (
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/origin"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/card"
)

// AccountIDOf returns the id of the account for an address that the user gave: the agent's, or its card's.
func AccountIDOf(address *url.URL) string {
	path := card.BaseURL(address).EscapedPath()
	return origin.Of(address) + strings.TrimSuffix(path, "/")
}

// IsSecure reports whether nothing on the way to an address can read what is sent there.
func IsSecure(address *url.URL) bool {
	return address.Scheme == "https" || address.Scheme == "wss" || origin.IsLoopback(address.Hostname())
}

// ExtractCredentials takes the credentials out of an address, so that it can be stored and shown.
func ExtractCredentials(address *url.URL) (plain *url.URL, found []Credential) {
	plain = new(*address)
	plain.User = nil

	if address.User != nil {
		password, _ := address.User.Password()
		basic := Credential{Slot: card.BasicSlot, User: address.User.Username(), Origin: origin.Of(address)}
		found = append(found, basic.WithSecret(password))
	}

	plain.RawQuery = removeParameters(address.RawQuery, func(name, value string) bool {
		if !secret.IsCredential(name) {
			return false
		}

		if value != "" && value != secret.Masked {
			slot := card.Slot{In: card.InQuery, Name: name}
			key := Credential{Slot: slot, Extra: true, Origin: origin.Of(address)}
			found = append(found, key.WithSecret(value))
		}

		return true
	})

	return plain, found
}

// removeParameters removes some parameters from a query, and leaves the rest as they were written.
// A + in a value is not decoded as a space, since a key is likelier to have a + than a space.
func removeParameters(query string, shouldRemove func(name, value string) bool) string {
	var rest []string
	for pair := range strings.SplitSeq(query, "&") {
		if pair == "" {
			continue
		}

		name, value, _ := strings.Cut(pair, "=")
		name, _ = url.QueryUnescape(name)
		if unescaped, err := url.PathUnescape(value); err == nil {
			value = unescaped
		}

		if !shouldRemove(name, value) {
			rest = append(rest, pair)
		}
	}

	return strings.Join(rest, "&")
}

// Strip returns an address without the credentials, which a redirect may have copied with the query.
func (s *Signer) Strip(address *url.URL) *url.URL {
	var names []string
	for _, c := range s.profile.Credentials {
		if c.Slot.In == card.InQuery {
			names = append(names, c.Slot.Name)
		}
	}

	plain := *address
	if len(names) > 0 {
		plain.RawQuery = removeParameters(plain.RawQuery, func(name, value string) bool {
			return slices.Contains(names, name) || s.containsQueryKey(value)
		})
	}

	return &plain
}

// containsQueryKey reports whether a parameter's value is one of the query keys, or has one inside it,
// as the address that a login page returns to may.
func (s *Signer) containsQueryKey(parameter string) bool {
	for i, key := range s.values {
		if s.profile.Credentials[i].Slot.In != card.InQuery {
			continue
		}
		if key == parameter {
			return true
		}
		if len(key) < secret.MinDistinctiveLength {
			continue
		}

		mask := secret.Mask(nil).With(key)
		if mask.Text(parameter) != parameter {
			return true
		}
	}

	return false
}
