package card

import (
	"encoding/base64"
	"mime"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/origin"
)

// formatChecker checks strings against the custom formats in our schemas, which the validator ignores.
type formatChecker struct {
	*checker
	// isLegacySchema is set while the card is validated against the schema of 0.3.
	isLegacySchema bool
}

func (c formatChecker) checkFormat(n node, want *schemaNode) {
	if want.Get("enum") != nil {
		c.markChecked(ruleUnknownValue)
	}
	if want.Get("x-tls").IsTrue() {
		c.checkTLS(n)
	}

	format := want.Get("format").Str()
	if format == "media-type" {
		c.checkMode(n)
		return
	}
	if n.Str() == "" {
		return
	}

	switch format {
	case "uri":
		c.markChecked(ruleURL)
	case "binding":
		c.checkBinding(n)
	case "protocol-version":
		c.checkInterfaceVersion(n)
	case "jws-header":
		c.checkSignatureHeader(n)
	case "base64url":
		if _, err := base64.RawURLEncoding.DecodeString(n.Str()); err != nil {
			c.report(ruleSignature, n.pointer, "The signature is not base64url without padding")
		}
	}
}

var topLevelTypes = []string{
	"application", "text", "image", "audio", "video", "multipart",
	"message", "model", "font", "haptics", "example", "*",
}

func isMediaType(text string) bool {
	name, _, err := mime.ParseMediaType(text)
	if err != nil {
		return false
	}

	topLevel, _, hasSubtype := strings.Cut(name, "/")
	return hasSubtype && slices.Contains(topLevelTypes, topLevel)
}

func (c formatChecker) checkMode(n node) {
	mode := n.Str()
	c.modes[ModeKey(mode)] = true
	c.checkNamedMode(n)
	if c.claim.isOnlyV01() { // The modes of 0.1 are words such as "text".
		return
	}

	c.markChecked(ruleMode)
	if isMediaType(mode) {
		return
	}

	rule := ruleMode
	if intended := shorthandModes[strings.ToLower(mode)]; intended != "" {
		rule = withFix(rule, "Write %q.", intended)
	}
	c.report(rule, n.pointer, "The mode %q is not a media type", mode)
}

// checkNamedMode checks that a mode such as application/json;schema=order names a schema that the card has.
func (c formatChecker) checkNamedMode(n node) {
	mode := n.Str()
	if !strings.Contains(mode, ";") {
		return
	}

	mediaType, params, _ := mime.ParseMediaType(mode)
	name := params["schema"]
	if mediaType != "application/json" || name == "" || strings.Contains(name, "://") {
		return
	}

	c.markChecked(ruleSchemaNotFound)
	switch {
	case c.schemas.named.Get(name) != nil:
		c.usesNamedSchemas = true
	case c.schemas.byMode[ModeKey(mode)] == nil:
		c.report(ruleSchemaNotFound, n.pointer, "The card has no schema called %q under schemas", name)
	}
}

var standardBindings = []Binding{JSONRPC, REST, GRPC}

func (c formatChecker) checkBinding(n node) {
	c.markChecked(ruleBinding)

	name := n.Str()
	if slices.Contains(standardBindings, Binding(name)) {
		return
	}
	if uri, err := url.Parse(name); err == nil && uri.IsAbs() {
		return
	}

	rule := ruleBinding
	if intended := parseBinding(n.text()); slices.Contains(standardBindings, intended) {
		rule = withFix(rule, "Write %q. Clients pass over a name that they do not know.", intended)
	}
	if c.isLegacySchema {
		rule = rule.ForLegacy()
	}
	c.report(rule, n.pointer, "%q is not the name of a standard binding", name)
}

// versionNumber captures a version's patch number, if it has one.
var versionNumber = regexp.MustCompile(`^\d+\.\d+(\.\d+.*)?$`)

func (c formatChecker) checkInterfaceVersion(n node) {
	c.markChecked(rulePatch)

	version := n.Str()
	short := majorMinor(version)
	match := versionNumber.FindStringSubmatch(version)
	switch {
	case match == nil || short == "":
		c.report(ruleNoVersion, n.pointer, "%q is not a known protocol version", version)
	case match[1] != "":
		c.report(withFix(rulePatch, "Write %q.", short), n.pointer, "The version %s has a patch number", version)
	}
}

func (c formatChecker) checkSignatureHeader(n node) {
	c.markChecked(ruleSignature)

	decoded, err := base64.RawURLEncoding.DecodeString(n.Str())
	header, _ := jsondoc.Parse(string(decoded))
	if err != nil || header.Kind() != jsondoc.Object {
		c.report(ruleSignature, n.pointer, "The protected header is not a JSON object in base64url")
		return
	}

	if algorithm := header.Get("alg").Str(); algorithm == "" || strings.EqualFold(algorithm, "none") {
		c.report(ruleSignature, n.pointer, "The protected header names no algorithm (alg)")
	}
	if !c.claim.isCurrent { // 0.3 asks only for a JWS.
		return
	}

	if header.Get("kid").Str() == "" {
		c.report(ruleSignature, n.pointer, "The protected header names no key (kid)")
	}

	c.markChecked(ruleSignatureType)
	if !strings.EqualFold(header.Get("typ").Str(), "JOSE") {
		c.report(ruleSignatureType, n.pointer, `The protected header's typ is not "JOSE"`)
	}
}

func (c *checker) checkAddresses() {
	for _, address := range c.addresses {
		c.markChecked(ruleAddress)
		c.checkTLS(address.node)
	}
}

func (c *checker) checkTLS(n node) {
	address, err := url.Parse(n.text())
	if err != nil || address.Host == "" || origin.IsLoopback(address.Hostname()) {
		return
	}

	rule := ruleTLS
	if isPrivateHost(address.Hostname()) {
		rule = rulePrivateTLS
	}

	c.markChecked(rule)
	if address.Scheme == "http" || address.Scheme == "ws" {
		c.report(rule, n.pointer, "%s is called without TLS", address.Host)
	}
}
