package cli

import (
	"errors"
	"io"
	"slices"

	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
)

// partFlag is one of --text, --data, --file and --url.
type partFlag struct {
	kind      protocol.PartKind
	value     string
	mediaType string
}

// partFlags keeps the parts in the order they were given, whatever their kind.
type partFlags struct {
	list []partFlag
}

func (p *partFlags) register(flags *pflag.FlagSet) {
	add := func(kind protocol.PartKind) func(string) error {
		return func(value string) error {
			p.list = append(p.list, partFlag{kind: kind, value: value})
			return nil
		}
	}

	flags.Func("text", "add a text part with this `text`", add(protocol.TextPart))
	flags.Func("data", "add a data part from a JSON `file`, or from stdin if it is -", add(protocol.DataPart))
	flags.Func("file", "add a `file` as a part", add(protocol.FilePart))
	flags.Func("url", "add a file by its `URL`, which the agent fetches", add(protocol.LinkPart))
	flags.Func("media-type", "the media `type` of the part before this flag", p.setLastMediaType)
}

func (p *partFlags) setLastMediaType(mediaType string) error {
	if len(p.list) == 0 {
		return errors.New("it must follow --text, --data, --file or --url")
	}

	p.list[len(p.list)-1].mediaType = mediaType
	return nil
}

// withTexts returns the flags' parts, followed by a text part for each of the texts.
func (p *partFlags) withTexts(texts []string) []partFlag {
	all := slices.Clone(p.list)
	for _, text := range texts {
		all = append(all, partFlag{kind: protocol.TextPart, value: text})
	}

	return all
}

func loadParts(flags []partFlag, stdin io.Reader) ([]protocol.Part, error) {
	parts := make([]protocol.Part, len(flags))
	for i, flag := range flags {
		part, err := loadPart(flag, stdin)
		if err != nil {
			return nil, err
		}

		if flag.mediaType != "" {
			part.MediaType = flag.mediaType
		}
		parts[i] = part
	}

	return parts, nil
}

func loadPart(flag partFlag, stdin io.Reader) (protocol.Part, error) {
	switch flag.kind {
	case protocol.LinkPart:
		return request.LinkPart(flag.value)
	case protocol.FilePart:
		return request.FilePart(flag.value, stdin)
	case protocol.DataPart:
		data, err := loadJSON(flag.value, stdin)
		if err != nil {
			return protocol.Part{}, err
		}
		return request.DataPart(data), nil
	default:
		return request.TextPart(flag.value), nil
	}
}

// loadJSON reads a JSON file, or stdin if the path is "-".
func loadJSON(path string, stdin io.Reader) (*jsondoc.Value, error) {
	file, err := request.FilePart(path, stdin)
	if err != nil {
		return nil, err
	}

	var value *jsondoc.Value
	text, err := jsondoc.DecodeString(file.Content)
	if err == nil {
		value, err = jsondoc.Parse(text)
	}
	if err != nil {
		return nil, fault.New(fault.Usage, "%s is not valid JSON: %v", file.Filename, err)
	}

	return value, nil
}
