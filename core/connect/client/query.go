package client

import (
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/spec/card"
)

// cardSelectors are the parameters that choose among cards, and mean nothing to an endpoint.
var cardSelectors = []string{"a2a-version", assistantParameter}

// withGivenQuery adds the query that the user gave to an endpoint on the same host, where it may choose the
// agent's deployment. The user's values replace the card's, unless the user gave the card's own URL.
func withGivenQuery(c *card.Card, endpoint *url.URL) *url.URL {
	given := givenURL(c)
	if given == nil || given.RawQuery == "" || !isSameHost(given, endpoint) {
		return endpoint
	}

	typed := withoutParameters(given.RawQuery, func(name string) bool {
		isSelector := slices.Contains(cardSelectors, strings.ToLower(name))
		return isSelector || (endpoint.Query().Has(name) && isCardsOwnURL(c, given))
	})
	typedValues, _ := url.ParseQuery(typed) // What can be read is enough.

	merged := *endpoint
	merged.RawQuery = strings.Trim(withoutParameters(endpoint.RawQuery, typedValues.Has)+"&"+typed, "&")
	return &merged
}

// withoutParameters leaves the rest of a query as it was written.
func withoutParameters(query string, shouldDrop func(name string) bool) string {
	pairs := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		escaped, _, _ := strings.Cut(pair, "=")
		name, _ := url.QueryUnescape(escaped)

		return shouldDrop(name)
	})

	return strings.Join(pairs, "&")
}
