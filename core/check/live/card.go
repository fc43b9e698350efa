package live

import (
	"context"
	"regexp"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/signature"
)

var cardProbes = []probe{
	{Rule: finding.Rule{
		ID: "live-card", Severity: finding.Error, Section: "§8.1, §14.3", Legacy: "§5.1",
		Demand: "The card's address returns an agent card.", Fix: "Serve the card as a JSON object at /.well-known/agent-card.json.",
	}, try: tryCard},
	{Rule: finding.Rule{
		ID: "live-card-max-age", Severity: finding.Warning, Section: "§8.6.1",
		Demand: "The card is served with a Cache-Control max-age.", Fix: "Add a header such as Cache-Control: max-age=300.",
	}, try: tryMaxAge},
	{Rule: finding.Rule{
		ID: "live-card-etag", Severity: finding.Warning, Section: "§8.6.1",
		Demand: "The card is served with an ETag.", Fix: "Add an ETag made from the card's version, or from a hash of it.",
	}, try: tryETag},
	{Rule: finding.Rule{
		ID: "live-card-signature", Severity: finding.Error, Section: "§8.4.1",
		Demand: "A signature verifies over the card's canonical form.",
		Fix:    "Sign the RFC 8785 form of the card as it is served, without its signatures and default values.",
	}, try: trySignature},
}

// cardSession judges a card by the newest version that it claims. A site's card is not A2A's.
func (c *check) cardSession() *session {
	s := &session{check: c, heading: c.Topic + "/card/"}
	s.served = shared(s, "fetch", asker.fetchCard)
	claimed := card.Interface{Binding: card.JSONRPC, Version: string(protocol.V03)}
	offered := c.found.Card.Interfaces
	if slices.ContainsFunc(offered, func(i card.Interface) bool { return i.Dialect() == protocol.V10 }) {
		claimed.Version = string(protocol.V10)
	}
	if len(offered) == 0 || offered[0].Binding != card.Site {
		s.plan = planFor(claimed, cardProbes)
	}

	return s
}

// fetchCard gets the card again, for its headers.
func (k asker) fetchCard() *answer {
	if k.found.Source.URL == "" {
		return unasked("The card was not fetched from an address.")
	}

	ctx, cancel := context.WithTimeout(k.ctx, k.replyPatience())
	defer cancel()

	ctx, latest := k.tapped(ctx)
	again, err := k.client.Fetch(ctx, k.found.Source.Home, k.found.Source.URL)
	a := &answer{session: k.session, topic: k.topic, exchange: latest(), err: err}
	if why := fault.From(err); why != nil && (why.NeedsSignIn() || why.Transient() || ctx.Err() != nil) {
		a.obstacle = sentence(why.Message)
	} else if len(again.Source.Data) > 0 {
		a.frames = []frame{{text: k.client.Traffic.Mask(ctx).Apply(string(again.Source.Data))}}
		if again.Card != nil {
			a.frames[0].doc = again.Card.Doc
		}
	}

	return a
}

func tryCard(t *trial) {
	switch a := t.served(); {
	case !t.heard(a):
	case a.err != nil:
		t.flag(a, "The card cannot be had: %s", a.err)
	case card.Resemblance(a.last().Value) != card.SurelyCard:
		t.flag(a, "The card's address returns JSON that is not an agent card")
	}
}

var maxAge = regexp.MustCompile(`(?im)^Cache-Control:(.*[ ,])?max-age="?\d`)

func tryMaxAge(t *trial) {
	if a := t.served(); t.hasCard(a) && !maxAge.MatchString(a.head().evidence) {
		t.flagAt(a.head(), "The card is served without a Cache-Control max-age")
	}
}

func tryETag(t *trial) {
	if a := t.served(); t.hasCard(a) && a.header("ETag") == "" {
		t.flagAt(a.head(), "The card is served without an ETag")
	}
}

func (t *trial) hasCard(a *answer) bool {
	if t.heard(a) && a.err != nil {
		t.skip("The card could not be fetched again.")
	}
	return t.result.Skipped == ""
}

func trySignature(t *trial) {
	verdict := t.found.Source.Signature
	if verdict.State == "" {
		ctx, _ := t.tapped(t.ctx)
		verdict = t.client.Verify(ctx, t.found).Source.Signature
	}

	switch verdict.State {
	case signature.Verified:
	case signature.Unsigned:
		t.skip("The card is not signed.")
	case signature.Invalid:
		signed := t.card()
		if signed.Public != nil {
			signed = signed.Public
		}
		t.flagAt(place{pointer: "/signatures", evidence: signed.Doc.Get("signatures").Text()}, "%s", verdict.Note)
	default:
		t.skip("%s", verdict.Note)
	}
}
