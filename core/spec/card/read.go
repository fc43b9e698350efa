package card

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strings"
	"sync"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/signature"
)

// Source is a card's bytes with what is needed to make sense of them.
type Source struct {
	Data []byte `json:"data"`
	// URL is where the card was fetched from. It is empty for a file or pasted text.
	URL string `json:"url,omitempty"`
	// Schemas holds the schemas that the card names by URL, as they were fetched.
	Schemas map[string][]byte `json:"schemas,omitempty"`
	// Extended is the card that the agent gives once the user has signed in, if it has been fetched.
	Extended []byte `json:"extended,omitempty"`
	// Signature is the verdict on the public card's signatures, once they have been checked.
	Signature signature.Verdict `json:"signature,omitzero"`
	// Home names the agent by what the user gave. Its credentials are kept under that.
	Home string `json:"-"`
}

// Shown returns the bytes of the card that is in use: the extended one, if there is one.
func (s Source) Shown() []byte {
	if s.Extended != nil {
		return s.Extended
	}
	return s.Data
}

type reader struct {
	ledger
	notes
	card     *Card
	source   Source
	from     *url.URL
	root     place
	scopes   []place // The card, then the objects under it that sometimes hold its fields.
	site     bool
	typeRefs map[string]*Contract // Schemas that skills share, by media type.
	hints    map[string]place     // Canonical modes, by skill id.
	borrowed int                  // Values that schemas have taken from elsewhere in the card.
}

// Read reads a card. It fails only if the bytes are not JSON, or have nothing of a card about them.
func Read(source Source) (*Card, error) {
	if err := limit.Document.Check(len(source.Data)); err != nil {
		return nil, fault.New(fault.CardInvalid, "The card is %v", err)
	}

	var doc *jsondoc.Value
	text, err := jsondoc.FileText(source.Data)
	if err == nil {
		doc, err = jsondoc.Parse(text)
	}
	if err != nil {
		return nil, fault.New(fault.CardInvalid, "The card is not valid JSON: %v", err).WithHint("Correct the JSON at that place, then try again.").Because(err)
	}

	if Resemblance(doc) == NoCard {
		return nil, fault.New(fault.CardInvalid, "This JSON is not an agent card: it has no name, skills or capabilities").
			WithHint("An agent usually serves its card at /.well-known/agent-card.json.")
	}

	r := &reader{card: &Card{Doc: doc, Home: source.Home, text: text}, source: source, root: unwrap(doc)}
	r.moved, r.card.trials, r.card.reader = map[string]place{}, sync.OnceValue(r.judge), r
	if source.URL != "" {
		r.from, _ = url.Parse(source.URL)
	}

	r.scopes = scopesOf(r.root)
	r.site = r.isSiteCard()
	r.identity()
	r.interfaces()
	r.capabilities()
	r.security()
	r.card.InputModes = modesOf(r.typed(r.scopes, "defaultInputModes", jsondoc.Array))
	r.card.OutputModes = modesOf(r.typed(r.scopes, "defaultOutputModes", jsondoc.Array))
	r.sharedSchemas()
	r.skills()
	if bytes.Contains(source.Data, []byte("password")) {
		r.card.Passwords = passwordFields(doc)
	}
	if source.Extended != nil {
		return extend(r.card, source)
	}

	return r.card, nil
}

func unwrap(doc *jsondoc.Value) place {
	root := place{Value: doc}
	for _, name := range []string{"agentCard", "card", "result", "data"} {
		if inner := root.child(name); inner.Kind() == jsondoc.Object && root.child("skills").Value == nil &&
			(name == "agentCard" || root.child("name").Value == nil && inner.child("name").Value != nil) {
			return inner
		}
	}
	return root
}

func scopesOf(root place) []place {
	scopes := []place{root}
	for _, name := range []string{"agent", "identity"} {
		if scope := root.child(name); scope.Kind() == jsondoc.Object {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// Likeness says how much a JSON document looks like a card.
type Likeness int

// The degrees of likeness. Many web services answer with a name, so that alone is a weak sign.
const (
	NoCard Likeness = iota
	MaybeCard
	SurelyCard
)

// Resemblance judges whether a document is a card.
func Resemblance(doc *jsondoc.Value) Likeness {
	scopes := scopesOf(unwrap(doc))
	has := func(names ...string) bool {
		return slices.ContainsFunc(scopes, func(scope place) bool {
			return slices.ContainsFunc(names, func(name string) bool { return scope.child(name).Value != nil })
		})
	}

	switch {
	case has("skills", "supportedInterfaces", "defaultInputModes"), has("name") && has("url") && has("capabilities", "protocolVersion"):
		return SurelyCard
	case has("name", "agentName", "displayName", "capabilities"):
		return MaybeCard
	}

	return NoCard
}

func (r *reader) isSiteCard() bool {
	for _, name := range []string{"skills", "supportedInterfaces", "protocolVersion", "preferredTransport"} {
		if r.root.child(name).Value != nil {
			return false
		}
	}
	return slices.ContainsFunc(r.root.child("capabilities").Items(), ofKind(jsondoc.Object))
}

func (r *reader) identity() {
	c := r.card
	c.Name = cmp.Or(r.typed(r.scopes, "name", jsondoc.String).text(), "Unnamed agent")
	c.Description = r.typed(r.scopes, "description", jsondoc.String).text()
	c.Version = r.typed(r.scopes, "version", jsondoc.String).text()
	c.DocumentationURL = r.typed(r.scopes, "documentationUrl", jsondoc.String).text()
	if provider := r.typed(r.scopes, "provider", jsondoc.Object); provider.Kind() == jsondoc.Object {
		c.Provider = r.typed([]place{provider}, "organization", jsondoc.String).text()
		c.ProviderURL = provider.child("url").text()
	} else {
		c.Provider = provider.text()
	}
}

func (r *reader) capabilities() {
	if r.site {
		return
	}

	c := r.card
	capabilities := r.typed(r.scopes, "capabilities", jsondoc.Object)
	scopes := append([]place{capabilities}, r.scopes...)
	listed := func(word string) bool {
		return slices.ContainsFunc(capabilities.list(), func(item string) bool { return strings.EqualFold(jsondoc.CamelCase(item), word) })
	}
	c.Streaming = r.flag(scopes, "streaming") || listed("streaming")
	c.Push = r.flag(scopes, "pushNotifications") || listed("pushNotifications")
	c.Extended = r.flag(scopes, "extendedAgentCard") || r.flag(r.scopes, "supportsAuthenticatedExtendedCard") ||
		r.flag(r.scopes, "supportsExtendedAgentCard")
	extensions := r.typed(scopes, "extensions", jsondoc.Array)
	for i := range extensions.Items() {
		item := extensions.item(i)
		if uri := cmp.Or(item.child("uri").Str(), item.Str()); uri != "" {
			c.Extensions = append(c.Extensions, Extension{uri, r.flag([]place{item}, "required"), item})
		}
	}
}

var bareModes = map[string]string{"text": "text/plain", "json": "application/json", "data": "application/json"}

func modesOf(found place) []string {
	modes := found.list()
	for i, mode := range modes {
		modes[i] = cmp.Or(bareModes[strings.ToLower(mode)], mode)
	}
	return modes
}
