package live

import (
	"cmp"
	"slices"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/spec/protocol"
)

var pushProbes = []probe{
	{Rule: finding.Rule{
		ID: "live-push-config", Severity: finding.Error, Section: "§3.1.7, §3.1.8, §3.1.9", Legacy: "§7.5, §7.6, §7.7",
		Demand: "A push config that was created can be got and listed.", Fix: "Keep each config until its task is over or it is deleted.",
	}, sends: true, try: tryPushConfig},
	{Rule: finding.Rule{
		ID: "live-push-delete", Severity: finding.Error, Section: "§3.1.10",
		Demand: "Deleting a push config removes it, and may be repeated.", Fix: "Remove the config, and succeed if it is already gone.",
	}, sends: true, try: tryPushDelete},
	{Rule: finding.Rule{
		ID: "live-push-stops", Severity: finding.Error, Section: "§3.1.10",
		Demand: "A webhook gets no more calls once its config is deleted.", Fix: "Look up a task's configs for each event.",
	}, sends: true, try: tryPushStops},
	{Rule: finding.Rule{
		ID: "live-push-delivery", Severity: finding.Error, Section: "§4.3.3",
		Demand: "A webhook gets a StreamResponse at least once, with the Authorization that was configured.",
		Fix:    "POST each event wrapped as in a stream, with the header Authorization: SCHEME CREDENTIALS.",
	}, sends: true, try: tryPushDelivery},
}

// straggle is how much later than one webhook another may be told of the same event.
const straggle = 100 * time.Millisecond

// configuration is the life of a second webhook on the first task, up to when that task is cancelled.
type configuration struct {
	lack                                       string
	inbox                                      *inbox
	got, listed, deleted, again, left, stopped *answer
}

func (k asker) configure() (c configuration) {
	first := k.opened()
	c.lack = cmp.Or(first.noInbox, first.lacksTask())
	if c.lack != "" {
		return c
	}

	c.inbox, c.lack = k.openInbox()
	if c.lack != "" {
		return c
	}

	taskID := first.event().TaskID
	config := c.inbox.config
	ask := func(operation protocol.Operation, config protocol.PushConfig) *answer {
		q := about(taskID, operation)
		q.Push = config
		return k.ask(q)
	}

	created := ask(protocol.CreatePush, config)
	if !created.succeeded() {
		c.lack = cmp.Or(created.obstacle, "Adding a second webhook to the task gave "+created.outcome()+".")
		return c
	}

	// The agent may give it an id of its own.
	named := protocol.PushConfig{ID: cmp.Or(c.configIn(created).ID, config.ID)}
	c.got = ask(protocol.GetPush, named)
	c.listed = ask(protocol.ListPush, protocol.PushConfig{})
	c.deleted = ask(protocol.DeletePush, named)
	c.again = ask(protocol.DeletePush, named)
	c.left = ask(protocol.ListPush, protocol.PushConfig{})
	c.stopped = k.ask(about(taskID, protocol.CancelTask))
	return c
}

// configIn finds the webhook in an answer. Its URL is empty if it is not there.
func (c configuration) configIn(a *answer) protocol.PushConfig {
	configs, _ := protocol.ReadPushConfigs(a.result().Value, "")
	if i := slices.IndexFunc(configs, func(p protocol.PushConfig) bool { return p.URL == c.inbox.config.URL }); i >= 0 {
		return configs[i]
	}
	return protocol.PushConfig{}
}

// wasOpen reports whether the task outlasted all that was done with its config, which need not outlive it.
func (c configuration) wasOpen() bool {
	return c.lack == "" && c.stopped.succeeded() && c.stopped.state() == protocol.Canceled
}

const configTooLate = "The task was over too soon to tell, or could not be cancelled."

// flagIfOpen reports what an agent may rightly do once the task is over.
func (t *trial) flagIfOpen(a *answer, format string, args ...any) {
	if t.configured().wasOpen() {
		t.flag(a, format, args...)
	} else {
		t.skip(configTooLate)
	}
}

func tryPushConfig(t *trial) {
	c := t.configured()
	if !t.needs(c.lack) {
		return
	}

	for _, a := range []*answer{c.got, c.listed} {
		switch {
		case !t.heard(a):
		case t.isLegacy() && a.lacksMethod():
			t.skip("The agent has no %s, which is optional in 0.3.", a.Operation)
		case a.refused():
			t.flagIfOpen(a, "%s gave %s", a.Operation, a.outcome())
		case c.configIn(a).URL == "":
			t.flagIfOpen(a, "%s does not give the config that was just created", a.Operation)
		}
	}
}

func tryPushDelete(t *trial) {
	switch c := t.configured(); {
	case !t.needs(c.lack) || !t.heard(c.deleted) || !t.heard(c.again) || !t.heard(c.left):
	case c.deleted.refused():
		t.flagIfOpen(c.deleted, "Deleting the config gave %s", c.deleted.outcome())
	case c.again.refused():
		t.flagIfOpen(c.again, "Deleting the config again gave %s", c.again.outcome())
	case c.configIn(c.left).URL != "":
		t.flag(c.left, "The config is still listed after it was deleted")
	}
}

// tryPushStops looks for the one event that surely came after the deletion. The first webhook shows when it is due.
func tryPushStops(t *trial) {
	c := t.configured()
	if !t.needs(c.lack) || !t.heard(c.deleted) {
		return
	}

	isCancellation := func(d delivery) bool { return d.state == protocol.Canceled }
	if c.deleted.refused() {
		t.skip("The config could not be deleted.")
	} else if !c.wasOpen() {
		t.skip(configTooLate)
	} else if _, told := t.await(t.opened().inbox, t.grace(), isCancellation); !told {
		t.skip("No webhook was told of the cancellation, so silence proves nothing.")
	} else if calls, told := t.await(c.inbox, straggle, isCancellation); told {
		t.flagAt(calls[slices.IndexFunc(calls, isCancellation)].body, "A webhook was told of an event that came after its config was deleted")
	} else if t.ctx.Err() != nil {
		t.skip(stopped)
	}
}

func tryPushDelivery(t *trial) {
	first := t.opened()
	if !t.needs(first.noInbox) || !t.hasTask(first.answer) {
		return
	}

	ended := t.configured().wasOpen() || first.state().Terminal()
	calls, _ := t.await(first.inbox, min(t.replyPatience(), 2*t.grace()), func(delivery) bool { return true })
	switch {
	case len(calls) > 0:
	case t.Webhooks.Settings().PublicURL == "":
		t.skip("No call came. The agent may shun a loopback address, as §13.2 advises.")
	case !ended || t.ctx.Err() != nil:
		t.skip("No call came, but the task may have had no news.")
	default:
		t.flag(first.answer, "The task is over, and its webhook was never called")
	}

	for _, call := range calls {
		if !call.authorized {
			t.flagAt(call.body, "A call to the webhook did not have the Authorization that was configured")
		} else if kind, _ := t.unwrap(call.body); kind == protocol.Unreadable {
			t.flagAt(call.body, "A call to the webhook is not a StreamResponse with exactly one event")
		}
	}
}
