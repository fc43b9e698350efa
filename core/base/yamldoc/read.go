// Package yamldoc reads and writes the YAML that people keep in Git: teams and suites.
package yamldoc

import (
	"cmp"
	"errors"
	"fmt"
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

// Read fills a struct, and refuses a key that it has no field for. Its error gives the line.
func Read[T any](data []byte, into *T) error {
	text, err := jsondoc.FileText(data)
	if err = cmp.Or(limit.YAML.Check(len(data)), err); err != nil {
		return err
	}

	text = lineEnds.Replace(text)
	tokens := lexer.Tokenize(text)
	if err := screen(tokens); err != nil {
		return err
	}

	file, err := parser.Parse(tokens, 0)
	if err == nil {
		err = decodeFile(file, into)
	}

	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		at := located.GetToken().Position
		return cmp.Or(unseenCause(text, at.Line), fmt.Errorf("line %d, column %d: %s", at.Line, at.Column, located.GetMessage()))
	}

	return err
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// screen refuses the YAML that these files have no use for. It makes every scalar a text, so that the name 007 is not 7.
func screen(tokens token.Tokens) error {
	brackets := 0
	dashes := 0
	line := 0
	for _, t := range tokens {
		if t.Position.Line != line {
			dashes = 0
			line = t.Position.Line
		}

		switch t.Type {
		case token.AliasType: // A few lines of them can stand for gigabytes.
			return fmt.Errorf("line %d has an alias; write its value out", line)
		case token.TagType:
			return fmt.Errorf("line %d has the tag %s; put it in quotes if it is text", line, t.Value)
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType, token.MappingKeyType:
			dashes++
		case token.IntegerType, token.BinaryIntegerType, token.OctetIntegerType, token.HexIntegerType, token.FloatType, token.InfinityType, token.NanType, token.BoolType:
			t.Type = token.StringType
		}

		if brackets+dashes > limit.Depth {
			return tooDeep(line)
		}
	}

	return nil
}

func tooDeep(line int) error {
	return fmt.Errorf("line %d is nested deeper than the limit of %d levels", line, limit.Depth)
}

func decodeFile[T any](file *ast.File, into *T) error {
	documents := slices.DeleteFunc(file.Docs, func(d *ast.DocumentNode) bool { return d.Body == nil || d.Body.Type() == ast.DirectiveType })
	switch len(documents) {
	case 0:
		return nil
	case 1:
		return yaml.NodeToValue(documents[0].Body, into, yaml.Strict())
	}
	return fmt.Errorf("line %d starts a second document; a file holds one", cmp.Or(documents[1].Start, documents[1].Body.GetToken()).Position.Line)
}

// unseenCause names a character on a faulty line that looks like a space and is none.
func unseenCause(text string, number int) error {
	lines := strings.Split(text, "\n")
	line := lines[min(max(number, 1), len(lines))-1]
	if strings.HasPrefix(strings.TrimLeft(line, " "), "\t") {
		return fmt.Errorf("line %d is indented with a tab; use spaces", number)
	}
	if strings.HasPrefix(strings.TrimLeft(line, " -"), "\u00a0") || strings.Contains(line, ":\u00a0") {
		return fmt.Errorf("line %d has a no-break space; use a plain one", number)
	}
	return nil
}
