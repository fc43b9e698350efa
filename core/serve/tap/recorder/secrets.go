package recorder

// Callers may send a new token with every call, and each known secret costs time on every frame. So a call is masked
// with its own secrets, those of its task, and only the latest of those that its agent has been sent.

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
)

const (
	// maxAgentSecrets is how many credentials are remembered for an agent, and how many secrets from bodies.
	maxAgentSecrets = 24
	maxTaskSecrets  = 32
	// maxCachedNames bounds the headers' names, which callers choose.
	maxCachedNames = 1000

	// keeperKey is the one agent in a call's keeper.
	keeperKey = ""
)

// agentSecrets are those that an agent may echo in any task.
type agentSecrets struct {
	// own hides our own credentials for the agent, and mask hides the recent secrets too.
	own  secret.Mask
	mask secret.Mask
	// These are apart, so that a flood of tokens does not push out a password.
	credentials []string
	fromBodies  []string

	// slots are where the card says that credentials go.
	slots []card.Slot
	// isCredential says for each header's name whether it holds one.
	isCredential map[string]bool
}

func newAgentSecrets(c *card.Card, own secret.Mask) agentSecrets {
	s := agentSecrets{own: own, mask: own, isCredential: map[string]bool{}}
	for _, scheme := range c.Schemes {
		s.slots = append(s.slots, scheme.Slot)
	}

	return s
}

// remember adds secrets to one of the two lists.
func (s *agentSecrets) remember(latest *[]string, secrets []string) {
	dropped := addLatest(latest, secrets, maxAgentSecrets)

	isStillKnown := func(text string) bool {
		return slices.Contains(s.credentials, text) || slices.Contains(s.fromBodies, text) || s.own.Has(text)
	}
	if dropped = slices.DeleteFunc(dropped, isStillKnown); len(dropped) > 0 {
		s.mask = s.mask.Without(dropped...)
	}

	s.mask = s.mask.With(secrets[max(len(secrets)-maxAgentSecrets, 0):]...)
}

// addLatest moves secrets to the end of a list, and returns the oldest, which no longer fit.
func addLatest(latest *[]string, secrets []string, limit int) (dropped []string) {
	for _, added := range secrets[max(len(secrets)-limit, 0):] {
		if i := slices.Index(*latest, added); i >= 0 {
			added = (*latest)[i]
			*latest = slices.Delete(*latest, i, i+1)
		} else {
			added = strings.Clone(added) // It must not keep its frame in memory.
		}

		*latest = append(*latest, added)
	}

	surplus := max(len(*latest)-limit, 0)
	dropped = slices.Clone((*latest)[:surplus])
	*latest = slices.Delete(*latest, 0, surplus)

	return dropped
}

func (s *agentSecrets) isNamed(in card.Location, name string) bool {
	return slices.ContainsFunc(s.slots, func(slot card.Slot) bool {
		return slot.In == in && strings.EqualFold(slot.Name, name)
	})
}

func (s *agentSecrets) isCredentialHeader(name string) bool {
	isCredential, isKnown := s.isCredential[name]
	if isKnown {
		return isCredential
	}

	if len(s.isCredential) == maxCachedNames {
		clear(s.isCredential)
	}

	isCredential = secret.IsCredential(name) || s.isNamed(card.InHeader, name)
	s.isCredential[name] = isCredential
	return isCredential
}

// inHeader returns the secrets in the value of a header that holds credentials.
func (s *agentSecrets) inHeader(name, value string) []string {
	if strings.EqualFold(name, "Cookie") {
		return s.inCookies(value)
	}

	scheme, token, hasScheme := strings.Cut(value, " ")
	if strings.EqualFold(scheme, "Basic") {
		decoded, _ := base64.StdEncoding.DecodeString(token) // Then it is masked only as it is written.
		_, password, _ := strings.Cut(string(decoded), ":")
		return []string{token, password}
	}
	if hasScheme && strings.EqualFold(scheme, "Bearer") {
		return []string{strings.TrimSpace(token)}
	}

	return auth.SecretsIn(value)
}

func (s *agentSecrets) inCookies(line string) []string {
	secrets := auth.SecretsIn(line)[2:] // The first two are the whole line, and most of it.

	for pair := range strings.SplitSeq(line, ";") {
		name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
		if secret.IsCredential(name) || s.isNamed(card.InCookie, name) {
			secrets = append(secrets, strings.Trim(value, `"`))
		}
	}

	return secrets
}

func (s *agentSecrets) isCredentialParameter(name string) bool {
	return secret.IsCredential(name) || s.isNamed(card.InQuery, name)
}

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
