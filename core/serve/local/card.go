package local

import (
	"context"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/serve/cardedit"
	"a2adesk/core/spec/card"
)

// originalAgentKeys are the members of a card that are true only of the agent that published it.
var originalAgentKeys = []string{
	"supportedInterfaces",
	"url",
	"additionalInterfaces",
	"preferredTransport",
	"protocolVersion",
	"signatures",
}

// FindCard loads a card from a file, a URL or a host name.
func FindCard(ctx context.Context, c *client.Client, text string) (*jsondoc.Value, error) {
	ref, err := client.ParseRef(text)
	if err != nil {
		return nil, err
	}

	found, err := c.FindCard(ctx, ref)
	if err != nil {
		return nil, err
	}
	return found.Card.Doc, nil
}

// prepareCard converts a card to 1.0 for serving. It removes the addresses, and the promises that only the card's
// own agent could keep. If doc is nil, it returns an empty card whose Doc is nil.
func prepareCard(doc *jsondoc.Value) (*card.Card, error) {
	if doc == nil {
		return new(card.Card), nil
	}

	original, err := card.Read(card.Source{Data: []byte(doc.String())})
	if err != nil {
		return nil, err
	}

	doc, _ = cardedit.ToV1(original)
	doc = doc.With("capabilities", prepareCapabilities(doc.Get("capabilities")))
	for _, key := range originalAgentKeys {
		doc = doc.With(key, nil)
	}

	return card.Read(card.Source{Data: []byte(doc.String())})
}

// prepareCapabilities turns streaming on, drops the extended card, and makes every extension optional.
func prepareCapabilities(capabilities *jsondoc.Value) *jsondoc.Value {
	extensions := capabilities.Get("extensions").MapChildren(func(_ string, extension *jsondoc.Value) *jsondoc.Value {
		return extension.With("required", nil)
	})

	return capabilities.
		With("streaming", jsondoc.NewBool(true)).
		With("extendedAgentCard", nil).
		With("extensions", extensions)
}
