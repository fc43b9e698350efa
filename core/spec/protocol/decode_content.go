package protocol

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"strings"
	"unicode/utf8"

	"a2adesk/core/base/jsondoc"
)

func (d *Decoder) message() *Message {
	if d.json.Peek() == jsondoc.String {
		d.report(ruleType, "", "A message is a string, not an object")
		return &Message{Parts: []Part{{Content: d.json.Text()}}}
	}

	if !d.expect(jsondoc.Object, "message") {
		return nil
	}

	message := new(Message)
	for key := range d.json.Members {
		d.messageMember(message, d.camel(key))
	}

	return message
}

func (d *Decoder) messageMember(m *Message, key string) {
	switch key {
	case "messageId":
		m.ID = d.json.Text()
	case "taskId":
		m.TaskID = d.json.Text()
	case "contextId", "sessionId":
		m.ContextID = d.json.Text()
	case "role":
		role := d.json.Text()
		m.FromUser = role == "ROLE_USER" || role == "user"
		d.legacy = d.legacy || !strings.HasPrefix(role, "ROLE_")
	case "parts", "content":
		d.legacy = d.legacy || key != "parts"
		m.Parts = d.parts()
	case "metadata":
		m.Metadata = d.metadata()
	case "extensions":
		m.Extensions = d.strings(key)
	case "referenceTaskIds":
		m.References = d.strings(key)
	default:
		d.json.Raw()
	}
}

// artifact also takes the flags that 0.1 keeps inside an artifact, for the update that carries it.
func (d *Decoder) artifact(update *Event) Artifact {
	var a Artifact
	for key := range d.object("artifact") {
		switch d.camel(key) {
		case "artifactId":
			a.ID = d.json.Text()
		case "index":
			a.ID = cmp.Or(a.ID, "artifact-"+d.json.Text())
			d.legacy = true
		case "append":
			update.Append = d.json.Raw() == "true" || update.Append
			d.legacy = true
		case "lastChunk":
			update.LastChunk = d.json.Raw() == "true" || update.LastChunk
			d.legacy = true
		case "name":
			a.Name = d.json.Text()
		case "description":
			a.Description = d.json.Text()
		case "parts":
			a.Parts = d.parts()
		case "metadata":
			a.Metadata = d.metadata()
		case "extensions":
			a.Extensions = d.strings(key)
		default:
			d.json.Raw()
		}
	}

	return a
}

func (d *Decoder) parts() []Part {
	var parts []Part
	for range d.array("parts") {
		start := d.json.Mark()
		part := Part{}
		filled := false
		if d.json.Peek() == jsondoc.Object {
			filled = d.part(&part, true)
		} else {
			d.json.Raw()
		}

		if !filled { // Shown as data, so that nothing is hidden.
			d.report(rulePart, "", "A part has no text, data, file or URL")
			part = Part{Kind: DataPart, Content: d.json.Since(start)}
		}

		parts = append(parts, part)
	}

	return parts
}

// part reads a part, or the file object inside a 0.3 one, and reports whether it had content.
func (d *Decoder) part(p *Part, outermost bool) (filled bool) {
	tagged := false
	for key := range d.json.Members {
		key = d.camel(key)
		if d.json.Peek() == jsondoc.Null && (key != "data" || filled) {
			d.json.Raw()
			continue
		}

		switch key {
		case "text":
			p.Kind = TextPart
			p.Content = d.json.Text()
			filled = true
		case "data":
			p.Kind = DataPart
			p.Content = d.json.Raw()
			filled = true
		case "url", "uri", "fileWithUri":
			p.Kind = LinkPart
			p.Content = d.json.Text()
			filled = true
		case "raw", "bytes", "fileWithBytes":
			d.fileBytes(p)
			filled = true
		case "file":
			d.legacy = true
			filled = d.expect(jsondoc.Object, key) && d.part(p, false) || filled
		case "mediaType", "mimeType":
			p.MediaType = d.json.Text()
		case "filename", "name":
			p.Filename = d.json.Text()
		case "metadata":
			p.Metadata = d.metadata()
		case "kind", "type":
			d.legacy = true
			tagged = true
			d.json.Raw()
		default:
			d.json.Raw()
		}
	}

	if d.unwraps && !tagged && outermost {
		d.unwrap(p)
	}

	if p.MediaType == "" && strings.Contains(p.Metadata, `"mimeType"`) {
		metadata, _ := jsondoc.Parse(p.Metadata)
		p.MediaType = metadata.Get("mimeType").Str()
	}

	return filled
}

// fileBytes accepts both base64 alphabets, padded or not, as protobuf's JSON mapping does.
func (d *Decoder) fileBytes(p *Part) {
	text := d.json.Text()
	encoding := base64.RawStdEncoding
	if strings.ContainsAny(text, "-_") {
		encoding = base64.RawURLEncoding
	}

	data, err := encoding.DecodeString(strings.TrimRight(text, "=\r\n"))
	if err != nil {
		d.report(rulePart, "", "A file's bytes are not base64")
		p.Kind = TextPart
		p.Content = text
		return
	}

	p.Kind = FilePart
	p.Content = string(data)
}

// unwrap takes off what 0.3's protobuf puts around a part's content.
func (d *Decoder) unwrap(p *Part) {
	if p.Kind == FilePart {
		d.undoSecondBase64(p)
	} else if data, _ := jsondoc.Parse(p.Content); p.Kind == DataPart && data.Len() == 1 && data.Get("data") != nil {
		p.Content = data.Get("data").String()
	}
}

// undoSecondBase64 reads a file as the Go SDK means it, which fills 0.3's protobuf bytes with their base64.
// A text that merely looks like base64 is left alone, since what it decodes to is not text.
func (d *Decoder) undoSecondBase64(p *Part) {
	data, err := base64.StdEncoding.Strict().DecodeString(p.Content)
	isText := p.MediaType == "" || strings.HasPrefix(p.MediaType, "text/")
	if err == nil && len(p.Content) >= 8 && !strings.ContainsAny(p.Content, "\r\n") && (!isText || http.DetectContentType(data) != "application/octet-stream" && utf8.Valid(data)) {
		p.Content = string(data)
		d.report(ruleTwice, "", "A file's bytes are themselves base64, and were decoded once more")
	}
}

func (d *Decoder) metadata() string {
	if !d.expect(jsondoc.Object, "metadata") {
		return ""
	}
	return d.json.Raw()
}

func (d *Decoder) strings(name string) []string {
	var texts []string
	for range d.array(name) {
		texts = append(texts, d.json.Text())
	}
	return texts
}
