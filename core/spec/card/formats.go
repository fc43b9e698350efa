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

// formatted checks a text whose format is one of our own, which the validator passes over.
func (b *batch) formatted(p place, o *outline) {
	if o.Get("enum") != nil {
		b.try(ruleValue)
	}
	if o.Get("x-tls").IsTrue() {
		b.usesTLS(p)
	}

	switch format := o.Get("format").Str(); {
	case format == "media-type":
		b.mode(p)
	case p.Str() == "":
	case format == "uri":
		b.try(ruleURL)
	case format == "binding":
		b.binding(p)
	case format == "protocol-version":
		b.interfaceVersion(p)
	case format == "jws-header":
		b.signatureHeader(p)
	case format == "base64url":
		if _, err := base64.RawURLEncoding.DecodeString(p.Str()); err != nil {
			b.report(ruleSignature, p.at, "The signature is not base64url without padding")
		}
	}
}

var topLevelTypes = strings.Fields("application text image audio video multipart message model font haptics example *")

func isMediaType(text string) bool {
	name, _, err := mime.ParseMediaType(text)
	top, _, hasSubtype := strings.Cut(name, "/")
	return err == nil && hasSubtype && slices.Contains(topLevelTypes, top)
}

func (j *judge) mode(p place) {
	j.modes[modeKey(p.Str())] = true
	j.namedMode(p)
	if j.claim.isEarliest() { // Its modes were words such as "text".
		return
	}

	j.try(ruleMode)
	if !isMediaType(p.Str()) {
		rule := ruleMode
		if meant := bareModes[strings.ToLower(p.Str())]; meant != "" {
			rule = fixedBy(rule, "Write %q.", meant)
		}
		j.report(rule, p.at, "The mode %q is not a media type", p.Str())
	}
}

var standardBindings = []Binding{JSONRPC, REST, GRPC}

func (b *batch) binding(p place) {
	b.try(ruleBinding)
	if uri, err := url.Parse(p.Str()); slices.Contains(standardBindings, Binding(p.Str())) || err == nil && uri.IsAbs() {
		return
	}

	rule := ruleBinding
	if meant := bindingNamed(p); slices.Contains(standardBindings, meant) {
		rule = fixedBy(rule, "Write %q. Clients pass over a name that they do not know.", meant)
	}
	if b.legacy {
		rule = rule.InLegacy()
	}

	b.report(rule, p.at, "%q is not the name of a standard binding", p.Str())
}

var versionNumber = regexp.MustCompile(`^\d+\.\d+(\.\d+.*)?$`)

func (j *judge) interfaceVersion(p place) {
	j.try(rulePatch)
	switch parts := versionNumber.FindStringSubmatch(p.Str()); {
	case parts == nil || majorMinor(p.Str()) == "":
		j.report(ruleNoVersion, p.at, "%q is not a known protocol version", p.Str())
	case parts[1] != "":
		j.report(fixedBy(rulePatch, "Write %q.", majorMinor(p.Str())), p.at, "The version %s has a patch number", p.Str())
	}
}

func (j *judge) signatureHeader(p place) {
	j.try(ruleSignature)
	decoded, err := base64.RawURLEncoding.DecodeString(p.Str())
	header, _ := jsondoc.Parse(string(decoded))
	if err != nil || header.Kind() != jsondoc.Object {
		j.report(ruleSignature, p.at, "The protected header is not a JSON object in base64url")
		return
	}

	if algorithm := header.Get("alg").Str(); algorithm == "" || strings.EqualFold(algorithm, "none") {
		j.report(ruleSignature, p.at, "The protected header names no algorithm (alg)")
	}
	if !j.claim.current { // 0.3 asks only for a JWS.
		return
	}
	if header.Get("kid").Str() == "" {
		j.report(ruleSignature, p.at, "The protected header names no key (kid)")
	}

	j.try(ruleSignatureType)
	if !strings.EqualFold(header.Get("typ").Str(), "JOSE") {
		j.report(ruleSignatureType, p.at, `The protected header's typ is not "JOSE"`)
	}
}

func (j *judge) addressesUseTLS() {
	for _, address := range j.addresses {
		j.try(ruleAddress)
		j.usesTLS(address)
	}
}

func (j *judge) usesTLS(p place) {
	address, err := url.Parse(p.text())
	if err != nil || address.Host == "" || origin.IsLoopback(address.Hostname()) {
		return
	}

	rule := ruleTLS
	if SchemeFor(address.Hostname()) == "http" {
		rule = rulePrivateTLS
	}

	j.try(rule)
	if address.Scheme == "http" || address.Scheme == "ws" {
		j.report(rule, p.at, "%s is called without TLS", address.Host)
	}
}
