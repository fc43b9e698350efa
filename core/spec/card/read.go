package card

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strings"
	"sync"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/signature"
)

// Source is a card's bytes with the context that is needed to read them.
type Source struct {
	Data []byte `json:"data"`
	// URL is where the card was fetched from. It is empty for a file or pasted text.
	URL       string    `json:"url,omitempty"`
	Discovery Discovery `json:"discovery,omitzero"`
	// Schemas holds the schemas that the card names by URL, as they were fetched.
	Schemas map[string][]byte `json:"schemas,omitempty"`
	// Extended is the card that the agent gives once the user has signed in, if it has been fetched.
	Extended []byte `json:"extended,omitempty"`
	// Signature is the verdict on the public card's signatures, once they have been checked.
	Signature signature.Verdict `json:"signature,omitzero"`
	// AccountID selects the account that holds the agent's credentials. It comes from the address that the user gave.
	AccountID string `json:"-"`
}

// Discovery says how a fetched card was reached.
type Discovery struct {
	// GivenURL is the address that the user gave. A saved agent keeps it in its own record.
	GivenURL string `json:"-"`
	// RedirectedFrom is the URL that was asked for, if that redirected to the card.
	RedirectedFrom string `json:"redirectedFrom,omitempty"`
	// PoweredBy is the X-Powered-By header that came with the card.
	PoweredBy string `json:"poweredBy,omitempty"`
}

// ActiveData returns the bytes of the card that is in use: the extended one, if there is one.
func (s Source) ActiveData() []byte {
	if s.Extended != nil {
		return s.Extended
	}
	return s.Data
}

// reader builds a Card from a document.
type reader struct {
	*findingSet
	fieldFinder
	schemas *schemaReader

	card   *Card
	source Source
	// cardURL is nil unless the card was fetched.
	cardURL *url.URL
	// root is the card itself, inside any wrapper.
	root node
	// scopes are the root, and then the objects under it that sometimes hold its fields.
	scopes []node
	isSite bool

	// The rest is recorded for the checker.
	claim           versionClaim
	addresses       []Address
	securitySchemes node
	skillEntries    []skillEntry
	dataExamples    []dataExample
}

// Read reads a card. It fails only if the bytes are not JSON, or do not resemble a card at all.
func Read(source Source) (*Card, error) {
	if err := limit.Document.Check(len(source.Data)); err != nil {
		return nil, fault.New(fault.CardInvalid, "The card is %v", err)
	}

	text, err := jsondoc.DecodeText(source.Data)
	if err != nil {
		return nil, invalidJSONError(err)
	}

	doc, err := jsondoc.ParseTree(text)
	if err != nil {
		return nil, invalidJSONError(err)
	}
	if Detect(doc) == NotACard {
		const message = "This JSON is not an agent card: it has no name, skills or capabilities"
		return nil, fault.New(fault.CardInvalid, message).
			WithHint("An agent usually serves its card at /.well-known/agent-card.json.")
	}

	c := &Card{Doc: doc, AccountID: source.AccountID, URL: source.URL, Discovery: source.Discovery, text: text}
	r := newReader(c, source)
	r.read()
	c.reader = r
	c.trials = sync.OnceValue(func() []finding.Trial { return check(r) })

	if source.Extended != nil {
		return readExtended(c, source)
	}
	return c, nil
}

func invalidJSONError(err error) error {
	return fault.New(fault.CardInvalid, "The card is not valid JSON: %v", err).
		WithHint("Correct the JSON at that place, then try again.").
		WithCause(err)
}

func newReader(c *Card, source Source) *reader {
	root := findRoot(c.Doc)
	findings := newFindingSet()
	r := &reader{
		findingSet:  findings,
		fieldFinder: newFieldFinder(),
		schemas:     newSchemaReader(findings, root, source.Schemas),
		card:        c,
		source:      source,
		root:        root,
		scopes:      scopesOf(root),
		isSite:      isSiteCard(root),
	}

	if source.URL != "" {
		r.cardURL, _ = url.Parse(source.URL)
	}
	return r
}

func (r *reader) read() {
	r.readIdentity()
	r.readInterfaces()
	r.readCapabilities()
	r.readSecurity()

	r.card.InputModes = r.findModes(r.scopes, input.defaultModesKey)
	r.card.OutputModes = r.findModes(r.scopes, output.defaultModesKey)
	r.schemas.readShared(r.card.Extensions)
	r.readSkills()

	if bytes.Contains(r.source.Data, []byte("password")) || bytes.Contains(r.source.Data, []byte("writeOnly")) {
		r.card.PasswordFields = passwordFields(r.card.Doc)
	}
}

