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

// invalidMessageProbes each add one flaw to a message that the agent has accepted, so that the flaw is the only
// reason to refuse it.
var invalidMessageProbes = []probe{
	{
		Rule: finding.Rule{
			ID:       "live-message-required",
			Severity: finding.Warning,
			Section:  "§5.7",
			Legacy:   "§8.1",
			Demand:   "A message without an id, a role or parts is refused.",
			Fix:      "Validate the required fields before starting any work.",
		},
		needsSend: true,
		try:       tryIncompleteMessages,
	},
	{
		Rule: finding.Rule{
			ID:       "live-message-unknown-task",
			Severity: finding.Error,
			Section:  "§3.4.2",
			Legacy:   "§8.2",
			Demand:   "A message to an unknown task gives TaskNotFoundError.",
			Fix:      "Never start a task under an id that the client chose.",
		},
		needsSend: true,
		try:       tryMessageToUnknownTask,
	},
	{
		Rule: finding.Rule{
			ID:       "live-required-extension",
			Severity: finding.Error,
			Section:  "§3.3.4",
			Demand:   "A message that does not ask for a required extension gives ExtensionSupportRequiredError.",
			Fix:      "Check A2A-Extensions, or do not mark the extension as required.",
		},
		needsSend: true,
		try:       tryWithoutExtensions,
	},
	{
		Rule: finding.Rule{
			ID:       "live-media-type",
			Severity: finding.Warning,
			Section:  "§3.1.1",
			Legacy:   "§8.2",
			Demand:   "A part of a media type that the agent does not take gives ContentTypeNotSupportedError.",
			Fix:      "Check each part against the input modes, or declare a wildcard among them.",
		},
		needsSend: true,
		try:       tryUnsupportedMediaType,
	},
}

func tryIncompleteMessages(t *trial) {
	first := t.firstSend()
	if t.skipFor(first.failureReason()) {
		return
	}

	// 0.3 allows an empty list of parts, which its protobuf cannot distinguish from a missing one.
	fields := []string{"messageId", "role"}
	if !t.isLegacy() || t.usesKindTags() {
		fields = append(fields, "parts")
	}

	for _, field := range fields {
		call := first.repeatCall().withParams(t.session, func(params *jsondoc.Value) *jsondoc.Value {
			incomplete := params.Get("message").With(field, nil)
			return params.With("message", incomplete)
		})
		call.malformed = true

		t.checkValidationError("A message without "+field, t.do(call))
	}
}

func tryMessageToUnknownTask(t *trial) {
	first := t.firstSend()
	if t.skipFor(first.failureReason()) {
		return
	}

	call := first.repeatCall()
	call.Message.TaskID = uuid.NewString()
	call.Message.ContextID = ""
	t.expectError("A message to an unknown task", call.expecting(protocol.TaskNotFound))
}

func requiredExtensions(c *card.Card) []string {
	var uris []string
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
		return
	}

	first := t.firstSend()
	if t.skipFor(first.failureReason()) {
		return
	}

	call := first.repeatCall().withEdit(func(r *client.Request) { r.Header.Del("A2A-Extensions") })
	t.expectError("A message that asks for no extension", call.expecting(protocol.ExtensionRequired))
}

func tryUnsupportedMediaType(t *trial) {
	const mediaType = "model/x.a2adesk-probe"

	modes := slices.Clone(t.card().InputModes)
	for _, skill := range t.card().Skills {
		modes = append(modes, skill.InputModes...)
	}

	coversMediaType := func(mode string) bool {
		return strings.HasPrefix(mode, "*") || mode == "model/*" || mode == "file"
	}
	if len(modes) == 0 || slices.ContainsFunc(modes, coversMediaType) {
		t.skip("The card does not limit the media types that the agent takes.")
		return
	}

	first := t.firstSend()
	if t.skipFor(first.failureReason()) {
		return
	}

	// The content is itself valid base64, which the Go SDK requires on 0.3's protobuf.
	file := protocol.Part{Kind: protocol.FilePart, Content: "AAAA", MediaType: mediaType}
	call := first.repeatCall()
	call.FileBytes = protocol.RawBytes
	call.Message.Parts = append(slices.Clone(call.Message.Parts), file)
	t.expectError("A file of type "+mediaType, call.expecting(protocol.ContentTypeNotSupported))
}
