package live

import (
	"slices"
	"time"

	"github.com/google/uuid"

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
			Demand:   "A push config can be created, and then got and listed.",
			Fix:      "Keep each config until its task is over or it is deleted, or do not declare push notifications.",
		},
		needsSend: true,
		try:       tryPushConfig,
	},
	{
		Rule: finding.Rule{
			ID:       "live-push-unknown",
			Severity: finding.Error,
			Section:  "§3.1.8",
			Legacy:   "§7.6",
			Demand:   "Getting a push config that does not exist fails.",
			Fix:      "Look the config up by its task and its id, and answer with TaskNotFoundError.",
		},
		try: tryUnknownPushConfig,
	},
	{
		Rule: finding.Rule{
			ID:       "live-push-removed",
			Severity: finding.Error,
			Section:  "§3.1.10",
			Demand:   "Deleting a push config removes it.",
			Fix:      "Remove the config from the store.",
		},
		needsSend: true,
		try:       tryPushRemoved,
	},
	{
		// A warning, since a second deletion must have the same effect, but need not get the same answer.
		Rule: finding.Rule{
			ID:       "live-push-delete",
			Severity: finding.Warning,
			Section:  "§3.1.10",
			Demand:   "Deleting a push config may be repeated.",
			Fix:      "Succeed if the config is already gone.",
		},
		needsSend: true,
		try:       tryPushDeleteAgain,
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

const (
	reasonNoPush          = "The card does not declare push notifications."
	reasonNotDeleted      = "The config could not be deleted."
	reasonTaskClosedEarly = "The task was over too soon to tell, or could not be cancelled."
)

// reportIfTaskOpen reports behaviour that is a flaw only while the task is open. Otherwise it skips the trial.
func reportIfTaskOpen(t *trial, resp *response, format string, args ...any) {
	if !t.pushLifecycle().taskStayedOpen() {
		t.skip(reasonTaskClosedEarly)
		return
	}
	t.report(resp, format, args...)
}

// checkRefusedWebhook reports a refusal, unless the agent may only be shunning a private address.
func checkRefusedWebhook(t *trial, refusal *response) {
	deniesPush := refusal.isError(protocol.PushNotSupported) && refusal.errorName() != "" || refusal.isUnimplemented()
	if deniesPush || refusal.isServerError() || t.Webhooks.Settings().PublicURL != "" {
		t.reportAt(refusal.errorNode(), "A message with a webhook gave %s, and was accepted without it",
			refusal.outcome())
	}
}

func tryPushConfig(t *trial) {
	if refusal := t.firstSend().inboxRefusal; refusal != nil {
		checkRefusedWebhook(t, refusal)
	}

	push := t.pushLifecycle()
	if push.refusal != nil && (push.refusal.isUnimplemented() || push.taskStayedOpen()) {
		t.reportAt(push.refusal.errorNode(), "Adding a webhook to a task gave %s", push.refusal.outcome())
	}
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

func tryUnknownPushConfig(t *trial) {
	if !t.card().Push {
		t.skip(reasonNoPush)
		return
	}

	check := func(resp *response, subject string) {
		if t.requireResponse(resp) && !resp.refused() {
			t.report(resp, "Getting %s gave no error", subject)
		}
	}

	call := unknownTaskCall(protocol.GetPush)
	call.Push.ID = uuid.NewString()
	check(t.do(call), "a push config of an unknown task")

	if push := t.pushLifecycle(); !t.skipFor(push.skipReason) {
		check(push.getUnknown, "a push config by an unknown id")
	}
}

func tryPushRemoved(t *trial) {
	push := t.pushLifecycle()
	if t.skipFor(push.skipReason) || !t.requireResponse(push.firstDelete) || !t.requireResponse(push.listAfterDelete) {
		return
	}

	if push.firstDelete.refused() {
		reportIfTaskOpen(t, push.firstDelete, "Deleting the config gave %s", push.firstDelete.outcome())
	} else if push.findConfig(push.listAfterDelete).URL != "" {
		t.report(push.listAfterDelete, "The config is still listed after it was deleted")
	}
}

func tryPushDeleteAgain(t *trial) {
	push := t.pushLifecycle()
	if t.skipFor(push.skipReason) || !t.requireResponse(push.firstDelete) || !t.requireResponse(push.secondDelete) {
		return
	}

	if push.firstDelete.refused() {
		t.skip(reasonNotDeleted)
	} else if push.secondDelete.refused() {
		reportIfTaskOpen(t, push.secondDelete, "Deleting the config again gave %s", push.secondDelete.outcome())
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
		t.skip(reasonNotDeleted)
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
