package live

import (
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// probe is a rule with the way to try it.
type probe struct {
	finding.Rule
	// on is nil for all of A2A's bindings. legacyOn is set if 0.3 has the rule on other ones.
	on, legacyOn bindings
	// legacySeverity is set if 0.3 demands less.
	legacySeverity finding.Severity
	stage          stage
	// sends is set if it needs a message to be sent, and unsigned if it needs no credentials.
	sends, unsigned bool
	// compares is set if it needs an earlier interface to compare with.
	compares bool
	try      func(*trial)
}

// stage orders the probes of an interface.
type stage uint8

const (
	probing stage = iota
	// lookingBack comes once the check's tasks are over.
	lookingBack
	// reviewing asks nothing more, and judges all the answers that came.
	reviewing
)

type bindings []card.Binding

var (
	everyBinding = bindings{card.JSONRPC, card.REST, card.GRPC, card.WebSocket}
	enveloped    = bindings{card.JSONRPC, card.WebSocket}
	overHTTP     = bindings{card.JSONRPC, card.REST}
	inJSON       = bindings{card.JSONRPC, card.REST, card.WebSocket}
	onSite       = bindings{card.Site}
)

var interfaceProbes = slices.Concat(
	[]probe{reachProbe}, versionProbes, rpcProbes, errorProbes, capabilityProbes, signInProbes, listProbes, []probe{parityProbe},
	refusedProbes, sendProbes, shapeProbes, turnProbes, streamProbes, pushProbes, siteProbes,
)

// Rules lists all that Check tries.
var Rules = func() (table finding.Table) {
	for _, p := range slices.Concat(cardProbes, interfaceProbes) {
		table.Add(p.Rule)
	}
	return table
}()

// inLegacy returns the probe as 0.3 has it.
func (p probe) inLegacy() probe {
	p.Rule = p.InLegacy()
	if p.legacySeverity != "" {
		p.Severity = p.legacySeverity
	}
	if p.legacyOn != nil {
		p.on = p.legacyOn
	}
	return p
}

// planFor returns the probes whose rules exist for an interface's binding and version.
func planFor(at card.Interface, probes []probe) (plan []probe) {
	for _, p := range probes {
		if p.on == nil {
			p.on = everyBinding
		}

		switch version := at.Dialect(); {
		case version == protocol.V01 && p.ID != reachProbe.ID, version == protocol.V03 && p.Legacy == "":
			continue
		case version == protocol.V03:
			p = p.inLegacy()
		}

		if slices.Contains(p.on, at.Binding) {
			plan = append(plan, p)
		}
	}

	return plan
}
