package cli

import (
	"cmp"
	"errors"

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
	flags.Func("url", "add a file by its `URL`, which the agent fetches", add(protocol.LinkPart))

	flags.Func("media-type", "the media `type` of the part before this flag", func(value string) error {
		if len(*p) == 0 {
			return errors.New("it must follow --text, --data, --file or --url")
		}
		(*p)[len(*p)-1].mediaType = value
		return nil
	})
}

func (in *invocation) loadParts(flags partFlags) ([]protocol.Part, error) {
	parts := make([]protocol.Part, len(flags))
	for i, flag := range flags {
		var err error
		parts[i], err = in.loadPart(flag)
		if err != nil {
			return nil, err
		}
		parts[i].MediaType = cmp.Or(flag.mediaType, parts[i].MediaType)
	}

	return parts, nil
}

func (in *invocation) loadPart(flag partFlag) (protocol.Part, error) {
	switch flag.kind {
	case protocol.LinkPart:
		return request.LinkPart(flag.value)
	case protocol.FilePart:
		return request.FilePart(flag.value, in.Stdin)
	case protocol.DataPart:
		data, err := in.loadJSON(flag.value)
		return request.DataPart(data), err
	default:
		return request.TextPart(flag.value), nil
	}
}

func (in *invocation) loadJSON(path string) (*jsondoc.Value, error) {
	file, err := request.FilePart(path, in.Stdin)
	if err != nil {
		return nil, err
	}

	value, err := jsondoc.ParseFile([]byte(file.Content))
	if err != nil {
		return nil, fault.New(fault.Usage, "%s is not valid JSON: %v", file.Filename, err)
	}
	return value, nil
}
