package recorder

// Callers may send a new token with every call, and each known secret costs time on every frame. So a call is masked
// with its own secrets, those of its task, and only the latest of those that its agent has been sent.

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
)

// keeperKey is the one agent in a call's keeper.
const keeperKey = ""

// learnCredentials finds those in the call's headers and query, and gives the call its keeper.
func (c *call) learnCredentials() {
	s := &c.agent.secrets

	for name, values := range c.Header {
		if s.isCredentialHeader(name) {
			for _, value := range values {
				c.credentials = append(c.credentials, s.inHeader(name, value)...)
			}
		}
	}

	if strings.Contains(c.Body, protocol.ServiceParams) { // On a WebSocket, each request may have headers of its own.
		body, _ := jsondoc.Parse(c.Body)
		for name, value := range body.Get(protocol.ServiceParams).EachMember {
			if s.isCredentialHeader(name) {
				c.credentials = append(c.credentials, s.inHeader(name, value.Str())...)
			}
		}
	}

	if _, query, hasQuery := strings.Cut(c.URL, "?"); hasQuery {
		parameters, _ := url.ParseQuery(query) // It gives all that can be read.
		for name, values := range parameters {
			if s.isCredentialParameter(name) {
				c.credentials = append(c.credentials, values...)
			}
		}
	}

	c.credentials = slices.DeleteFunc(c.credentials, func(text string) bool { return text == "" })
	if len(c.credentials) > 0 {
		s.remember(&s.credentials, c.credentials)
	}

	c.keeper = secret.NewKeeper(keeperKey, s.mask.With(c.credentials...), c.Agent.Card.PasswordFields)
	c.stream = c.keeper.NewStream(keeperKey)
}

// learnSecrets takes in those of the call's task, and those that a schema or the protocol marks in its body.
func (c *call) learnSecrets(skillID string) {
	c.keeper.Protect(keeperKey, c.task.secrets...)
	c.shareWithTask(c.credentials)

	c.protect(pushSecretsIn(c.Body))

	var asked *question.Question
	if status := c.task.timeline.Status; status.State.IsWaiting() && c.Operation.SendsMessage() {
		asked = new(question.FromMessage(status.Message))
	}

	if passwords := request.PasswordsOf(c.Agent.Card, c.agent.skill(skillID), asked); passwords.Possible() {
		if message := c.task.worker.decodeMessage(c); message != nil {
			c.protect(passwords.InParts(message.Parts))
		}
	}
}

// learnSecretsOfFrames takes in those that the skill's output schemas mark, and those of push configs.
func (c *call) learnSecretsOfFrames(frames []string) {
	if !c.Operation.BringsEvents() {
		for _, frame := range frames {
			c.protect(pushSecretsIn(frame))
		}
		return
	}

	setup := c.task.run.Setup()
	if len(setup.Outputs) == 0 {
		return
	}

	secretsIn, isKnown := c.agent.outputSecrets[setup.SkillID]
	if !isKnown {
		secretsIn = setup.OutputSecrets()
		c.agent.outputSecrets[setup.SkillID] = secretsIn
	}

	for i := 0; secretsIn != nil && i < len(frames); i++ {
		c.protect(secretsIn(new(c.task.worker.decode(c, frames[i]))))
	}
}

// pushSecretsIn returns the token and the credentials of each push config in a request or a frame.
func pushSecretsIn(text string) (secrets []string) {
	hasSecret := strings.Contains(text, `"token"`) || strings.Contains(text, `"credentials"`)
	if !hasSecret || !strings.Contains(text, `"url"`) {
		return nil
	}

	var visit func(*jsondoc.Value)
	visit = func(value *jsondoc.Value) {
		if value.Get("url") != nil {
			secrets = append(secrets, value.Get("token").Str(), value.Get("authentication").Get("credentials").Str())
		}
		for key, member := range value.EachMember {
			if key != "message" { // What it holds is the user's data, in which a token may be anything.
				visit(member)
			}
		}
		for _, item := range value.EachItem {
			visit(item)
		}
	}

	document, _ := jsondoc.Parse(text) // What is not JSON is masked by names and shapes alone.
	visit(document)

	return slices.DeleteFunc(secrets, func(text string) bool { return text == "" })
}

// protect adds secrets from a body.
func (c *call) protect(secrets []string) {
	if len(secrets) > 0 {
		c.keeper.Protect(keeperKey, secrets...)
		c.shareWithTask(secrets)
		c.agent.secrets.remember(&c.agent.secrets.fromBodies, secrets)
	}
}

// shareFoundSecrets passes on those that masking has found by their names and shapes.
func (c *call) shareFoundSecrets() { c.protect(c.keeper.Found(keeperKey)) }

// shareWithTask also reaches the task's other open calls, in whose streams the agent may echo the secrets.
func (c *call) shareWithTask(secrets []string) {
	addLatest(&c.task.secrets, secrets, maxTaskSecrets)

	for _, other := range c.task.open {
		other.keeper.Remember(keeperKey, secrets...)
	}
}

func (c *call) mask() secret.Mask { return c.keeper.MaskFor(keeperKey) }

func (c *call) maskedURL() string {
	base, query, hasQuery := strings.Cut(c.URL, "?")
	if !hasQuery {
		return c.mask().URL(base)
	}

	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		escapedName, _, _ := strings.Cut(pair, "=")
		if name, _ := url.QueryUnescape(escapedName); c.agent.secrets.isNamed(card.InQuery, name) {
			pairs[i] = escapedName + "=" + secret.Masked
		}
	}

	return c.mask().URL(base + "?" + strings.Join(pairs, "&"))
}

// maskedHeaders lists headers in the order of their names.
func (c *call) maskedHeaders(header http.Header) []traffic.Header {
	if len(header) == 0 {
		return nil
	}

	mask := c.mask()

	headers := make([]traffic.Header, 0, len(header))
	for name, values := range header {
		for _, value := range values {
			if c.agent.secrets.isCredentialHeader(name) {
				value = secret.MaskCredential(name, value)
			} else {
				value = mask.Text(value)
			}

			headers = append(headers, traffic.Header{Name: name, Value: value})
		}
	}

	slices.SortStableFunc(headers, func(a, b traffic.Header) int { return strings.Compare(a.Name, b.Name) })
	return headers
}

// maskedFault returns a copy, or nil for nil.
func (c *call) maskedFault(failure *fault.Fault) *fault.Fault {
	if failure == nil {
		return nil
	}

	masked := *fault.From(c.mask().Error(failure))
	masked.Hint = c.mask().Text(masked.Hint)
	return &masked
}
