package request

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/frozen"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/typed"
	"a2adesk/core/base/variable"
	"a2adesk/core/spec/protocol"
)

// TextPart makes a part of some text.
func TextPart(text string) protocol.Part {
	return protocol.Part{Kind: protocol.TextPart, Content: text}
}

// DataPart makes a part of a JSON value.
func DataPart(data *jsondoc.Value) protocol.Part {
	return protocol.Part{Kind: protocol.DataPart, Content: data.String()}
}

// FilePart reads a file as a part. If stdin is not nil, the name "-" means stdin.
func FilePart(name string, stdin io.Reader) (protocol.Part, error) {
	var content []byte
	var err error
	if name == "-" && stdin != nil {
		name = "stdin"
		content, err = limit.Attachment.ReadAll(stdin)
	} else {
		content, err = limit.Attachment.ReadFile(name)
	}

	if err != nil {
		return protocol.Part{}, fault.New(fault.Usage, "Cannot send %s: %v", name, cmp.Or(errors.Unwrap(err), err))
	}

	mediaType := cmp.Or(mime.TypeByExtension(filepath.Ext(name)), http.DetectContentType(content))

	return protocol.Part{
		Kind:      protocol.FilePart,
		Content:   frozen.String(content),
		Filename:  filepath.Base(name),
		MediaType: withoutCharset(mediaType),
	}, nil
}

// withoutCharset drops a guessed charset, which agents would fail to match against their input modes.
func withoutCharset(mediaType string) string {
	return strings.TrimSuffix(mediaType, "; charset=utf-8")
}

// LinkPart makes a part of a URL, which the agent is to fetch. One that uses a variable is checked by Expand.
func LinkPart(text string) (protocol.Part, error) {
	text = strings.TrimSpace(text)
	if variable.IsUsedIn(text) {
		return protocol.Part{Kind: protocol.LinkPart, Content: text}, nil
	}

	return parseLink(text, text)
}

// parseLink's error quotes the link as it was written, because a variable in it may be a secret.
func parseLink(text, written string) (protocol.Part, error) {
	address, err := url.Parse(text)
	if err != nil || !isAbsolute(address) {
		return protocol.Part{}, fault.New(fault.Usage, "%q is not a URL", human.Line(written, 200)).
			WithHint("Give all of it, like https://example.com/report.pdf")
	}

	part := protocol.Part{Kind: protocol.LinkPart, Content: text}
	part.MediaType = withoutCharset(mime.TypeByExtension(path.Ext(address.Path)))
	if part.MediaType != "" {
		part.Filename = path.Base(address.Path)
	}

	return part, nil
}

// isAbsolute refuses a relative URL, a Windows drive letter, and a host and port that look like a scheme.
func isAbsolute(address *url.URL) bool {
	if address.Scheme == "data" || address.Scheme == "urn" {
		return true
	}

	return len(address.Scheme) >= 2 && (address.Host != "" || address.Path != "")
}

// ObjectText checks that typed text is a JSON object or blank, and returns it compact.
// The name says what was typed, for the error.
func ObjectText(name, text string) (string, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if text == "" {
		return "", nil
	}

	value, err := jsondoc.Parse(text)
	if err != nil {
		return "", fault.New(fault.Usage, "%s is not valid JSON: %v", name, err)
	}
	if value.Kind() != jsondoc.Object {
		return "", fault.New(fault.Usage, "%s must be a JSON object, and is a JSON %s", name, value.Kind())
	}

	return value.String(), nil
}

// HistoryLength reads how many messages to ask for. Blank text gives nil, which leaves it to the agent.
func HistoryLength(text string) (*int, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}

	digits, _ := typed.NormalizeNumber(text, true)
	length, err := strconv.ParseUint(digits, 10, 31)
	if err != nil {
		const format = "The history length must be a whole number from 0 up, not %q"
		return nil, fault.New(fault.Usage, format, human.Line(text, 40))
	}

	return new(int(length)), nil
}
