package cli

import (
	"cmp"
	"errors"
	"mime"
	"net/http"
	"path/filepath"

	"github.com/spf13/pflag"

	"a2adesk/core/fault"
	"a2adesk/core/jsondoc"
	"a2adesk/core/limit"
	"a2adesk/core/protocol"
)

// partFlag is one of --text, --data and --file.
type partFlag struct {
	kind      protocol.PartKind
	value     string
	mediaType string
}

// partFlags keeps the parts in the order they were given, whatever their kind.
type partFlags []partFlag

func (p *partFlags) register(flags *pflag.FlagSet) {
	add := func(kind protocol.PartKind) func(string) error {
		return func(value string) error {
			*p = append(*p, partFlag{kind: kind, value: value})
			return nil
		}
	}
	flags.Func("text", "add a text part with this `text`", add(protocol.TextPart))
	flags.Func("data", "add a data part from a JSON `file`, or from stdin if it is -", add(protocol.DataPart))
	flags.Func("file", "add a `file` as a part", add(protocol.FilePart))
	flags.Func("media-type", "the media `type` of the part before this flag", func(value string) error {
		if len(*p) == 0 {
			return errors.New("it must follow --text, --data or --file")
		}
		(*p)[len(*p)-1].mediaType = value
		return nil
	})
}

// loadedPart is a part with, for data, its parsed value.
type loadedPart struct {
	protocol.Part
	data *jsondoc.Value
}

func (in *invocation) loadParts(flags partFlags) ([]loadedPart, error) {
	if len(flags) == 0 {
		return nil, fault.New(fault.Usage, "There is nothing to send").WithHint("Add --text, --data or --file.")
	}
	parts := make([]loadedPart, len(flags))
	for i, flag := range flags {
		parts[i].Part = protocol.Part{Kind: flag.kind, Content: flag.value, MediaType: flag.mediaType}
		if flag.kind == protocol.TextPart {
			continue
		}
		name, content, err := flag.value, []byte(nil), error(nil)
		if flag.value == "-" {
			name = "stdin"
			content, err = limit.Attachment.ReadAll(in.Stdin)
		} else {
			content, err = limit.Attachment.ReadFile(flag.value)
		}
		if err != nil {
			return nil, fault.New(fault.Usage, "Cannot send %s: %v", name, cmp.Or(errors.Unwrap(err), err))
		}
		if flag.kind == protocol.FilePart {
			parts[i].Content, parts[i].Filename = string(content), filepath.Base(name)
			parts[i].MediaType = cmp.Or(flag.mediaType, mime.TypeByExtension(filepath.Ext(name)), http.DetectContentType(content))
		} else if parts[i].data, err = jsondoc.ParseFile(content); err != nil {
			return nil, fault.New(fault.Usage, "%s is not valid JSON: %v", name, err)
		}
	}
	return parts, nil
}
