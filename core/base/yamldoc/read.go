// Package yamldoc reads and writes the YAML that people keep in Git: teams and suites.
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

// Read decodes YAML into a struct, and refuses a key that the struct has no field for. An *Error gives the line.
func Read[T any](data []byte, into *T) error {
	if err := limit.YAML.Check(len(data)); err != nil {
		return err
	}

	text, err := jsondoc.DecodeText(data)
	if err != nil {
		return err
	}
	text = lineEnds.Replace(text)

	tokens := lexer.Tokenize(text)
	if err := prepareTokens(tokens); err != nil {
		return err
	}

	file, err := parser.Parse(tokens, 0)
	if err != nil {
		return explainError(text, err)
	}
	if err := decodeFile(file, into); err != nil {
		return explainError(text, err)
	}
	return nil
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

func decodeFile[T any](file *ast.File, into *T) error {
	documents := slices.DeleteFunc(file.Docs, func(d *ast.DocumentNode) bool {
		return d.Body == nil || d.Body.Type() == ast.DirectiveType
	})

	switch len(documents) {
	case 0:
		return nil
	case 1:
		return yaml.NodeToValue(documents[0].Body, into, yaml.Strict())
	}

	start := documents[1].Start
	if start == nil {
		start = documents[1].Body.GetToken()
	}
	return errorAbout(start.Position.Line, "starts a second document; a file holds one")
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
