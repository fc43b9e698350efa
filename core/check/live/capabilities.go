package live

import (
	"github.com/google/uuid"

	"a2adesk/core/base/finding"
	"a2adesk/core/spec/protocol"
)

var capabilityProbes = []probe{
	{
		Rule: finding.Rule{
			ID:       "live-undeclared-streaming",
			Severity: finding.Error,
			Section:  "§3.3.4",
			Demand:   "If the card does not declare streaming, it gives UnsupportedOperationError.",
			Fix:      "Declare capabilities.streaming, or refuse with that error.",
		},
		try: tryUndeclaredStreaming,
	},
	{
		Rule: finding.Rule{
			ID:       "live-undeclared-push",
			Severity: finding.Error,
			Section:  "§3.3.4",
			Legacy:   "§8.2",
			Demand:   "If the card does not declare push notifications, they give PushNotificationNotSupportedError.",
			Fix:      "Declare capabilities.pushNotifications, or refuse with that error.",
		},
		try: tryUndeclaredPush,
	},
	{
		Rule: finding.Rule{
			ID:       "live-extended-card",
			Severity: finding.Error,
			Section:  "§3.3.4",
			Demand: "An undeclared extended card gives UnsupportedOperationError, " +
				"and a declared one that is missing ExtendedAgentCardNotConfiguredError.",
			Fix: "Go by capabilities.extendedAgentCard in choosing the error.",
		},
		try: tryExtendedCard,
	},
}

func tryUndeclaredStreaming(t *trial) {
	if t.card().Streaming {
		t.skip("The card declares streaming.")
		return
	}

	call := unknownTaskCall(protocol.Subscribe).expecting(protocol.UnsupportedOperation)
	t.expectError("Subscribing, though streaming is not declared,", call)
}

// tryUndeclaredPush creates no config, which would need an address for the agent to call.
func tryUndeclaredPush(t *trial) {
	if t.card().Push {
		t.skip("The card declares push notifications.")
		return
	}

	for _, operation := range []protocol.Operation{protocol.GetPush, protocol.ListPush, protocol.DeletePush} {
		call := unknownTaskCall(operation).expecting(protocol.PushNotSupported)
		if operation != protocol.ListPush {
			call.Push.ID = uuid.NewString()
		}

		resp := t.do(call)
		if t.isLegacy() && (resp.isError(protocol.TaskNotFound) || resp.isUnimplemented()) {
			t.skip("The agent gave %s, which 0.3 allows for a task or a method that it does not have.", resp.outcome())
			continue
		}

		t.checkError(operation.String()+", though push is not declared,", resp)
	}
}

func tryExtendedCard(t *trial) {
	if !t.card().Extended {
		call := extendedCardCall().expecting(protocol.UnsupportedOperation)
		t.expectError("Asking for an extended card that is not declared", call)
		return
	}

	resp := t.do(extendedCardCall().expecting(protocol.ExtendedCardNotConfigured))
	if t.requireResponse(resp) && resp.refused() {
		t.checkError("Asking for the declared extended card", resp)
	}
}
