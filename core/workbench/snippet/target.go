package snippet

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// chooseTarget takes the setup's interface, or else the first of the card's on which the SDK can send the request.
func (p *plan) chooseTarget(source Source) error {
	chosen := source.Setup.Target
	if p.delivery == run.Console {
		return fault.New(fault.Usage, "A console's frames are not a request")
	}

	if transportNames[chosen.Binding] == "" {
		return fault.New(fault.Usage, "There is no code for the binding %q", human.Line(string(chosen.Binding), 40))
	}

	p.target = chosen
	obstacle := obstacleTo(chosen, source, p.language)
	if obstacle == "" {
		p.noteVersion()
		return nil
	}

	reason := p.sender() + " " + obstacle
	for _, other := range sameVersionFirst(source.Alternatives, chosen.Dialect()) {
		if obstacleTo(other, source, p.language) == "" {
			p.target = other
			p.target.Tenant = cmp.Or(chosen.Tenant, other.Tenant)
			p.note("%s, so this uses the %s %s interface of the agent.", reason, other.Binding.Title(), other.Version)
			p.noteVersion()

			return nil
		}
	}

	hint := "The agent has no other interface on which it could send this."
	if p.language != k6 {
		hint += " Copy it for the shell instead."
	}

	return fault.New(fault.Usage, "%s", reason).WithHint(hint)
}

// sender names what makes the program's calls.
func (p *plan) sender() string {
	if p.language == k6 {
		return "The k6 script"
	}

	return "The " + p.language.Title() + " SDK"
}

func sameVersionFirst(targets []client.Target, version protocol.Version) []client.Target {
	isOther := func(t client.Target) bool { return t.Dialect() != version }
	return append(slices.DeleteFunc(slices.Clone(targets), isOther), targets...)
}

func (p *plan) noteVersion() {
	stated := protocol.WireVersion(p.target.Version)
	if p.usesSDK() && stated != string(p.target.Dialect()) {
		p.note("The interface has version %s. The SDK asks for %s.", stated, p.target.Dialect())
	}
}

// obstacleTo says what keeps an SDK from sending a request unchanged to a target, or is empty.
func obstacleTo(target client.Target, source Source, language Language) string {
	isInQuery := func(c auth.Credential) bool { return c.Slot.In == card.InQuery }
	hasQuery := strings.Contains(target.URL, "?") || slices.ContainsFunc(source.Profile.Credentials, isInQuery)

	switch {
	case language == Shell:
		return ""
	case language == k6:
		return obstacleToK6(target, source)
	case target.Binding == card.WebSocket:
		return "has no WebSocket binding"
	case target.Binding == card.Site:
		return "cannot call a site agent"
	case target.Dialect() == protocol.V01:
		return "does not speak A2A 0.1"
	case target.Binding == card.REST && hasQuery:
		return "loses the query of a REST address"
	case target.UsesLegacyProtobuf() && len(source.Outgoing.Message.References) > 0:
		return "has no field for referenced tasks on this binding of 0.3"
	}

	target.FileBytes = cmp.Or(source.Setup.Options.FileBytes, target.FileBytes)
	for _, part := range source.Outgoing.Message.Parts {
		obstacle := dataObstacle(part, target, language)
		if target.UsesLegacyProtobuf() {
			obstacle = cmp.Or(obstacle, legacyProtobufObstacle(part, target, language))
		}

		if obstacle != "" {
			return obstacle
		}
	}

	return ""
}

func dataObstacle(part protocol.Part, target client.Target, language Language) string {
	if part.Kind != protocol.DataPart {
		return ""
	}

	switch kind := jsondoc.KindOf(part.Content); {
	case kind == jsondoc.Object:
		return ""
	case target.Dialect() == protocol.V03:
		return "sends only objects as data in A2A 0.3"
	case language == Go && target.Binding == card.GRPC:
		return "sends only objects as data over gRPC"
	case language == JavaScript && kind == jsondoc.Null:
		return "cannot send null as data"
	default:
		return ""
	}
}

// legacyProtobufObstacle is for the REST and gRPC bindings of 0.3, on which the SDKs disagree.
func legacyProtobufObstacle(part protocol.Part, target client.Target, language Language) string {
	form := protocol.Base64Bytes
	if language == JavaScript {
		form = protocol.RawBytes
	}

	isFile := part.Kind == protocol.FilePart || part.Kind == protocol.LinkPart
	hasMetadata := part.Metadata != "" || (part.MediaType != "" && !isFile)

	switch {
	case part.Kind == protocol.FilePart && target.FileBytes != form:
		return "sends a file in a form that this agent may not read on this binding of 0.3"
	case language == JavaScript && (hasMetadata || part.Filename != ""):
		return "drops the name and the metadata of a part on this binding of 0.3"
	default:
		return ""
	}
}
