package recorder

import (
	"cmp"
	"net/url"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// maxCachedSetups bounds the setups of one agent, whose versions and tenants its callers choose.
const maxCachedSetups = 256

// agent is what the worker keeps for one tapped agent.
type agent struct {
	*relay.Agent
	tapID   string
	address string
	secrets agentSecrets

	setups map[setupKey]*run.Setup
	// outputSecrets has run.Setup.OutputSecrets for each skill, since that compiles its schemas.
	outputSecrets map[string]func(*protocol.Event) []string
}

// setupKey is all that differs between the setups of an agent's new tasks.
type setupKey struct {
	card.Interface
	skillID  string
	delivery run.Delivery
}

func (w *worker) agentOf(tapped *relay.Agent) *agent {
	if known := w.agents[tapped]; known != nil {
		return known
	}

	own := w.runs.Client().Traffic.Secrets.MaskFor(cmp.Or(tapped.ID, tapped.Name))
	w.agents[tapped] = &agent{
		Agent:         tapped,
		tapID:         w.tapID,
		address:       client.AddressOf(tapped.Card),
		secrets:       newAgentSecrets(tapped.Card, own),
		setups:        map[setupKey]*run.Setup{},
		outputSecrets: map[string]func(*protocol.Event) []string{},
	}

	return w.agents[tapped]
}

// setupFor returns the setup of a run that begins with a call. Runs that begin alike share one.
func (a *agent) setupFor(c *call, skillID, taskID string) *run.Setup {
	key := setupKey{Interface: c.Target.Interface, skillID: skillID, delivery: deliveryOf(c.Call)}

	shared := a.setups[key]
	if shared == nil {
		if len(a.setups) == maxCachedSetups {
			clear(a.setups)
		}

		shared = a.newSetup(c.Target, a.skill(skillID), key.delivery)
		a.setups[key] = shared
	}

	if taskID == "" {
		return shared
	}

	own := *shared
	own.TaskID = taskID
	return &own
}

// plainSetup is for a run that is about no call in particular.
func (a *agent) plainSetup() *run.Setup {
	var target client.Target
	if len(a.Card.Interfaces) > 0 {
		target.Interface = a.Card.Interfaces[0]
	}

	return a.newSetup(target, nil, run.Instant)
}

func (a *agent) newSetup(target client.Target, skill *card.Skill, delivery run.Delivery) *run.Setup {
	target.URL = secret.Mask(nil).URL(target.URL)
	target.Address = cmp.Or(a.address, target.AgentAddress())
	target.AccountID = cmp.Or(target.AccountID, a.Card.AccountID)
	target.Passwords = a.Card.PasswordFields
	target.Findings = nil // They are about our own choice of an interface.
	target.Fallbacks = nil

	setup := run.NewSetup(a.Card, target, skill, delivery)
	setup.Delivery = delivery // The caller used it, whatever the card offers.
	setup.AgentID = a.ID
	setup.Agent = cmp.Or(a.Name, a.Card.Name)
	setup.Environment = a.Environment
	setup.Tap = a.tapID

	return &setup
}

// skill returns nil for an empty id.
func (a *agent) skill(id string) *card.Skill {
	if id == "" {
		return nil
	}

	return a.Card.Skill(id)
}

func deliveryOf(c *relay.Call) run.Delivery {
	switch {
	case c.Operation.IsStreaming():
		return run.Stream
	case c.Operation == protocol.GetTask || c.Target.Binding == card.Site:
		return run.Poll
	case c.Operation == protocol.Send && asksNotToWait(c.Body):
		return run.Poll
	default:
		return run.Instant
	}
}

// paramsOf returns a request's parameters, with or without a JSON-RPC envelope. It returns nil if it is not JSON.
func paramsOf(body string) *jsondoc.Value {
	request, _ := jsondoc.Parse(body)
	return cmp.Or(request.Get("params"), request)
}

func asksNotToWait(body string) bool {
	if !strings.Contains(body, `mmediately"`) && !strings.Contains(body, `"blocking"`) {
		return false
	}

	configuration := paramsOf(body).Get("configuration")
	immediately := cmp.Or(configuration.Get("returnImmediately"), configuration.Get("return_immediately"))

	return immediately.Text() == "true" || configuration.Get("blocking").Text() == "false"
}

// taskIDOf returns the true id of the task that a call names, or "".
func (w *worker) taskIDOf(c *call) string {
	switch {
	case !c.Operation.SendsMessage():
		return c.TaskID
	case c.Target.Dialect() == protocol.V01: // Its client chooses the id, even of a new task.
		return paramsOf(c.Body).Get("id").Text()
	case !strings.Contains(c.Body, `"taskId"`) && !strings.Contains(c.Body, `"task_id"`):
		return ""
	}

	if message := w.decodeMessage(c); message != nil {
		return message.TaskID
	}

	return ""
}

// title names a run that begins with a call. It is empty for a message, which gives its own.
func (c *call) title(taskID string) string {
	switch {
	case c.Operation.SendsMessage():
		return ""
	case taskID != "":
		return "Task " + human.ShortID(taskID)
	case c.Operation != 0:
		return c.Operation.String()
	}

	address, err := url.Parse(c.maskedURL())
	if err != nil {
		return c.Method
	}

	return c.Method + " " + cmp.Or(address.Path, "/")
}
