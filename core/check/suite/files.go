package suite

import (
	"a2adesk/core/base/fault"
	"a2adesk/core/base/variable"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
)

// Confine returns the path of a file that a suite names, unless the suite may not read that.
type Confine func(named string) (path string, err error)

// fileReader reads the files that a suite names, each once.
type fileReader struct {
	// confine is nil for a suite that is not from a file.
	confine Confine
	parts   map[string]protocol.Part
}

func (f *fileReader) part(written string, variables *variable.Set) (protocol.Part, error) {
	path, err := f.path(written, variables)
	if err != nil {
		return protocol.Part{}, err
	}

	if part, isRead := f.parts[path]; isRead {
		return part, nil
	}

	part, err := request.FilePart(path, nil)
	if err == nil {
		f.parts[path] = part
	}

	return part, err
}

func (f *fileReader) path(written string, variables *variable.Set) (string, error) {
	e := variables.Expander()
	named := e.Text(written)

	switch {
	case e.Err() != nil:
		return "", e.Err()
	case e.Secrets() != nil:
		return "", fault.New(fault.Usage, "The path %s cannot hold a secret", written)
	case f.confine == nil:
		return "", fault.New(fault.Usage, "Only a suite that is in a file can read %s", written)
	default:
		return f.confine(named)
	}
}
