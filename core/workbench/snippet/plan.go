package snippet

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
)

// inlineLimit is for all that is written into the code. A file is read from its path, and does not count.
var inlineLimit = limit.Size{What: "text and data in code", Bytes: 1 << 20}

// plan is what a program does, in no language yet. Each of its strings has markers in place of secrets.
type plan struct {
	language Language
	agent    string
	target   client.Target
	// address is the target's URL from before its secrets were hidden. Only its origin may be written.
	address  *url.URL
	delivery run.Delivery
	// message has the path of each file as its content.
	message         protocol.Message
	requestMetadata string
	options         protocol.Options
	signIn          signIn

	secrets       *secrets
	notes         []string
	roundsNumbers bool
}

func newPlan(source Source, language Language) (*plan, error) {
	if err := checkSize(source); err != nil {
		return nil, err
	}

	p := &plan{
		language: language,
		agent:    source.Setup.Agent,
		delivery: source.Setup.Delivery,
		options:  source.Setup.Options,
		secrets:  newSecrets(source.Mask, source.Outgoing.Secrets),
	}
	for _, note := range source.Notes {
		p.note("%s", note)
	}

	if err := p.chooseTarget(source); err != nil {
		return nil, err
	}

	var err error
	p.address, err = client.ParseEndpoint(p.target.URL, p.target.Binding)
	if err != nil {
		return nil, p.secrets.mask.Error(err)
	}

	if p.delivery == run.Push && language != Shell {
		p.delivery = run.Poll
		p.note("The request waits for a webhook. This program has none, and polls instead.")
	}

	p.agent = p.secrets.mask.Text(p.agent)
	p.addSignIn(source)
	p.addMessage(source)
	p.noteApproval(source)

	if p.secrets.areTooMany() {
		return nil, fault.New(fault.Usage, "The request has more than the limit of %d secrets for code", maxVariables)
	}

	return p, nil
}

// note adds a sentence on one line.
func (p *plan) note(format string, args ...any) {
	text := human.Line(fmt.Sprintf(format, args...), 600)
	if !slices.Contains(p.notes, text) {
		p.notes = append(p.notes, text)
	}
}

// noteRounded names only the first such number.
func (p *plan) noteRounded(digits string) {
	if !p.roundsNumbers {
		p.roundsNumbers = true
		p.note("The SDK holds numbers as doubles here, so it does not send %s exactly.", human.Line(digits, 40))
	}
}

func checkSize(source Source) error {
	message := source.Outgoing.Message

	size := len(message.Metadata) + len(source.Outgoing.RequestMetadata) + len(source.Setup.Options.SiteBody)
	for _, part := range message.Parts {
		size += len(part.Metadata)
		if part.Kind != protocol.FilePart {
			size += len(part.Content)
		}
	}

	if err := inlineLimit.Check(size); err != nil {
		return fault.New(fault.Usage, "The message is %v", err).WithHint("Attach the large part as a file.")
	}

	return nil
}

func (p *plan) addMessage(source Source) {
	s := p.secrets
	message := source.Outgoing.Message
	paths := source.Paths

	message.Parts = slices.Clone(message.Parts)
	for i, part := range message.Parts {
		path := ""
		if part.Kind == protocol.FilePart && len(paths) > 0 {
			path = paths[0]
			paths = paths[1:]
		}

		message.Parts[i] = p.hidePart(part, path)
	}

	if message.TaskID != "" {
		p.note("It answers one task, and works only while that task waits.")
	} else if message.ContextID != "" {
		p.note("It continues a conversation. Leave out the context id to start a new one.")
	}

	message.Metadata = s.hideJSON(message.Metadata, "the metadata")
	message.ContextID = s.hideText(message.ContextID, place{title: "the context id"})
	message.TaskID = s.hideText(message.TaskID, place{title: "the task id"})
	message.Extensions = s.hideTexts(message.Extensions, place{title: "the extensions"})
	message.References = s.hideTexts(message.References, place{title: "the references"})

	p.message = message
	p.requestMetadata = s.hideJSON(source.Outgoing.RequestMetadata, "the request metadata")
	p.options.Constraints = s.hideJSON(p.options.Constraints, "the constraints")
	p.options.SiteBody = s.hideJSON(p.options.SiteBody, "the body")
}

func (p *plan) hidePart(part protocol.Part, path string) protocol.Part {
	s := p.secrets
	name := cmp.Or(s.mask.Text(part.Filename), "that was sent")

	switch {
	case part.Kind == protocol.TextPart:
		part.Content = s.hideText(part.Content, place{title: "the text"})
	case part.Kind == protocol.DataPart:
		part.Content = s.hideJSON(part.Content, "the data")
	case part.Kind == protocol.LinkPart:
		part.Content = s.hideText(part.Content, place{title: "the link"})
	case path != "":
		part.Content = path
	default:
		part.Content = s.ask("FILE", "the path of the file "+name)
	}

	isFile := part.Kind == protocol.FilePart || part.Kind == protocol.LinkPart
	if p.usesSDK() && p.isLegacy() && !isFile {
		part = withTypeInMetadata(part)
	}

	part.Metadata = s.hideJSON(part.Metadata, "the metadata of a part")
	if p.language != Shell { // The command takes a file's name from its path.
		part.Filename = s.hideText(part.Filename, place{title: "the name of a file"})
	}

	return part
}

// withTypeInMetadata does as a send does in 0.3, which has no field for the media type of text or data.
// The SDKs would drop it.
func withTypeInMetadata(part protocol.Part) protocol.Part {
	metadata, _ := jsondoc.Parse(part.Metadata) // Empty metadata is nil.
	if part.MediaType != "" && metadata.Get("mimeType") == nil {
		part.Metadata = metadata.With("mimeType", jsondoc.NewString(part.MediaType)).String()
	}

	part.MediaType = ""
	return part
}

func (p *plan) usesSDK() bool { return p.language != Shell && p.language != k6 }

func (p *plan) isLegacy() bool { return p.target.Dialect() == protocol.V03 }

// tenant is empty before 1.0, which has none.
func (p *plan) tenant() string {
	if p.isLegacy() {
		return ""
	}

	return p.target.Tenant
}

func (p *plan) returnsImmediately() bool { return p.delivery == run.Async || p.delivery == run.Poll }

func (p *plan) hasFile() bool {
	return slices.ContainsFunc(p.message.Parts, func(part protocol.Part) bool { return part.Kind == protocol.FilePart })
}
