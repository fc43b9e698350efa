package client

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
)

// endpointTimeout is how long discovery waits for an address that does not look like a card's.
const endpointTimeout = 5 * time.Second

// discovery is one search for a card.
type discovery struct {
	client *Client
	// start is the address that the user gave.
	start *url.URL
	// signer is made once, before any timeout starts: all addresses share an origin, and a token's command may be slow.
	signer *auth.Signer
	seen   map[string]bool
	// attempts has a line for each address that gave no card.
	attempts []string

	// otherCard is the first card from outside the address that has no endpoint under it. The search goes on.
	otherCard *card.Source
	// fallback is JSON that has a name and may be a card. It is used if nothing better is found.
	fallback *card.Source
	// problem is the most useful failure so far, such as a broken card or a demand to sign in.
	problem *fault.Fault
	// cardExists is set once a card is known to be there: it is broken, or the card URL that was given failed.
	cardExists bool
}

func (c *Client) discover(ctx context.Context, ref Ref) (card.Source, error) {
	start, err := ParseURL(ref.URL)
	if err != nil {
		return card.Source{}, err
	}

	signer, err := c.Accounts.For(ref.AccountID()).SignerFor(ctx, start)
	if err != nil {
		return card.Source{}, err
	}

	ctx, cancel := context.WithTimeout(ctx, limit.ConnectTimeout)
	defer cancel()

	d := &discovery{client: c, start: start, signer: signer, seen: map[string]bool{}}
	for candidate := range d.candidates(ctx) {
		source, failure := d.try(ctx, candidate)
		if source != nil {
			return *source, nil
		}
		if failure != nil { // The other addresses are on the same host, and would fail too.
			return card.Source{}, failure.WithDetails(d.attempts...)
		}
	}

	if d.otherCard != nil {
		return *d.otherCard, nil
	}
	if d.fallback != nil && (d.problem == nil || d.problem.Code == fault.BadReply) {
		return *d.fallback, nil
	}
	if d.problem != nil {
		return card.Source{}, d.problem.WithDetails(d.attempts...)
	}

	return card.Source{}, fault.New(fault.CardNotFound, "No agent card was found at %s", transport.MaskedURL(start)).
		WithHint("Check the address, or give the card's own URL.").
		WithDetails(d.attempts...)
}

// candidates yields the address itself, the card paths under it, those of the platforms, those at its origin, and
// then the links in llms.txt.
func (d *discovery) candidates(ctx context.Context) iter.Seq[*url.URL] {
	base := card.BaseURL(d.start)
	root := withPath(d.start, "")

	return func(yield func(*url.URL) bool) {
		for _, address := range slices.Concat([]*url.URL{d.start}, wellKnownURLs(base), platformCardURLs(base)) {
			if !yield(address) {
				return
			}
		}

		// If the agent's card is there but cannot be read, a card further away would be another agent's.
		if d.cardExists {
			return
		}

		for _, address := range slices.Concat(wellKnownURLs(root), langGraphCardURLs(base)) {
			if !yield(address) {
				return
			}
		}

		for _, parent := range []*url.URL{base, root} {
			for _, link := range d.cardLinks(ctx, appendPath(parent, "/llms.txt")) {
				if !yield(link) {
					return
				}
			}
		}
	}
}

func wellKnownURLs(parent *url.URL) []*url.URL {
	var addresses []*url.URL
	for _, path := range card.WellKnownPaths {
		addresses = append(addresses, appendPath(parent, path))
	}

	return addresses
}

func appendPath(parent *url.URL, path string) *url.URL {
	return withPath(parent, strings.TrimSuffix(parent.EscapedPath(), "/")+path)
}

func looksLikeCardURL(address *url.URL) bool {
	hasCardSuffix := strings.HasSuffix(address.Path, ".json") || strings.HasSuffix(address.Path, card.RESTCardPath)
	return hasCardSuffix || card.BaseURL(address).Path != address.Path
}

func (d *discovery) logAttempt(address *url.URL, outcome string) {
	d.attempts = append(d.attempts, transport.MaskedURL(address)+": "+outcome)
}

