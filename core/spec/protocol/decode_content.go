package protocol

import (
	"encoding/base64"
	"net/http"
	"strings"
	"unicode/utf8"

	"a2adesk/core/base/jsondoc"
)

func (d *Decoder) readMessage() *Message {
	if d.json.Peek() == jsondoc.String {
		d.report(ruleWrongType, "", "A message is a string, not an object")
		return &Message{Parts: []Part{{Content: d.json.Text()}}}
	}
	if !d.expect(jsondoc.Object, "message") {
		return nil
	}

	message := new(Message)
	for key := range d.json.Members {
		d.readMessageField(message, d.normalizeKey(key))
	}

	return message
}

func (d *Decoder) readMessageField(m *Message, key string) {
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
		if !strings.HasPrefix(role, "ROLE_") {
			d.needsReencoding = true
		}
	case "parts":
		m.Parts = d.readParts()
	case "content":
		d.needsReencoding = true
		m.Parts = d.readParts()
	case "metadata":
		m.Metadata = d.readMetadata()
	case "extensions":
		m.Extensions = d.readStrings(key)
	case "referenceTaskIds":
		m.References = d.readStrings(key)
	default:
		d.json.Raw()
	}
}

// readArtifact reads an artifact. 0.1 keeps an update's flags inside the artifact, so it also sets those on update.
func (d *Decoder) readArtifact(update *Event) Artifact {
	var a Artifact
	for key := range d.members("artifact") {
		switch d.normalizeKey(key) {
		case "artifactId":
			a.ID = d.json.Text()
		case "index":
			index := d.json.Text()
			if a.ID == "" {
				a.ID = "artifact-" + index
			}
			d.needsReencoding = true
		case "append":
			if d.readFlag() {
				update.Append = true
			}
			d.needsReencoding = true
		case "lastChunk":
			if d.readFlag() {
				update.LastChunk = true
			}
			d.needsReencoding = true
		case "name":
			a.Name = d.json.Text()
		case "description":
			a.Description = d.json.Text()
		case "parts":
			a.Parts = d.readParts()
		case "metadata":
			a.Metadata = d.readMetadata()
		case "extensions":
			a.Extensions = d.readStrings(key)
		default:
			d.json.Raw()
		}
	}

	return a
}

func (d *Decoder) readParts() []Part {
	var parts []Part
	for range d.items("parts") {
		start := d.json.Mark()
		part := Part{}
		hasContent := false
		if d.json.Peek() == jsondoc.Object {
			hasContent = d.readPart(&part, true)
		} else {
			d.json.Raw()
		}

		if !hasContent { // Shown as data, so that nothing is hidden.
			d.report(ruleBadPart, "", "A part has no text, data, file or URL")
			part = Part{Kind: DataPart, Content: d.json.Since(start)}
		}

		parts = append(parts, part)
	}

	return parts
}

// readPart reads a part, or the file object inside a 0.3 part, and reports whether it had content.
func (d *Decoder) readPart(p *Part, isOutermost bool) (hasContent bool) {
	hasKind := false
	for key := range d.json.Members {
		key = d.normalizeKey(key)

		// Null means that a member is left out, but it is valid data in a part that has no other content.
		nullIsContent := key == "data" && !hasContent
		if d.json.Peek() == jsondoc.Null && !nullIsContent {
			d.json.Raw()
			continue
		}

		switch key {
		case "text":
			p.Kind = TextPart
			p.Content = d.json.Text()
			hasContent = true
		case "data":
			p.Kind = DataPart
			p.Content = d.json.Raw()
			hasContent = true
		case "url", "uri", "fileWithUri":
			p.Kind = LinkPart
			p.Content = d.json.Text()
			hasContent = true
		case "raw", "bytes", "fileWithBytes":
			d.readFileBytes(p)
			hasContent = true
		case "file":
			d.needsReencoding = true
			if d.expect(jsondoc.Object, key) && d.readPart(p, false) {
				hasContent = true
			}
		case "mediaType", "mimeType":
			p.MediaType = d.json.Text()
		case "filename", "name":
			p.Filename = d.json.Text()
		case "metadata":
			p.Metadata = d.readMetadata()
		case "kind", "type":
			d.needsReencoding = true
			hasKind = true
			d.json.Raw()
		default:
			d.json.Raw()
		}
	}

	if d.unwrapsParts && !hasKind && isOutermost {
		d.unwrapPart(p)
	}

	if p.Kind == LinkPart && isOutermost {
		p.readDataURI()
	}

	p.readLegacyMediaType()
	return hasContent
}

// readLegacyMediaType looks in the metadata, since text and data have no field for it before 1.0.
func (p *Part) readLegacyMediaType() {
	if p.MediaType == "" && strings.Contains(p.Metadata, `"mimeType"`) {
		metadata, _ := jsondoc.Parse(p.Metadata)
		p.MediaType = metadata.Get("mimeType").Str()
	}
}

func (d *Decoder) readFileBytes(p *Part) {
	text := d.json.Text()
	data, err := decodeBase64(text)
	if err != nil {
		d.report(ruleBadPart, "", "A file's bytes are not base64")
		p.Kind = TextPart
		p.Content = text
		return
	}

	p.Kind = FilePart
	p.Content = string(data)
}

// decodeBase64 accepts both alphabets, padded or not, as protobuf's JSON mapping does.
func decodeBase64(text string) ([]byte, error) {
	encoding := base64.RawStdEncoding
	if strings.ContainsAny(text, "-_") {
		encoding = base64.RawURLEncoding
	}

	return encoding.DecodeString(strings.TrimRight(text, "=\r\n"))
}

// unwrapPart removes what 0.3's protobuf puts around a part's content.
func (d *Decoder) unwrapPart(p *Part) {
	switch p.Kind {
	case FilePart:
		d.undoSecondBase64(p)
	case DataPart:
		wrapper, _ := jsondoc.Parse(p.Content)
		if data := wrapper.Get("data"); data != nil && wrapper.Len() == 1 {
			p.Content = data.String()
		}
	}
}

// undoSecondBase64 decodes a file once more, because the Go SDK fills the bytes of 0.3's protobuf with base64.
func (d *Decoder) undoSecondBase64(p *Part) {
	data, err := base64.StdEncoding.Strict().DecodeString(p.Content)
	if err != nil || len(p.Content) < 8 || strings.ContainsAny(p.Content, "\r\n") {
		return
	}

	// A text that only happens to look like base64 does not decode to text.
	shouldBeText := p.MediaType == "" || strings.HasPrefix(p.MediaType, "text/")
	if shouldBeText && !looksLikeText(data) {
		return
	}

	p.Content = string(data)
	d.report(ruleEncodedTwice, "", "A file's bytes are themselves base64, and were decoded once more")
}

func looksLikeText(data []byte) bool {
	return http.DetectContentType(data) != "application/octet-stream" && utf8.Valid(data)
}

func (d *Decoder) readMetadata() string {
	if !d.expect(jsondoc.Object, "metadata") {
		return ""
	}
	return d.json.Raw()
}

func (d *Decoder) readStrings(name string) []string {
	var texts []string
	for range d.items(name) {
		texts = append(texts, d.json.Text())
	}
	return texts
}