// findRoot returns the card in a document, which some agents wrap in another object.
func findRoot(doc *jsondoc.Value) node {
	outer := node{Value: doc}
	if outer.hasAny("skills") {
		return outer
	}
	if inner := outer.child("agentCard"); inner.Kind() == jsondoc.Object {
		return inner
	}
	if outer.hasAny("name") {
		return outer
	}

	for _, key := range []string{"card", "result", "data"} {
		if inner := outer.child(key); inner.hasAny("name") {
			return inner
		}
	}
	return outer
}

func scopesOf(root node) []node {
	scopes := []node{root}
	for _, name := range []string{"agent", "identity"} {
		if scope := root.child(name); scope.Kind() == jsondoc.Object {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// Confidence says how much a JSON document looks like a card.
type Confidence int

// The degrees of likeness. Many web services answer with a name, so that alone is a weak sign.
const (
	NotACard Confidence = iota
	MaybeCard
	DefinitelyCard
)

// Detect estimates whether a document is a card.
func Detect(doc *jsondoc.Value) Confidence {
	scopes := scopesOf(findRoot(doc))
	hasAny := func(names ...string) bool {
		return slices.ContainsFunc(scopes, func(scope node) bool { return scope.hasAny(names...) })
	}

	switch {
	case hasAny("skills", "supportedInterfaces", "defaultInputModes"):
		return DefinitelyCard
	case hasAny("name") && hasAny("url") && hasAny("capabilities", "protocolVersion"):
		return DefinitelyCard
	case hasAny("name", "agentName", "displayName", "capabilities"):
		return MaybeCard
	default:
		return NotACard
	}
}

func isSiteCard(root node) bool {
	if root.hasAny("skills", "supportedInterfaces", "protocolVersion", "preferredTransport") {
		return false
	}
	return slices.ContainsFunc(root.child("capabilities").Items(), hasKind(jsondoc.Object))
}

func (r *reader) readIdentity() {
	c := r.card
	c.Name = r.findString(r.scopes, "name").text()
	if c.Name == "" {
		c.Name = "Unnamed agent"
	}

	c.Description = r.findString(r.scopes, "description").text()
	c.Version = r.findString(r.scopes, "version").text()
	c.DocumentationURL = r.findString(r.scopes, "documentationUrl").text()

	if provider := r.findObject(r.scopes, "provider"); provider.Kind() == jsondoc.Object {
		c.Provider = r.findString([]node{provider}, "organization").text()
		c.ProviderURL = provider.child("url").text()
	} else {
		c.Provider = provider.text()
	}
}

func (r *reader) readCapabilities() {
	if r.isSite {
		return
	}

	capabilities := r.findObject(r.scopes, "capabilities")
	scopes := append([]node{capabilities}, r.scopes...)

	// Some cards give their capabilities as a list of words.
	isListed := func(name string) bool {
		return slices.ContainsFunc(capabilities.list(), func(item string) bool {
			return strings.EqualFold(jsondoc.CamelCase(item), name)
		})
	}

	c := r.card
	c.Streaming = r.findFlag(scopes, "streaming") || isListed("streaming")
	c.Push = r.findFlag(scopes, "pushNotifications") || isListed("pushNotifications")
	c.Extended = r.findFlag(scopes, "extendedAgentCard") ||
		r.findFlag(r.scopes, "supportsAuthenticatedExtendedCard") ||
		r.findFlag(r.scopes, "supportsExtendedAgentCard")

	for entry := range r.findArray(scopes, "extensions").items {
		uri := cmp.Or(entry.child("uri").Str(), entry.Str())
		if uri == "" {
			continue
		}

		required := r.findFlag([]node{entry}, "required")
		c.Extensions = append(c.Extensions, Extension{URI: uri, Required: required, entry: entry})
	}
}

// shorthandModes has the media type for each word that cards use in place of one.
var shorthandModes = map[string]string{"text": "text/plain", "json": "application/json", "data": "application/json"}

func (f fieldFinder) findModes(scopes []node, name string) []string {
	modes := f.findArray(scopes, name).list()
	for i, mode := range modes {
		if mediaType, ok := shorthandModes[strings.ToLower(mode)]; ok {
			modes[i] = mediaType
		}
	}
	return modes
}