// try returns the card at an address, or the fault that ends the search, or neither.
func (d *discovery) try(ctx context.Context, address *url.URL) (*card.Source, *fault.Fault) {
	page, failure := d.get(ctx, address)
	if page == nil {
		return nil, failure
	}

	source := new(page.asCard(address))
	source.Discovery.GivenURL = d.start.String()

	doc, err := jsondoc.ParseFile(page.body)
	resemblance := card.Detect(doc)
	mayBeCard := resemblance == card.MaybeCard

	switch {
	case resemblance == card.DefinitelyCard || (mayBeCard && looksLikeCardURL(address)):
		if !d.isOfOtherAgent(address, *source) {
			return source, nil
		}
		d.otherCard = cmp.Or(d.otherCard, source)
		d.logAttempt(address, "the card of an agent at another address")
	case mayBeCard && d.fallback == nil && hasCardMembers(doc):
		d.fallback = source
		d.logAttempt(address, "JSON that may be a card")
	case transport.IsHTML(page.body):
		d.logAttempt(address, "an HTML page, not a card")
	case err == nil:
		d.logAttempt(address, "JSON, but not a card")
	case startsLikeObject(page.body):
		d.logAttempt(address, "invalid JSON at "+err.Error())
		d.noteBrokenCard(address, err)
	default:
		d.logAttempt(address, "not JSON")
	}

	return nil, nil
}

// isOfOtherAgent reports whether a card from outside the given address also has its endpoints elsewhere.
func (d *discovery) isOfOtherAgent(address *url.URL, source card.Source) bool {
	if card.IsUnder(agentPath(address), agentPath(card.BaseURL(d.start))) {
		return false
	}

	parsed, err := card.Read(source)
	return err == nil && FindMismatch(parsed) != nil
}

func hasCardMembers(doc *jsondoc.Value) bool {
	if doc.Get("capabilities") != nil {
		return true
	}

	return doc.Get("description") != nil && doc.Get("url") != nil
}

func startsLikeObject(body []byte) bool {
	body = bytes.TrimLeft(body, "\ufeff \t\r\n")
	return bytes.HasPrefix(body, []byte("{"))
}

// noteBrokenCard makes the first card with invalid JSON the problem to report, over any other kind.
func (d *discovery) noteBrokenCard(address *url.URL, err error) {
	d.cardExists = true
	if d.problem != nil && d.problem.Code == fault.CardInvalid {
		return
	}

	d.problem = fault.New(fault.CardInvalid, "The card at %s is not valid JSON: %v", transport.MaskedURL(address), err).
		WithHint("Correct the JSON at that place, then try again.")
}

func (d *discovery) noteProblem(problem *fault.Fault) {
	if d.problem == nil {
		d.problem = problem
	}
}

// get fetches an address once, and logs why if there is no page. It returns a fault only if the search should end.
func (d *discovery) get(ctx context.Context, address *url.URL) (*page, *fault.Fault) {
	if d.seen[address.String()] {
		return nil, nil
	}

	isGivenAddress := len(d.seen) == 0
	d.seen[address.String()] = true

	isCardURL := looksLikeCardURL(address)
	attemptCtx := ctx
	if !isCardURL {
		var cancel context.CancelFunc
		attemptCtx, cancel = context.WithTimeout(ctx, endpointTimeout)
		defer cancel()
	}

	page, err := d.client.fetch(attemptCtx, Request{Title: "Card", signer: d.signer}, address)
	if err == nil {
		return page, nil
	}

	failure := fault.From(err)
	d.logAttempt(address, strings.TrimPrefix(failure.Message, transport.MaskedURL(address)+" answered "))

	isHostUnreachable := failure.Code == fault.Unreachable && attemptCtx.Err() == nil
	isServerError := failure.WireCode >= http.StatusInternalServerError

	switch {
	case ctx.Err() != nil, failure.Code == fault.Usage, isHostUnreachable:
		return nil, failure
	case failure.Code == fault.CardInvalid && isCardURL:
		return nil, failure
	case failure.Code == fault.Interrupted && transport.MayWantCertificate(failure):
		d.noteProblem(fault.New(fault.SignInNeeded, "%s", failure.Message).WithHint(failure.Hint))
	case failure.NeedsSignIn(), isServerError && isCardURL:
		d.noteProblem(failure)

		// A gateway guards every path under an endpoint, so only a card that the user named is sure to exist.
		if isGivenAddress && isCardURL {
			d.cardExists = true
		}
	}

	return nil, nil
}
