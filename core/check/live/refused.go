package live

import (
	"slices"
	"strings"

	"github.com/google/uuid"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// Each of these spoils a message that the agent has taken, so that the flaw is the only reason to refuse it.
var refusedProbes = []probe{
	{Rule: finding.Rule{
		ID: "live-message-required", Severity: finding.Warning, Section: "§5.7", Legacy: "§8.1",
		Demand: "A message without an id, a role or parts is refused.", Fix: "Validate the required fields before starting any work.",
	}, sends: true, try: tryIncompleteMessages},
	{Rule: finding.Rule{
		ID: "live-message-unknown-task", Severity: finding.Error, Section: "§3.4.2", Legacy: "§8.2",
		Demand: "A message to an unknown task gives TaskNotFoundError.", Fix: "Never start a task under an id that the client chose.",
	}, sends: true, try: tryMessageToNoTask},
	{Rule: finding.Rule{
		ID: "live-required-extension", Severity: finding.Error, Section: "§3.3.4",
		Demand: "A message that does not ask for a required extension gives ExtensionSupportRequiredError.",
		Fix:    "Check A2A-Extensions, or do not mark the extension as required.",
	}, sends: true, try: tryWithoutExtensions},
	{Rule: finding.Rule{
		ID: "live-media-type", Severity: finding.Error, Section: "§3.1.1", Legacy: "§8.2",
		Demand: "A part of a media type that the agent does not take gives ContentTypeNotSupportedError.",
		Fix:    "Check each part against the input modes, or declare a wildcard among them.",
	}, legacySeverity: finding.Warning, sends: true, try: tryOddMediaType},
}

func tryIncompleteMessages(t *trial) {
	first := t.opened()
	if !t.needs(first.untaken()) {
		return
	}

	fields := []string{"messageId", "role"}
	if !t.isLegacy() || t.isTagged() { // 0.3 allows an empty list of parts, which its protobuf cannot tell from none.
		fields = append(fields, "parts")
	}

	for _, field := range fields {
		q := first.again().withBody(func(body *jsondoc.Value) *jsondoc.Value {
			return t.withParams(body, func(params *jsondoc.Value) *jsondoc.Value {
				return params.With("message", params.Get("message").With(field, nil))
			})
		})

		q.malformed = true
		t.expectRefusal("A message without "+field, t.ask(q))
	}
}

func tryMessageToNoTask(t *trial) {
	if first := t.opened(); t.needs(first.untaken()) {
		q := first.again()
		q.Message.TaskID = uuid.NewString()
		q.Message.ContextID = ""
		t.expect("A message to an unknown task", q.wanting(protocol.TaskNotFound))
	}
}

func requiredExtensions(c *card.Card) (uris []string) {
	for _, extension := range c.Extensions {
		if extension.Required {
			uris = append(uris, extension.URI)
		}
	}
	return uris
}

func tryWithoutExtensions(t *trial) {
	if len(requiredExtensions(t.card())) == 0 {
		t.skip("The card requires no extension.")
	} else if first := t.opened(); t.needs(first.untaken()) {
		q := first.again().edited(func(r *client.Request) { r.Header.Del("A2A-Extensions") })
		t.expect("A message that asks for no extension", q.wanting(protocol.ExtensionRequired))
	}
}

func tryOddMediaType(t *trial) {
	const oddType = "model/x.a2adesk-probe"
	modes := slices.Clone(t.card().InputModes)
	for _, skill := range t.card().Skills {
		modes = append(modes, skill.InputModes...)
	}

	if len(modes) == 0 || slices.ContainsFunc(modes, func(mode string) bool { return strings.HasPrefix(mode, "*") || mode == "model/*" || mode == "file" }) {
		t.skip("The card does not limit the media types that the agent takes.")
	} else if first := t.opened(); t.needs(first.untaken()) {
		q := first.again()
		// Its bytes are base64 themselves, as the Go SDK wants them to be on 0.3's protobuf.
		q.Message.Parts = append(slices.Clone(q.Message.Parts), protocol.Part{Kind: protocol.FilePart, Content: "AAAA", MediaType: oddType})
		t.expect("A file of type "+oddType, q.wanting(protocol.ContentTypeNotSupported))
	}
}
