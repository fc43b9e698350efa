package signature

import (
	"bytes"
	"errors"
	"slices"

	a2apb "github.com/a2aproject/a2a-go/v2/a2apb/v1"
	"github.com/go-json-experiment/json/jsontext"

	"a2adesk/core/base/jsondoc"
)

// form is one way to turn a card into the payload that is signed. The zero form takes the card as it is.
type form struct {
	// dropDefaults follows §8.4.1: a field that holds its default is dropped, unless it is REQUIRED or optional.
	dropDefaults bool
	// addRequired restores the REQUIRED fields that protobuf's JSON omits when they hold their default.
	addRequired bool
	// knownOnly reads the card as protobuf does: unknown fields are dropped, and snake_case names become camelCase.
	knownOnly bool
	// dropEmpty removes null, "", [] and {} at any depth.
	dropEmpty bool
	// dropSchemes matches a bug in the JS SDK: given a card in its own types, it signs no security schemes.
	dropSchemes bool
	// dropModelDefaults removes the defaults of the Python SDK's 0.3 model, such as a scheme's type.
	dropModelDefaults bool
	// dropFalse matches a bug in the Python SDK 0.3.21 to 0.3.23: it takes false and 0 for empty.
	dropFalse bool

	// pythonJSON writes the payload as json.dumps does, rather than by RFC 8785.
	pythonJSON bool
	// onlyFloats has that write 5 as 5.0, since protobuf holds every free-form number as a float.
	onlyFloats bool
}

// forms lists the forms that signers use. Those that cover most of the card come first.
var forms = []form{
	{}, // The Go SDK.
	{dropDefaults: true},
	{dropEmpty: true},
	{dropEmpty: true, dropModelDefaults: true, pythonJSON: true}, // The Python SDK 0.3.
	{dropDefaults: true, knownOnly: true},
	{dropDefaults: true, knownOnly: true, addRequired: true},
	// The JS SDK, and the Python SDK since it took up RFC 8785.
	{dropDefaults: true, knownOnly: true, dropEmpty: true},
	// The Python SDK 1.0 and 1.1.
	{dropDefaults: true, knownOnly: true, dropEmpty: true, pythonJSON: true, onlyFloats: true},
	// The two bugs.
	{dropEmpty: true, dropModelDefaults: true, dropFalse: true, pythonJSON: true},
	{dropDefaults: true, knownOnly: true, dropEmpty: true, dropSchemes: true},
}

// payload is a card in canonical form.
type payload struct {
	data []byte
	// uncovered locates the content of the card that this form leaves out.
	uncovered []*location
}

// buildPayloads returns the distinct payloads that a card's signatures may cover.
func buildPayloads(doc *jsondoc.Value) ([]payload, error) {
	// Parsers disagree on which of two equal keys counts, so no signature can vouch for such a card.
	if !jsontext.Value(doc.String()).IsValid() {
		return nil, errors.New("it has the same key twice in one object, or text that is not Unicode")
	}

	unsigned := doc.With("signatures", nil)
	cardType := new(a2apb.AgentCard).ProtoReflect().Descriptor()

	var payloads []payload
	for _, f := range forms {
		p := pruner{form: f}
		pruned := p.pruneMessage(unsigned, nil, cardType)
		if f.dropModelDefaults {
			pruned = p.withoutModelDefaults(pruned)
		}

		data, err := f.encode(pruned)
		if err != nil {
			return nil, err
		}

		isDuplicate := slices.ContainsFunc(payloads, func(other payload) bool { return bytes.Equal(other.data, data) })
		if !isDuplicate {
			payloads = append(payloads, payload{data: data, uncovered: p.uncovered})
		}
	}

	return payloads, nil
}

func (f form) encode(pruned *jsondoc.Value) ([]byte, error) {
	if f.pythonJSON {
		return f.appendPythonJSON(nil, pruned), nil
	}

	data := jsontext.Value(pruned.String())
	err := data.Canonicalize()

	return data, err
}
