package client

import (
	"bytes"
	"cmp"
	"context"
	"net/url"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
)

// Found is a card with its source.
type Found struct {
	Card   *card.Card
	Source card.Source
	// served is the card before any secret in it was masked, which is what its signature is of.
	served []byte
}

// Find gets the card that a reference leads to. For a file or pasted text it contacts no one.
func (c *Client) Find(ctx context.Context, ref Ref) (Found, error) {
	source := card.Source{Data: []byte(ref.Pasted)}
	err := c.CarryRef(ctx, ref, false)
	switch {
	case err != nil:
	case ref.File != "":
		source.Data, err = readCardFile(ref.File)
	case ref.URL != "":
		source, err = c.discover(ctx, ref)
	}

	if err != nil {
		return Found{}, err
	}

	source.Home = ref.Home()
	return c.read(ctx, source)
}

// Strayed reports whether the card came from outside the address that was given, as from its origin.
func (f Found) Strayed(ref Ref) bool {
	given, err := url.Parse(ref.URL)
	used, usedErr := url.Parse(f.Source.URL)
	return err == nil && usedErr == nil && (used.Host != given.Host || !strings.HasPrefix(used.Path, strings.TrimSuffix(card.BaseOf(given).Path, "/")))
}

// search is one hunt for a card.
type search struct {
	*Client
	// pass is got once, before any clock starts: every address is on one origin, and a token's command may be slow.
	pass  *auth.Pass
	seen  map[string]bool
	tried []string
	// The best that was found short of a card: JSON with only a name, a broken card, a call to sign in.
	weak    *card.Source
	problem *fault.Fault
	// guarded is set once a card is known to be there: it is broken, or the card URL that was given failed.
	guarded bool
}

func (c *Client) discover(ctx context.Context, ref Ref) (card.Source, error) {
	start, err := ParseURL(ref.URL)
	if err != nil {
		return card.Source{}, err
	}

	s := &search{Client: c, seen: map[string]bool{}}
	s.pass, err = c.Accounts.For(ref.Home()).Pass(ctx, start)
	if err != nil {
		return card.Source{}, err
	}

	ctx, cancel := context.WithTimeout(ctx, limit.Connect)
	defer cancel()

	for candidate := range s.candidates(ctx, start) {
		source, failure := s.try(ctx, candidate)
		if source != nil {
			return *source, nil
		}
		if failure != nil { // The other addresses are on the same host, and would fare no better.
			return card.Source{}, failure.WithDetails(s.tried...)
		}
	}

	switch {
	case s.problem != nil && (s.weak == nil || s.problem.Code != fault.BadReply):
		return card.Source{}, s.problem.WithDetails(s.tried...)
	case s.weak != nil:
		return *s.weak, nil
	}

	return card.Source{}, fault.New(fault.CardNotFound, "No agent card was found at %s", transport.Shown(start)).
		WithHint("Check the address, or give the card's own URL.").WithDetails(s.tried...)
}

// candidates yields the address itself, the card paths under it and at its origin, then links in llms.txt.
func (s *search) candidates(ctx context.Context, start *url.URL) func(yield func(*url.URL) bool) {
	base := card.BaseOf(start)
	origin := &url.URL{Scheme: start.Scheme, Host: start.Host, RawQuery: start.RawQuery}
	under := func(parent *url.URL, path string) *url.URL {
		joined := *parent
		joined.Path = strings.TrimSuffix(parent.Path, "/") + path
		joined.RawPath = strings.TrimSuffix(parent.EscapedPath(), "/") + path
		return &joined
	}

	list := []*url.URL{start}
	for _, parent := range []*url.URL{base, origin} {
		for _, path := range card.Paths {
			list = append(list, under(parent, path))
		}
	}

	return func(yield func(*url.URL) bool) {
		for _, candidate := range list {
			// A card that is there but cannot be had is the answer: one further off would be another agent's.
			if !yield(candidate) || s.guarded && candidate == list[len(card.Paths)] {
				return
			}
		}

		for _, parent := range []*url.URL{base, origin} {
			for _, link := range s.links(ctx, under(parent, "/llms.txt")) {
				if !yield(link) {
					return
				}
			}
		}
	}
}

func (s *search) note(address *url.URL, outcome string) {
	s.tried = append(s.tried, transport.Shown(address)+": "+outcome)
}

func namesCard(address *url.URL) bool {
	return strings.HasSuffix(address.Path, ".json") || card.BaseOf(address).Path != address.Path
}

// try returns the card at an address, or the fault that ends the search, or neither.
func (s *search) try(ctx context.Context, address *url.URL) (*card.Source, *fault.Fault) {
	response, failure := s.get(ctx, address)
	if response == nil {
		return nil, failure
	}

	source := &card.Source{Data: response.body, URL: response.url.String()}
	doc, err := jsondoc.ParseFile(response.body)
	switch likeness := card.Resemblance(doc); {
	case likeness == card.SurelyCard, likeness == card.MaybeCard && namesCard(address):
		return source, nil
	case likeness == card.MaybeCard && s.weak == nil && (doc.Get("capabilities") != nil || doc.Get("description") != nil && doc.Get("url") != nil):
		s.weak = source
		s.note(address, "JSON that may be a card")
	case transport.IsHTML(response.body):
		s.note(address, "an HTML page, not a card")
	case err == nil:
		s.note(address, "JSON, but not a card")
	case bytes.HasPrefix(bytes.TrimLeft(response.body, "\ufeff \t\r\n"), []byte("{")):
		s.note(address, "invalid JSON at "+err.Error())
		s.guarded = true
		if s.problem == nil || s.problem.Code != fault.CardInvalid {
			s.problem = fault.New(fault.CardInvalid, "The card at %s is not valid JSON: %v", transport.Shown(address), err).
				WithHint("Correct the JSON at that place, then try again.")
		}
	default:
		s.note(address, "not JSON")
	}

	return nil, nil
}

type page struct {
	url  *url.URL
	body []byte
}

// endpointPatience is how long an address that is not a card's may keep the search waiting.
const endpointPatience = 5 * time.Second

// get notes why there is no page, if there is none. It returns a fault only if the search should end.
func (s *search) get(ctx context.Context, address *url.URL) (*page, *fault.Fault) {
	if s.seen[address.String()] {
		return nil, nil
	}

	s.seen[address.String()] = true
	attempt := ctx
	if !namesCard(address) {
		var cancel context.CancelFunc
		attempt, cancel = context.WithTimeout(ctx, endpointPatience)
		defer cancel()
	}

	got, err := s.fetch(attempt, Request{Title: "Card", pass: s.pass}, address)
	if err == nil {
		return got, nil
	}

	failure := fault.From(err)
	s.note(address, strings.TrimPrefix(failure.Message, transport.Shown(address)+" answered "))
	switch {
	case ctx.Err() != nil, failure.Code == fault.Usage, failure.Code == fault.Unreachable && attempt.Err() == nil:
		return nil, failure
	case failure.Code == fault.CardInvalid && namesCard(address):
		return nil, failure
	case failure.Code == fault.Interrupted && transport.MayWantCertificate(failure):
		s.problem = cmp.Or(s.problem, fault.New(fault.SignInNeeded, "%s", failure.Message).WithHint(failure.Hint))
	case failure.NeedsSignIn(), failure.WireCode >= 500 && namesCard(address):
		// Gateways guard everything under an endpoint, so only the card that the user named is sure to be there.
		s.problem, s.guarded = cmp.Or(s.problem, failure), s.guarded || len(s.seen) == 1 && namesCard(address)
	}

	return nil, nil
}
