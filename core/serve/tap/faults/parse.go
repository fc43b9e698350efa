package faults

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

const syntaxHint = "Write [AGENT[/SKILL]:]FAULT[,first=N][,polls]. " +
	"FAULT is delay=2s, 503, 429,retry-after=5s, error=InternalError, cut=3 or hang."

// statusPattern matches an HTTP status that stands alone, or after the word for it.
var statusPattern = regexp.MustCompile(`^(?:http ?)?(\d+)$`)

// Typed is a fault as it is typed, such as "Billing/refund:503,first=2". It is read before its agents are known.
type Typed struct {
	// scope is AGENT or AGENT/SKILL, or empty for every agent.
	scope string
	rule  Rule
}

// Parse reads a typed fault.
func Parse(text string) (Typed, error) {
	var typed Typed

	terms := text
	if colon := strings.LastIndex(text, ":"); colon >= 0 {
		typed.scope = strings.TrimSpace(text[:colon])
		terms = text[colon+1:]
	}

	var retryAfter time.Duration
	for term := range strings.SplitSeq(terms, ",") {
		name, value, _ := strings.Cut(term, "=")
		name = strings.ToLower(strings.TrimSpace(name))

		if err := typed.rule.readTerm(name, strings.TrimSpace(value), &retryAfter); err != nil {
			return typed, err
		}
	}

	switch {
	case typed.rule.Kind == "":
		return typed, fault.New(fault.Usage, "It does not say what goes wrong").WithHint(syntaxHint)
	case retryAfter > 0 && typed.rule.Kind != HTTPError:
		return typed, fault.New(fault.Usage, "retry-after goes with an HTTP error, such as 429 or 503")
	case retryAfter > 0:
		typed.rule.Delay = retryAfter
	}

	return typed, typed.rule.CheckValues()
}

func (r *Rule) readTerm(name, value string, retryAfter *time.Duration) (err error) {
	if status := statusPattern.FindStringSubmatch(name); status != nil && value == "" {
		return r.readKind(HTTPError, status[1])
	}

	switch name {
	case "": // A comma too many.
		return nil
	case "first":
		r.First, err = readCount(name, value, 1)
		return err
	case "polls":
		r.IsForPolls = true
		return refuseValue(name, value)
	case "retry-after":
		if _, err := strconv.Atoi(value); err == nil { // The header itself has no unit.
			value += "s"
		}
		*retryAfter, err = readTime(name, value)
		return err
	default:
		return r.readKind(Kind(name), value)
	}
}

func (r *Rule) readKind(kind Kind, value string) (err error) {
	switch kind {
	case Delay:
		r.Delay, err = readTime("delay", value)
	case HTTPError:
		r.Status, err = readCount("http", value, 0)
	case ProtocolError:
		r.Error, err = readError(value)
	case Cut:
		r.Frames = 1
		if value != "" {
			r.Frames, err = readCount("cut", value, 0)
		}
	case Hang:
		err = refuseValue("hang", value)
	default:
		return fault.New(fault.Usage, "There is no fault or option %q", human.Line(string(kind), 40)).
			WithHint(syntaxHint)
	}

	if r.Kind != "" {
		return fault.New(fault.Usage, "It names two faults").WithHint("Give each one a --fault of its own.")
	}
	r.Kind = kind

	return err
}

func refuseValue(name, value string) error {
	if value != "" {
		return fault.New(fault.Usage, "%s takes no value", name)
	}

	return nil
}

func readCount(name, value string, least int) (int, error) {
	count, err := strconv.Atoi(value)
	if err != nil || count < least {
		const format = "%s takes a whole number from %d up, not %q"
		return 0, fault.New(fault.Usage, format, name, least, human.Line(value, 40))
	}

	return count, nil
}

func readTime(name, value string) (time.Duration, error) {
	span, err := yamldoc.ParseSpan(value)
	if err != nil {
		return 0, fault.New(fault.Usage, "%v", err)
	}
	if span == 0 {
		return 0, fault.New(fault.Usage, "%s takes a length of time, as in %s=2s", name, name)
	}

	return time.Duration(span), nil
}

// readError reads an error's name in any binding's spelling, or its JSON-RPC code.
func readError(value string) (fault.Code, error) {
	if value == "" {
		return protocol.InternalError, nil
	}

	for _, code := range Errors {
		if protocol.ErrorHasName(code, value) || strconv.Itoa(protocol.JSONRPCCode(code)) == value {
			return code, nil
		}
	}

	return "", errNoError(value)
}

// For returns the fault's rules for a tap's agents: one for the agent that it names, or else one for each.
func (t Typed) For(agents []*relay.Agent) ([]Rule, error) {
	chosen := agents
	if t.scope != "" {
		agent, skillID, err := findScope(t.scope, agents)
		if err != nil {
			return nil, err
		}

		chosen = []*relay.Agent{agent}
		t.rule.Skill = skillID
	}

	rules := make([]Rule, len(chosen))
	for i, agent := range chosen {
		rules[i] = t.rule
		rules[i].Agent = agent.Name
	}

	return rules, t.rule.CheckValues()
}

// findScope tries each slash as the end of the agent's name, since a name may have one of its own.
func findScope(scope string, agents []*relay.Agent) (agent *relay.Agent, skillID string, err error) {
	name := scope
	for {
		agent = findAgent(agents, strings.TrimSpace(name))
		if agent != nil {
			break
		}

		slash := strings.LastIndex(name, "/")
		if slash < 0 {
			return nil, "", errNoAgent(name, agents)
		}
		name = name[:slash]
	}

	if name == scope {
		return agent, "", nil
	}

	wanted := strings.TrimSpace(scope[len(name)+1:])
	if skill := agent.Card.Skill(wanted); skill != nil {
		return agent, skill.ID, nil
	}

	index := slices.IndexFunc(agent.Card.Skills, func(skill card.Skill) bool {
		return strings.EqualFold(skill.ID, wanted) || strings.EqualFold(skill.Name, wanted)
	})
	if index < 0 {
		return nil, "", errNoSkill(wanted, agent)
	}

	return agent, agent.Card.Skills[index].ID, nil
}

// findAgent returns the agent with a name, in the same case if there is one.
func findAgent(agents []*relay.Agent, name string) (found *relay.Agent) {
	for _, agent := range agents {
		if agent.Name == name {
			return agent
		}
		if found == nil && strings.EqualFold(agent.Name, name) {
			found = agent
		}
	}

	return found
}
