package recorder

import (
	"encoding/base64"
	"slices"
	"strings"

	"a2adesk/core/base/secret"
	"a2adesk/core/connect/auth"
	"a2adesk/core/spec/card"
)

const (
	// maxAgentSecrets is how many credentials are remembered for an agent, and how many secrets from bodies.
	maxAgentSecrets = 24
	maxTaskSecrets  = 32
	// maxCachedNames bounds the headers' names, which callers choose.
	maxCachedNames = 1000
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

	dropped = slices.DeleteFunc(dropped, isStillKnown)
	if len(dropped) > 0 {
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
