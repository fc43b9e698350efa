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
	{
		Rule: finding.Rule{
			ID:       "live-card",
			Severity: finding.Error,
			Section:  "§8.1, §14.3",
			Legacy:   "§5.1",
			Demand:   "The card's address returns an agent card.",
			Fix:      "Serve the card as a JSON object at /.well-known/agent-card.json.",
		},
		try: tryCard,
	},
	{
		Rule: finding.Rule{
			ID:       "live-card-max-age",
			Severity: finding.Warning,
			Section:  "§8.6.1",
			Demand:   "The card is served with a Cache-Control max-age.",
			Fix:      "Add a header such as Cache-Control: max-age=300.",
		},
		try: tryMaxAge,
	},
	{
		Rule: finding.Rule{
			ID:       "live-card-etag",
			Severity: finding.Warning,
			Section:  "§8.6.1",
			Demand:   "The card is served with an ETag.",
			Fix:      "Add an ETag made from the card's version, or from a hash of it.",
		},
		try: tryETag,
	},
	{
		Rule: finding.Rule{
			ID:       "live-card-signature",
			Severity: finding.Error,
			Section:  "§8.4.1",
			Demand:   "A signature verifies over the card's canonical form.",
			Fix:      "Sign the RFC 8785 form of the card as it is served, without its signatures and default values.",
		},
		try: trySignature,
	},
}

// newCardSession judges a card by the newest version that it declares. A site's card is not an A2A card,
// and gets no probes.
func newCardSession(c *check) *session {
	s := &session{check: c, topicPrefix: c.Topic + "/card/"}
	s.cardResponse = runOnce(s, "fetch", fetchCard)

	interfaces := c.found.Card.Interfaces
	if len(interfaces) > 0 && interfaces[0].Binding == card.Site {
		return s
	}

	version := protocol.V03
	if slices.ContainsFunc(interfaces, func(i card.Interface) bool { return i.Dialect() == protocol.V10 }) {
		version = protocol.V10
	}
	s.probes = probesFor(card.Interface{Binding: card.JSONRPC, Version: string(version)}, cardProbes)

	return s
}

// fetchCard gets the card again, for its headers.
func fetchCard(c caller) *response {
	source := c.found.Source
	if source.URL == "" {
		return notSent("The card was not fetched from an address.")
	}

	ctx, cancel := context.WithTimeout(c.ctx, c.replyTimeout())
	defer cancel()

	ctx, latestExchange := c.withCapture(ctx)
	fetched, err := c.client.FetchCard(ctx, source.AccountID, source.URL)
	resp := &response{session: c.session, topic: c.topic, exchange: latestExchange(), err: err}

	failure := fault.From(err)
	if failure != nil && (failure.NeedsSignIn() || failure.Transient() || ctx.Err() != nil) {
		resp.skipReason = asSentence(failure.Message)
		return resp
	}

	if len(fetched.Source.Data) > 0 {
		body := frame{text: string(fetched.Source.Data)}
		if fetched.Card != nil {
			body.doc = fetched.Card.Doc
		}
		resp.frames = []frame{body}
	}

	return resp
}

func tryCard(t *trial) {
	resp := t.cardResponse()
	if !t.requireResponse(resp) {
		return
	}

	if resp.err != nil {
		t.report(resp, "The card cannot be had: %s", resp.err)
	} else if card.Detect(resp.lastNode().Value) != card.DefinitelyCard {
		t.report(resp, "The card's address returns JSON that is not an agent card")
	}
}

var maxAgeHeader = regexp.MustCompile(`(?im)^Cache-Control:(.*[ ,])?max-age="?\d`)

func tryMaxAge(t *trial) {
	resp := t.cardResponse()
	if !requireCard(t, resp) {
		return
	}

	if headers := resp.headerNode(); !maxAgeHeader.MatchString(headers.evidence) {
		t.reportAt(headers, "The card is served without a Cache-Control max-age")
	}
}

func tryETag(t *trial) {
	resp := t.cardResponse()
	if requireCard(t, resp) && resp.header("ETag") == "" {
		t.reportAt(resp.headerNode(), "The card is served without an ETag")
	}
}

// requireCard reports whether the card was fetched, and skips the trial if not.
func requireCard(t *trial, resp *response) bool {
	if !t.requireResponse(resp) {
		return false
	}

	if resp.err != nil {
		t.skip("The card could not be fetched again.")
		return false
	}

	return true
}

func trySignature(t *trial) {
	verdict := t.found.Source.Signature
	if verdict.State == "" {
		ctx, _ := t.withCapture(t.ctx)
		verdict = t.client.VerifyCard(ctx, t.found).Source.Signature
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

		signatures := node{pointer: "/signatures", evidence: signed.Doc.Get("signatures").Text()}
		t.reportAt(signatures, "%s", verdict.Note)
	default:
		t.skip("%s", verdict.Note)
	}
}
