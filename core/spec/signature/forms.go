package signature

import (
	"bytes"
	"errors"
	"slices"
	"sync"

	a2apb "github.com/a2aproject/a2a-go/v2/a2apb/v1"
	"github.com/go-json-experiment/json/jsontext"

	"a2adesk/core/base/jsondoc"
)

// form is one way to make a payload of a card. The zero form takes the card as it is.
type form struct {
	// dropDefaults follows §8.4.1: fields go if they hold their default, unless REQUIRED or optional.
	dropDefaults bool
	// addRequired restores the REQUIRED fields that protobuf's JSON omits when they hold their default.
	addRequired bool
	// knownOnly reads the card as protobuf does: other fields go, and snake_case ones are respelt.
	knownOnly bool
	// dropEmpty removes null, "", [] and {} at any depth.
	dropEmpty bool
	// dropSchemes matches a slip of the JS SDK: given a card in its own types, it signs none of the security schemes.
	dropSchemes bool
}

// forms are those that signers use, with the ones that cover most first.
var forms = []form{
	{}, // The Go SDK.
	{dropDefaults: true},
	{dropEmpty: true},
	{dropDefaults: true, knownOnly: true},
	{dropDefaults: true, knownOnly: true, addRequired: true},
	{dropDefaults: true, knownOnly: true, dropEmpty: true}, // The JS SDK.
	{dropDefaults: true, knownOnly: true, dropEmpty: true, dropSchemes: true},
}

// payload is a card in canonical form, and the places that hold something which that form leaves out.
type payload struct {
	data []byte
	lost []*place
}

// payloadsOf puts the work off until there is a key to check with.
func payloadsOf(doc *jsondoc.Value) func() ([]payload, error) {
	return sync.OnceValues(func() ([]payload, error) {
		// Readers disagree on which of two equal keys counts, so no signature can vouch for such a card.
		if !jsontext.Value(doc.String()).IsValid() {
			return nil, errors.New("it has the same key twice in one object, or text that is not Unicode")
		}

		unsigned := doc.With("signatures", nil)
		var payloads []payload
		for _, f := range forms {
			p := pruner{form: f}
			data := jsontext.Value(p.message(unsigned, nil, new(a2apb.AgentCard).ProtoReflect().Descriptor()).String())
			if err := data.Canonicalize(); err != nil {
				return nil, err
			}
			if !slices.ContainsFunc(payloads, func(other payload) bool { return bytes.Equal(other.data, data) }) {
				payloads = append(payloads, payload{data, p.lost})
			}
		}

		return payloads, nil
	})
}
