package cli

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
)

// partFlag is a flag that adds a part, with those that describe it.
type partFlag struct {
	load      partLoader
	value     string
	mediaType string
	metadata  string
	// argumentsBefore is how many of the command's arguments came before the flag.
	argumentsBefore int
}

// partLoader makes a part of a flag's value.
type partLoader func(value string, stdin io.Reader) (protocol.Part, error)

// partFlags keeps the parts in the order they were given, whatever their kind.
type partFlags struct {
	list []partFlag
	// flags says how many arguments have been read so far.
	flags *pflag.FlagSet
	// textMetadata is that of the text which is given as an argument.
	textMetadata string
	// misplaced is set if --part-metadata had no part before it, or one that had metadata already.
	misplaced bool
}

func (p *partFlags) register(flags *pflag.FlagSet) {
	p.flags = flags

	add := func(load partLoader) func(string) error {
		return func(value string) error {
			p.list = append(p.list, partFlag{load: load, value: value, argumentsBefore: flags.NArg()})
			return nil
		}
	}

	flags.Func("text", "add a text part with this `text`", add(loadText))
	flags.Func("data", "add a data part from a JSON `file`, or from stdin if it is -", add(loadDataFile))
	flags.Func("file", "add a `file` as a part", add(request.FilePart))
	flags.Func("url", "add a file by its `URL`, which the agent fetches", add(loadLink))

	flags.Func("text-part", "add a text part with this `text`, as --text does", add(loadText))
	flags.Func("data-part", "add a data part from a JSON `file`, from stdin if it is -, or from JSON", add(loadData))
	flags.Func("file-part", "add a `file` as a part, or a URL for the agent to fetch", add(loadFileOrLink))

	flags.Func("media-type", "the media `type` of the part before this flag", p.setLastMediaType)
	flags.Func("part-metadata", "the metadata of the part before this flag, as a JSON `object`", p.setLastMetadata)
}

func (p *partFlags) setLastMediaType(mediaType string) error {
	if len(p.list) == 0 {
		return errors.New("it must follow a flag that adds a part, such as --text, --data, --file or --url")
	}

	p.list[len(p.list)-1].mediaType = mediaType
	return nil
}

// setLastMetadata leaves its errors for later, because pflag would print the value, with its secrets.
func (p *partFlags) setLastMetadata(metadata string) error {
	var target *string
	switch last := len(p.list) - 1; {
	case last >= 0 && p.list[last].argumentsBefore == p.flags.NArg():
		target = &p.list[last].metadata
	case p.flags.NArg() > 0:
		target = &p.textMetadata
	}

	if target == nil || *target != "" {
		p.misplaced = true
		return nil
	}

	*target = metadata
	return nil
}

// withTexts returns the flags' parts, followed by a text part for each of the texts.
func (p *partFlags) withTexts(texts []string) []partFlag {
	all := slices.Clone(p.list)
	for _, text := range texts {
		all = append(all, partFlag{load: loadText, value: text, metadata: p.textMetadata})
	}

	return all
}

func loadParts(flags []partFlag, stdin io.Reader) ([]protocol.Part, error) {
	parts := make([]protocol.Part, len(flags))
	for i, flag := range flags {
		part, err := flag.load(flag.value, stdin)
		if err != nil {
			return nil, err
		}

		part.Metadata, err = request.ObjectText("--part-metadata", flag.metadata)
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

func loadText(text string, _ io.Reader) (protocol.Part, error) { return request.TextPart(text), nil }

func loadLink(address string, _ io.Reader) (protocol.Part, error) { return request.LinkPart(address) }

func loadFileOrLink(value string, stdin io.Reader) (protocol.Part, error) {
	isURL := strings.Contains(value, "://") || strings.HasPrefix(value, "data:") || strings.HasPrefix(value, "urn:")
	if isURL && !exists(value) {
		return request.LinkPart(value)
	}

	return request.FilePart(value, stdin)
}

// loadData takes a file or JSON itself. A value that starts as JSON does is never quoted as a missing file's name.
func loadData(value string, stdin io.Reader) (protocol.Part, error) {
	if exists(value) {
		return loadDataFile(value, stdin)
	}

	data, err := jsondoc.Parse(value)
	switch {
	case err == nil:
		return request.DataPart(data), nil
	case strings.IndexAny(strings.TrimSpace(value), `{["`) == 0:
		return protocol.Part{}, fault.New(fault.Usage, "--data-part is not valid JSON: %v", err)
	default:
		return loadDataFile(value, stdin)
	}
}

func loadDataFile(path string, stdin io.Reader) (protocol.Part, error) {
	data, err := loadJSON(path, stdin)
	if err != nil {
		return protocol.Part{}, err
	}

	return request.DataPart(data), nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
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
