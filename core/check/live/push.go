package live

import (
	"slices"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/spec/protocol"
)

var pushProbes = []probe{
	{
		Rule: finding.Rule{
			ID:       "live-push-config",
			Severity: finding.Error,
			Section:  "§3.1.7, §3.1.8, §3.1.9",
			Legacy:   "§7.5, §7.6, §7.7",
			Demand:   "A push config that was created can be got and listed.",
			Fix:      "Keep each config until its task is over or it is deleted.",
		},
		needsSend: true,
		try:       tryPushConfig,
	},
	{
		Rule: finding.Rule{
			ID:       "live-push-delete",
			Severity: finding.Error,
			Section:  "§3.1.10",
			Demand:   "Deleting a push config removes it, and may be repeated.",
			Fix:      "Remove the config, and succeed if it is already gone.",
		},
		needsSend: true,
		try:       tryPushDelete,
	},
	{
		Rule: finding.Rule{
			ID:       "live-push-stops",
			Severity: finding.Error,
			Section:  "§3.1.10",
			Demand:   "A webhook gets no more calls once its config is deleted.",
			Fix:      "Look up a task's configs for each event.",
		},
		needsSend: true,
		try:       tryPushStops,
	},
	{
		Rule: finding.Rule{
			ID:       "live-push-delivery",
			Severity: finding.Error,
			Section:  "§4.3.3",
			Demand:   "A webhook gets a StreamResponse at least once, with the Authorization that was configured.",
			Fix:      "POST each event wrapped as in a stream, with the header Authorization: SCHEME CREDENTIALS.",
		},
		needsSend: true,
		try:       tryPushDelivery,
	},
}

// maxWebhookSkew is how much later than one webhook another may receive the same event.
const maxWebhookSkew = 100 * time.Millisecond

const reasonTaskClosedEarly = "The task was over too soon to tell, or could not be cancelled."

// reportIfTaskOpen reports behaviour that is a flaw only while the task is open. Otherwise it skips the trial.
func reportIfTaskOpen(t *trial, resp *response, format string, args ...any) {
	if !t.pushLifecycle().taskStayedOpen() {
		t.skip(reasonTaskClosedEarly)
		return
	}
	t.report(resp, format, args...)
}

func tryPushConfig(t *trial) {
	push := t.pushLifecycle()
	if t.skipFor(push.skipReason) {
		return
	}

	for _, resp := range []*response{push.get, push.list} {
		if !t.requireResponse(resp) {
			continue
		}

		switch {
		case t.isLegacy() && resp.isUnimplemented():
			t.skip("The agent has no %s, which is optional in 0.3.", resp.Operation)
		case resp.refused():
			reportIfTaskOpen(t, resp, "%s gave %s", resp.Operation, resp.outcome())
		case push.findConfig(resp).URL == "":
			reportIfTaskOpen(t, resp, "%s does not give the config that was just created", resp.Operation)
		}
	}
}

func tryPushDelete(t *trial) {
	push := t.pushLifecycle()
	if t.skipFor(push.skipReason) {
		return
	}

	for _, resp := range []*response{push.firstDelete, push.secondDelete, push.listAfterDelete} {
		if !t.requireResponse(resp) {
			return
		}
	}

	switch {
	case push.firstDelete.refused():
		reportIfTaskOpen(t, push.firstDelete, "Deleting the config gave %s", push.firstDelete.outcome())
	case push.secondDelete.refused():
		reportIfTaskOpen(t, push.secondDelete, "Deleting the config again gave %s", push.secondDelete.outcome())
	case push.findConfig(push.listAfterDelete).URL != "":
		t.report(push.listAfterDelete, "The config is still listed after it was deleted")
	}
}

// tryPushStops looks for the cancellation, the one event that is certain to follow the deletion.
// Its arrival at the first webhook shows when it would be due at the deleted one.
func tryPushStops(t *trial) {
	push := t.pushLifecycle()
	if t.skipFor(push.skipReason) || !t.requireResponse(push.firstDelete) {
		return
	}
	if push.firstDelete.refused() {
		t.skip("The config could not be deleted.")
		return
	}
	if !push.taskStayedOpen() {
		t.skip(reasonTaskClosedEarly)
		return
	}

	isCancellation := func(n notification) bool { return n.state == protocol.Canceled }
	if _, arrived := t.firstSend().inbox.waitFor(t.ctx, t.gracePeriod(), isCancellation); !arrived {
		t.skip("No webhook was told of the cancellation, so silence proves nothing.")
		return
	}

	received, arrived := push.inbox.waitFor(t.ctx, maxWebhookSkew, isCancellation)
	if arrived {
		cancellation := received[slices.IndexFunc(received, isCancellation)]
		t.reportAt(cancellation.body, "A webhook was told of an event that came after its config was deleted")
	} else if t.ctx.Err() != nil {
		t.skip(reasonCancelled)
	}
}

func tryPushDelivery(t *trial) {
	first := t.firstSend()
	if t.skipFor(first.noInboxReason) || !t.requireTask(first.response) {
		return
	}

	// The lifecycle ends by cancelling a task that stayed open.
	taskIsOver := t.pushLifecycle().taskStayedOpen() || first.state().IsTerminal()
	timeout := min(t.replyTimeout(), 2*t.gracePeriod())
	received, _ := first.inbox.waitFor(t.ctx, timeout, func(notification) bool { return true })

	switch {
	case len(received) > 0:
		for _, n := range received {
			checkNotification(t, n)
		}
	case t.Webhooks.Settings().PublicURL == "":
		t.skip("No call came. The agent may shun a loopback address, as §13.2 advises.")
	case !taskIsOver || t.ctx.Err() != nil:
		t.skip("No call came, but the task may have had no news.")
	default:
		t.report(first.response, "The task is over, and its webhook was never called")
	}
}

func checkNotification(t *trial, n notification) {
	if !n.authorized {
		t.reportAt(n.body, "A call to the webhook did not have the Authorization that was configured")
		return
	}

	if kind, _ := unwrapEvent(t.session, n.body); kind == protocol.Unreadable {
		t.reportAt(n.body, "A call to the webhook is not a StreamResponse with exactly one event")
	}
}
