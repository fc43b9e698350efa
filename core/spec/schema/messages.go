package schema

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"a2adesk/core/base/human"
)

const mustBe = "Must be "

var typeWords = map[string]string{
	"string":  "text",
	"number":  "a number",
	"integer": "a whole number",
	"boolean": "true or false",
	"array":   "a list",
	"object":  "an object",
	"null":    "null",
}

// failureMessage states in plain words why a value failed a keyword.
func failureMessage(failure jsonschema.ErrorKind) string {
	switch k := failure.(type) {
	case *kind.Type:
		words := make([]string, len(k.Want))
		for i, name := range k.Want {
			words[len(words)-1-i] = typeWords[name] // The library lists null first.
		}
		return mustBe + human.JoinOr(words)
	case *kind.Const:
		return mustBe + listValues([]any{k.Want}, maxListedValues)
	case *kind.Enum:
		return mustBe + listValues(k.Want, maxListedValues)
	case *kind.Format:
		if example, ok := formatExamples[k.Want]; ok {
			return fmt.Sprintf("Must be a valid %s, like %s", k.Want, example)
		}
		return "Must be a valid " + k.Want
	case *kind.Pattern:
		return "Must match the pattern " + human.Line(k.Want, 200)
	case *kind.MinLength:
		if k.Want == 1 {
			return "Must not be empty"
		}
		return "Must have at least " + human.Count(k.Want, "character")
	case *kind.MaxLength:
		return "Must have at most " + human.Count(k.Want, "character")
	case *kind.Minimum:
		return "Must be at least " + Decimal(k.Want)
	case *kind.Maximum:
		return "Must be at most " + Decimal(k.Want)
	case *kind.ExclusiveMinimum:
		return "Must be more than " + Decimal(k.Want)
	case *kind.ExclusiveMaximum:
		return "Must be less than " + Decimal(k.Want)
	case *kind.MultipleOf:
		return "Must be a multiple of " + Decimal(k.Want)
	default:
		return structureFailureMessage(failure)
	}
}

// structureFailureMessage covers the keywords that do not constrain a scalar.
func structureFailureMessage(failure jsonschema.ErrorKind) string {
	switch k := failure.(type) {
	case *kind.MinItems:
		return "Needs at least " + human.Count(k.Want, "item")
	case *kind.MaxItems:
		return "Takes at most " + human.Count(k.Want, "item")
	case *kind.AdditionalItems:
		return "Has " + human.Count(k.Count, "item") + " too many"
	case *kind.UniqueItems:
		return fmt.Sprintf("Items %d and %d are the same", k.Duplicates[0]+1, k.Duplicates[1]+1)
	case *kind.Contains:
		return "Lacks an item of the kind that it must contain"
	case *kind.MinContains:
		return "Needs at least " + human.Count(k.Want, "matching item")
	case *kind.MaxContains:
		return "Takes at most " + human.Count(k.Want, "matching item")
	case *kind.MinProperties:
		return "Needs at least " + human.Count(k.Want, "field")
	case *kind.MaxProperties:
		return "Takes at most " + human.Count(k.Want, "field")
	case *kind.Not:
		return "The schema rules this value out"
	case *kind.FalseSchema:
		return "Not allowed here"
	case *kind.RefCycle:
		return "The schema refers to itself without end"
	default:
		printer := message.NewPrinter(language.English)
		return hideBase.Replace(failure.LocalizedString(printer))
	}
}

const maxListedValues = 8

func listValues(values []any, maxShown int) string {
	if len(values) == 0 {
		return "nothing: the list of allowed values is empty"
	}

	var words []string
	for _, value := range firstN(values, maxShown) {
		words = append(words, human.Line(encodeJSON(value), 60))
	}
	if hidden := len(values) - maxShown; hidden > 0 {
		words = append(words, "one of "+human.Count(hidden, "other"))
	}

	return human.JoinOr(words)
}

func encodeJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It came from JSON, so it can be encoded.
	return strings.TrimSpace(text.String())
}

// Decimal formats a number exactly. It must have a finite decimal expansion, as any number from JSON has.
func Decimal(r *big.Rat) string {
	digits, _ := r.FloatPrec()
	return r.FloatString(digits)
}

// DescribeChoices lists some values in plain words, such as `"a" or "b"`.
func DescribeChoices(choices []Choice) string { return listChoices(choices, maxListedValues) }

func listChoices(choices []Choice, maxShown int) string {
	values := make([]any, len(choices))
	for i, choice := range choices {
		values[i] = toAny(choice.Value)
	}
	return listValues(values, maxShown)
}

// Describe states a bound that has a limit, such as "at least 1" or "less than 10".
func (b Bound) Describe() string {
	switch {
	case b.Upper && b.Exclusive:
		return "less than " + Decimal(b.Value)
	case b.Upper:
		return "at most " + Decimal(b.Value)
	case b.Exclusive:
		return "more than " + Decimal(b.Value)
	default:
		return "at least " + Decimal(b.Value)
	}
}
