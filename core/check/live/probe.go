package live

import (
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// probe is a rule, with the function that tests it.
type probe struct {
	finding.Rule
	// bindings are those that the rule applies to. Nil means all of A2A's.
	bindings []card.Binding
	// legacyBindings is set if the rule applies to other bindings in 0.3.
	legacyBindings []card.Binding
	stage          stage
	// needsSend is set if the probe needs more than reading.
	needsSend bool
	// anonymous is set if the probe needs no credentials.
	anonymous bool
	// needsPeer is set if the probe needs an earlier interface to compare with.
	needsPeer bool
	// firstOnly is set if the probe runs only on the first interface.
	firstOnly bool
	// judgesSilence is set if the probe runs even on an interface that does not answer.
	judgesSilence bool
	try           func(*trial)
}

// stage orders the probes of an interface.
type stage uint8

const (
	stageMain stage = iota
	// stageIsolation has the agent to itself.
	stageIsolation
	// stageAfterTasks runs once the check's tasks are over.
	stageAfterTasks
	// stageReview makes no more calls, and judges all the responses that came.
	stageReview
	// stageClosing runs after all other checks.
	stageClosing
)

var (
	allBindings  = []card.Binding{card.JSONRPC, card.REST, card.GRPC, card.WebSocket}
	rpcBindings  = []card.Binding{card.JSONRPC, card.WebSocket}
	httpBindings = []card.Binding{card.JSONRPC, card.REST}
	jsonBindings = []card.Binding{card.JSONRPC, card.REST, card.WebSocket}
	siteBindings = []card.Binding{card.Site}
	everyBinding = slices.Concat(allBindings, siteBindings)
)

var interfaceProbes = slices.Concat(
	[]probe{reachProbe},
	versionProbes,
	rpcProbes,
	errorProbes,
	capabilityProbes,
	signInProbes,
	listProbes,
	[]probe{parityProbe},
	invalidMessageProbes,
	sendProbes,
	shapeProbes,
	turnProbes,
	streamProbes,
	lifecycleProbes,
	[]probe{cancelProbe, isolationProbe},
	pushProbes,
	resultProbes,
	healthProbes,
	siteProbes,
)

// Rules lists every rule that Check tests.
var Rules = collectRules()

func collectRules() finding.Table {
	var table finding.Table
	for _, p := range slices.Concat(cardProbes, interfaceProbes) {
		table.Add(p.Rule)
	}
	return table
}

// forLegacy returns the probe as it applies to 0.3.
func (p probe) forLegacy() probe {
	p.Rule = p.ForLegacy()
	if p.legacyBindings != nil {
		p.bindings = p.legacyBindings
	}

	return p
}

// probesFor returns the probes whose rules exist for an interface's binding and version.
func probesFor(iface card.Interface, probes []probe) []probe {
	version := iface.Dialect()

	var selected []probe
	for _, p := range probes {
		isOwnAdvice := p.Section == ""
		if version == protocol.V01 && p.ID != reachProbe.ID && (!isOwnAdvice || p.needsSend) {
			continue
		}
		if version == protocol.V03 && p.Legacy == "" && !isOwnAdvice {
			continue
		}

		if p.bindings == nil {
			p.bindings = allBindings
		}
		if version == protocol.V03 {
			p = p.forLegacy()
		}

		if slices.Contains(p.bindings, iface.Binding) {
			selected = append(selected, p)
		}
	}

	return selected
}
