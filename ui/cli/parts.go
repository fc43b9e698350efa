package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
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

// loadedPart is a part with, for data, its parsed value.
type loadedPart struct {
	protocol.Part
	data *jsondoc.Value
}

func (in *invocation) loadParts(flags partFlags) ([]loadedPart, error) {
	parts := make([]loadedPart, len(flags))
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

func (in *invocation) loadPart(flag partFlag) (part loadedPart, err error) {
	part.Kind = flag.kind
	switch flag.kind {
	case protocol.TextPart:
		part.Content = flag.value
	case protocol.LinkPart:
		part.Part, err = run.LinkPart(flag.value)
	case protocol.FilePart:
		part.Part, err = run.FilePart(flag.value, in.Stdin)
	case protocol.DataPart:
		part.data, err = in.loadJSON(flag.value)
	}

	return part, err
}

func (in *invocation) loadJSON(path string) (*jsondoc.Value, error) {
	file, err := run.FilePart(path, in.Stdin)
	if err != nil {
		return nil, err
	}

	value, err := jsondoc.ParseFile([]byte(file.Content))
	if err != nil {
		return nil, fault.New(fault.Usage, "%s is not valid JSON: %v", file.Filename, err)
	}
	return value, nil
}
