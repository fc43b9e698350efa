package auth

import (
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/spec/card"
)

const maxWays = 60

// SignInMethod is one alternative for signing in: the schemes that are needed together.
type SignInMethod struct {
	Title   string
	Schemes []card.Scheme
	// Skills names the skills that require it, if the card as a whole does not.
	// Its credentials are then added to those in use.
	Skills []string
}

// FallbackSchemes are offered for an agent whose card declares nothing, is wrong, or cannot be read without signing in.
var FallbackSchemes = []card.Scheme{
	{Summary: "Bearer token", Kind: card.Token, Slot: card.BearerSlot},
	{Summary: "API key", Kind: card.APIKey, Slot: card.KeySlot},
	{Summary: "Basic", Kind: card.Basic, Slot: card.BasicSlot},
	{Summary: "OAuth 2.0 or OpenID Connect", Kind: card.OAuth, Slot: card.BearerSlot, Flows: AllFlows},
	{Summary: awsTitle, Kind: AWSSignature, Slot: awsSlot},
}

// AllFlows has each supported flow, with no endpoints.
var AllFlows = []card.Flow{{Grant: card.AuthorizationCode}, {Grant: card.DeviceCode}, {Grant: card.ClientCredentials}}

// SignInMethods lists a card's alternatives, then its skills', then those that need no card. The card may be nil.
func SignInMethods(c *card.Card) []SignInMethod {
	list := wayList{card: c, usedSchemes: map[string]bool{}}
	if c != nil {
		list.addFromCard()
	}

	prefix := ""
	if len(list.ways) > 0 && list.ways[0].Schemes[0].Name != "" {
		prefix = "Another way: "
	}

	for _, scheme := range FallbackSchemes {
		list.add(SignInMethod{Title: prefix + scheme.Summary, Schemes: []card.Scheme{scheme}})
	}

	return list.ways
}

// wayList collects the ways of signing in to one agent.
type wayList struct {
	card *card.Card
	ways []SignInMethod
	// usedSchemes holds the names of the schemes that some requirement mentions.
	usedSchemes map[string]bool
}

func (l *wayList) add(way SignInMethod) {
	isListed := slices.ContainsFunc(l.ways, func(other SignInMethod) bool { return other.Title == way.Title })
	if len(way.Schemes) > 0 && !isListed && len(l.ways) < maxWays {
		l.ways = append(l.ways, way)
	}
}

func (l *wayList) addFromCard() {
	for _, requirement := range l.card.SignInOptions() {
		l.add(l.newWay(requirement))
	}

	for _, skill := range l.card.Skills {
		for _, requirement := range skill.Requirements {
			l.addForSkill(skill.Name, requirement)
		}
	}

	for _, scheme := range l.card.Schemes {
		if !l.usedSchemes[scheme.Name] {
			l.add(l.newWay(card.Requirement{{Scheme: scheme.Name}}))
		}
	}
}

// addForSkill adds a skill's requirement. Skills with the same requirement share one way.
func (l *wayList) addForSkill(skill string, requirement card.Requirement) {
	way := l.newWay(requirement)
	for _, scheme := range way.Schemes {
		l.addCardScopes(scheme)
	}

	i := slices.IndexFunc(l.ways, func(other SignInMethod) bool { return strings.HasSuffix(other.Title, way.Title) })
	switch {
	case i < 0:
		way.Title = human.Line(skill, 40) + ": " + way.Title
		way.Skills = []string{skill}
		l.add(way)
	case l.ways[i].Skills != nil:
		l.ways[i].Skills = append(l.ways[i].Skills, skill)
	}
}

// addCardScopes adds the scopes that the card requires to the flows of a skill's scheme, since one token serves both.
func (l *wayList) addCardScopes(scheme card.Scheme) {
	for _, way := range l.ways {
		same := slices.IndexFunc(way.Schemes, func(other card.Scheme) bool { return other.Name == scheme.Name })
		if same < 0 || way.Skills != nil {
			continue
		}

		for i := range scheme.Flows {
			scopes := slices.Concat(scheme.Flows[i].Scopes, way.Schemes[same].Flows[i].Scopes)
			slices.Sort(scopes)
			scheme.Flows[i].Scopes = slices.Compact(scopes)
		}
	}
}

// newWay returns the way that meets a requirement.
// If the requirement names scopes, each flow asks for those rather than for all that it offers.
func (l *wayList) newWay(requirement card.Requirement) SignInMethod {
	way := SignInMethod{Title: l.card.DescribeRequirements(requirement)}
	for _, need := range requirement {
		l.usedSchemes[need.Scheme] = true
		scheme := l.card.Scheme(need.Scheme)
		scheme.Flows = slices.Clone(scheme.Flows)
		if awsSchemePattern.MatchString(scheme.Slot.Prefix) {
			scheme.Kind = AWSSignature
		}

		for i := range scheme.Flows {
			flow := &scheme.Flows[i]
			if len(need.Scopes) > 0 {
				flow.Scopes = need.Scopes
			}

			isOpenID := scheme.Summary == "OpenID Connect" && flow.TokenURL == ""
			if isOpenID && flow.Grant != card.ClientCredentials && !slices.Contains(flow.Scopes, "openid") {
				flow.Scopes = append([]string{"openid"}, flow.Scopes...)
			}
		}

		way.Schemes = append(way.Schemes, scheme)
	}

	return way
}
