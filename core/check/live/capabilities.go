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
	resp := t.do(call)
	if !resp.isError(protocol.TaskNotFound) {
		t.checkError("Subscribing, though streaming is not declared,", resp)
		return
	}

	if first := t.firstSend(); !t.skipFor(lookupFirstReason(first.failureReason())) {
		call = first.repeatCall().streamed(nil).expecting(protocol.UnsupportedOperation)
		t.expectError("Streaming a message, though streaming is not declared,", call)
	}
}

// lookupFirstReason explains a skip for an agent that looks a task up before anything else, as it may. Only a real
// task can test that agent. The result is empty if noTaskReason is.
func lookupFirstReason(noTaskReason string) string {
	if noTaskReason == "" {
		return ""
	}
	return "The agent looks the task up first, so this needs a real one. " + noTaskReason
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
		if resp.isError(protocol.TaskNotFound) {
			first := t.firstSend()
			if t.skipFor(lookupFirstReason(first.noTaskReason())) {
				continue
			}

			call.TaskID = first.taskID()
			resp = t.do(call)
		}

		// The same error stands for a config that is not there.
		isAmbiguous := resp.isError(protocol.TaskNotFound) || t.isLegacy() && resp.isUnimplemented()
		if isAmbiguous {
			t.skip("The agent gave %s, which it may for a config, task or method that it lacks.", resp.outcome())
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
