// Package yamldoc reads, writes and edits the YAML that people keep in Git: workspaces, teams and suites.
package yamldoc

import (
	"errors"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ExtensionPrefix starts a key that is the user's own, which any struct accepts and ignores.
const ExtensionPrefix = "x-"

// Read decodes YAML into a struct. It refuses a key that the struct has no field for, unless the key starts with
// ExtensionPrefix. An *Error gives the line.
func Read[T any](data []byte, into *T) error {
	text, body, err := parse(string(data))
	if err != nil || body == nil || body.Type() == ast.NullType {
		return err
	}

	err = yaml.NodeToValue(body, into, yaml.Strict(), yaml.AllowFieldPrefixes(ExtensionPrefix))
	return explainError(text, err)
}

// Tree returns a whole document as JSON, or nil if it is empty.
func Tree(source string) (*jsondoc.Value, error) {
	_, body, err := parse(source)
	if err != nil || body == nil {
		return nil, err
	}
	return toJSON(withoutAnchors(body), 0)
}

// parse returns a file's text as UTF-8 with plain line ends, and the body of its document, if it has one.
func parse(source string) (text string, body ast.Node, err error) {
	if err := limit.YAML.Check(len(source)); err != nil {
		return "", nil, err
	}

	text, err = jsondoc.DecodeString(source)
	if err != nil {
		return "", nil, err
	}
	text = lineEnds.Replace(text)

	tokens := lexer.Tokenize(text)
	if err := prepareTokens(tokens); err != nil {
		return "", nil, err
	}

	file, err := parser.Parse(tokens, 0)
	if err != nil {
		return "", nil, explainError(text, err)
	}

	body, err = onlyBody(file)
	return text, body, err
}

// prepareTokens refuses the YAML features that these files do not need. It also marks numbers and booleans as
// strings, so that the name 007 does not become 7.
func prepareTokens(tokens token.Tokens) error {
	brackets := 0
	dashes := 0
	line := 0
	for _, t := range tokens {
		if t.Position.Line != line {
			dashes = 0
			line = t.Position.Line
		}

		switch t.Type {
		case token.AliasType: // A few lines of aliases can expand to gigabytes.
			return errorAbout(line, "has an alias; write its value out")
		case token.TagType:
			return errorAbout(line, "has the tag %s; put it in quotes if it is text", t.Value)
		case token.SequenceStartType, token.MappingStartType:
			if t.Type == token.MappingStartType && t.NextType() == token.MappingStartType {
				return errorAbout(line, `has a variable outside quotes; put the whole value in them, as in "{{name}}"`)
			}
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType, token.MappingKeyType:
			dashes++
		case token.IntegerType, token.BinaryIntegerType, token.OctetIntegerType, token.HexIntegerType,
			token.FloatType, token.InfinityType, token.NanType, token.BoolType:
			t.Type = token.StringType
		}

		if brackets+dashes > limit.Depth {
			return tooDeepError(line)
		}
	}

	return nil
}

func tooDeepError(line int) error {
	return errorAbout(line, "is nested deeper than the limit of %d levels", limit.Depth)
}

func onlyBody(file *ast.File) (ast.Node, error) {
	documents := slices.DeleteFunc(file.Docs, func(d *ast.DocumentNode) bool {
		return d.Body == nil || d.Body.Type() == ast.DirectiveType
	})

	switch len(documents) {
	case 0:
		return nil, nil
	case 1:
		return documents[0].Body, nil
	}

	start := documents[1].Start
	if start == nil {
		start = documents[1].Body.GetToken()
	}
	return nil, errorAbout(start.Position.Line, "starts a second document; a file holds one")
}

// explainError rewrites an error of the YAML library as one line that gives the position.
func explainError(text string, err error) error {
	yamlErr, ok := errors.AsType[yaml.Error](err)
	if !ok || yamlErr.GetToken() == nil {
		return err
	}

	position := yamlErr.GetToken().Position
	if err := checkWhitespace(text, position.Line); err != nil {
		return err
	}
	return errorAt(position.Line, position.Column, yamlErr.GetMessage())
}

// checkWhitespace reports a character that looks like a space but is not one, on the line with the given number.
func checkWhitespace(text string, number int) error {
	lines := strings.Split(text, "\n")
	index := min(max(number, 1), len(lines)) - 1
	line := lines[index]

	if strings.HasPrefix(strings.TrimLeft(line, " "), "\t") {
		return errorAbout(number, "is indented with a tab; use spaces")
	}
	if strings.HasPrefix(strings.TrimLeft(line, " -"), "\u00a0") || strings.Contains(line, ":\u00a0") {
		return errorAbout(number, "has a no-break space; use a plain one")
	}
	return nil
}
