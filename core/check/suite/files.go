package suite

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/variable"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema"
)

// Confine returns the path of a file that a suite names, unless the suite may not read that.
type Confine func(named string) (path string, err error)

// fileReader reads the files that a suite names, each once. Prepare has it read them all, so it never changes while
// the script runs.
type fileReader struct {
	confine Confine
	// variables are for the paths. They have no kept value, so an agent cannot choose a file.
	variables *variable.Set

	// parts and schemas are by the name that the suite gives, and are shared by the reader's copies.
	parts   map[string]protocol.Part
	schemas map[string]*schema.Schema
}

func newFileReader(confine Confine) fileReader {
	return fileReader{confine: confine, parts: map[string]protocol.Part{}, schemas: map[string]*schema.Schema{}}
}

func (f fileReader) with(variables *variable.Set) fileReader {
	f.variables = variables
	return f
}

// name puts the variables into a path.
func (f fileReader) name(written string) (string, error) {
	e := f.variables.Expander()
	named := e.Text(written)

	switch {
	case e.Err() != nil:
		return "", e.Err()
	case e.Secrets() != nil:
		return "", fault.New(fault.Usage, "The path %s cannot hold a secret", written)
	default:
		return named, nil
	}
}

func (f fileReader) read(named string, size limit.Size) ([]byte, error) {
	path, err := f.confine(named)
	if err != nil {
		return nil, err
	}

	data, err := size.ReadFile(path)
	if err != nil {
		cause := cmp.Or(errors.Unwrap(err), err) // The outer error repeats the path.
		return nil, fault.New(fault.Usage, "Cannot read %s: %v", named, cause)
	}

	return data, nil
}

func (f fileReader) part(written string) (protocol.Part, error) {
	named, err := f.name(written)
	if part, isRead := f.parts[named]; isRead || err != nil {
		return part, err
	}

	path, err := f.confine(named)
	if err != nil {
		return protocol.Part{}, err
	}

	part, err := request.FilePart(path, nil)
	if err == nil {
		f.parts[named] = part
	}

	return part, err
}

// schema takes a schema, or the path of one in JSON or YAML. It refuses one of which any part would be ignored.
func (f fileReader) schema(written *jsondoc.Value) (*schema.Schema, error) {
	isPath := written.Kind() == jsondoc.String

	key := written.String()
	var err error
	if isPath {
		key, err = f.name(written.Str())
	}
	if loaded, isLoaded := f.schemas[key]; isLoaded || err != nil {
		return loaded, err
	}

	document := written
	if isPath {
		document, err = f.document(key)
		if err != nil {
			return nil, err
		}
	}

	loaded, err := schema.Load(document)
	if err != nil {
		return nil, fault.New(fault.Usage, "The schema cannot be used: %v", err)
	}
	if len(loaded.Findings) > 0 {
		found := loaded.Findings[0]
		return nil, fault.New(fault.Usage, "The schema has a flaw at %s: %s", cmp.Or(found.Pointer, "/"), found.Message)
	}

	f.schemas[key] = loaded
	return loaded, nil
}

func (f fileReader) document(named string) (document *jsondoc.Value, err error) {
	data, err := f.read(named, limit.YAML)
	if err != nil {
		return nil, err
	}

	if strings.EqualFold(filepath.Ext(named), ".json") {
		document, err = jsondoc.ParseFile(data)
	} else {
		document, err = yamldoc.Tree(string(data))
	}

	switch {
	case err != nil:
		return nil, fault.New(fault.Usage, "%s cannot be read: %v", named, err)
	case document.Kind() != jsondoc.Object || document.Len() == 0:
		return nil, fault.New(fault.Usage, "%s holds no schema", named)
	default:
		return document, nil
	}
}
