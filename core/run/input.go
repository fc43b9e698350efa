package run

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
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/typed"
	"a2adesk/core/spec/protocol"
)

// FilePart reads a file as a part. If there is a stdin, the name "-" means that.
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
	return protocol.Part{Kind: protocol.FilePart, Content: string(content), Filename: filepath.Base(name), MediaType: withoutCharset(mediaType)}, nil
}

// withoutCharset drops a guess that agents would fail to match against their input modes.
func withoutCharset(mediaType string) string { return strings.TrimSuffix(mediaType, "; charset=utf-8") }

// LinkPart makes a part of a URL, which the agent is to fetch.
func LinkPart(text string) (protocol.Part, error) {
	text = strings.TrimSpace(text)
	address, err := url.Parse(text)
	if err != nil || len(address.Scheme) < 2 || address.Host == "" && address.Path == "" && address.Scheme != "data" && address.Scheme != "urn" {
		return protocol.Part{}, fault.New(fault.Usage, "%q is not a URL", human.Line(text, 200)).WithHint("Give all of it, like https://example.com/report.pdf")
	}

	part := protocol.Part{Kind: protocol.LinkPart, Content: text, MediaType: withoutCharset(mime.TypeByExtension(path.Ext(address.Path)))}
	if part.MediaType != "" {
		part.Filename = path.Base(address.Path)
	}

	return part, nil
}

// ObjectText checks that what was typed for something is a JSON object or nothing, and returns it compact.
func ObjectText(what, text string) (string, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if text == "" {
		return "", nil
	}

	value, err := jsondoc.Parse(text)
	if err != nil {
		return "", fault.New(fault.Usage, "%s is not valid JSON: %v", what, err)
	}
	if value.Kind() != jsondoc.Object {
		return "", fault.New(fault.Usage, "%s must be a JSON object, and is a JSON %s", what, value.Kind())
	}

	return value.String(), nil
}

// HistoryLength reads how many messages to ask for. Nothing leaves it to the agent.
func HistoryLength(text string) (*int, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}

	digits, _ := typed.Number(text, true)
	length, err := strconv.ParseUint(digits, 10, 31)
	if err != nil {
		return nil, fault.New(fault.Usage, "The history length must be a whole number from 0 up, not %q", human.Line(text, 40))
	}
	return new(int(length)), nil
}
