package live

import (
	"github.com/google/uuid"

	"a2adesk/core/base/finding"
	"a2adesk/core/spec/protocol"
)

var capabilityProbes = []probe{
	{Rule: finding.Rule{
		ID: "live-undeclared-streaming", Severity: finding.Error, Section: "§3.3.4",
		Demand: "If the card does not declare streaming, it gives UnsupportedOperationError.", Fix: "Declare capabilities.streaming, or refuse with that error.",
	}, try: tryUndeclaredStreaming},
	{Rule: finding.Rule{
		ID: "live-undeclared-push", Severity: finding.Error, Section: "§3.3.4", Legacy: "§8.2",
		Demand: "If the card does not declare push notifications, they give PushNotificationNotSupportedError.",
		Fix:    "Declare capabilities.pushNotifications, or refuse with that error.",
	}, try: tryUndeclaredPush},
	{Rule: finding.Rule{
		ID: "live-extended-card", Severity: finding.Error, Section: "§3.3.4",
		Demand: "An undeclared extended card gives UnsupportedOperationError, and a declared one that is missing ExtendedAgentCardNotConfiguredError.",
		Fix:    "Go by capabilities.extendedAgentCard in choosing the error.",
	}, try: tryExtendedCard},
}

var extendedCard = question{Call: protocol.Call{Operation: protocol.GetExtendedCard}}

func tryUndeclaredStreaming(t *trial) {
	if t.card().Streaming {
		t.skip("The card declares streaming.")
		return
	}
	t.expect("Subscribing, though streaming is not declared,", aboutNoTask(protocol.Subscribe).wanting(protocol.UnsupportedOperation))
}

// tryUndeclaredPush creates no config, which would need an address for the agent to call.
func tryUndeclaredPush(t *trial) {
	if t.card().Push {
		t.skip("The card declares push notifications.")
		return
	}

	for _, operation := range []protocol.Operation{protocol.GetPush, protocol.ListPush, protocol.DeletePush} {
		q := aboutNoTask(operation).wanting(protocol.PushNotSupported)
		if operation != protocol.ListPush {
			q.Push.ID = uuid.NewString()
		}

		if a := t.ask(q); t.isLegacy() && (a.is(protocol.TaskNotFound) || a.lacksMethod()) {
			t.skip("The agent gave %s, which 0.3 allows for a task or a method that it does not have.", a.outcome())
		} else {
			t.judge(operation.String()+", though push is not declared,", a)
		}
	}
}

// lacksMethod reports whether the agent does not serve the operation at all.
func (a *answer) lacksMethod() bool {
	return a.obstacle == "" && a.refused() && (a.named() == protocol.MethodNotFound || a.named() == "" && (a.code() == "UNIMPLEMENTED" || a.code() == "404"))
}

func tryExtendedCard(t *trial) {
	if !t.card().Extended {
		t.expect("Asking for an extended card that is not declared", extendedCard.wanting(protocol.UnsupportedOperation))
	} else if a := t.ask(extendedCard.wanting(protocol.ExtendedCardNotConfigured)); t.heard(a) && a.refused() {
		t.judge("Asking for the declared extended card", a)
	}
}
