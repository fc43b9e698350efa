package card

import (
	"cmp"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"hash"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// Remote is a schema that the card gives by URL, as Media Type Schemas allows.
type Remote struct {
	// URL has no fragment.
	URL string
	// Digest is in the form of Subresource Integrity, or empty.
	Digest string
}

var digestHashes = map[string]func() hash.Hash{"sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New}

// Verifies reports whether the bytes are those that the card vouches for. With no digest, any are.
func (r Remote) Verifies(data []byte) bool {
	for digest := range strings.FieldsSeq(r.Digest) {
		algorithm, want, _ := strings.Cut(digest, "-")
		if newHash := digestHashes[algorithm]; newHash != nil {
			h := newHash()
			h.Write(data)
			if base64.RawStdEncoding.EncodeToString(h.Sum(nil)) == strings.TrimRight(want, "=") {
				return true
			}
		}
	}

	return r.Digest == ""
}

// Remotes lists the schemas that skills have by URL.
func (c *Card) Remotes() []Remote {
	var remotes []Remote
	for _, contract := range c.contracts() {
		if contract.Remote != nil {
			remotes = append(remotes, *contract.Remote)
		}
	}
	return remotes
}

func (r *reader) remote(entry place) *Contract {
	link := entry.child("url")
	address, fragment, _ := strings.Cut(link.Str(), "#")
	remote := &Remote{address, entry.child("digest").Str()}
	contract := &Contract{Origin: MediaType}
	data, fetched := r.source.Schemas[address]
	switch doc, err := jsondoc.ParseFile(data); {
	case !strings.HasPrefix(address, "https://"):
		r.report(ruleUnusable, link.at, "A schema's URL must be https, so %s is not fetched", address)
		return contract
	case !fetched && remote.Digest == "":
		r.report(ruleRemote, link.at, "%s has no digest, so it is only fetched on request", address)
	case !fetched:
		r.report(ruleRemote, link.at, "%s has not been fetched. Only public hosts are called, and never for a card from a file", address)
	case remote.Digest != "" && !isDigest(remote.Digest): // The judge reports that.
	case !remote.Verifies(data):
		r.report(ruleDigest, entry.child("digest").at, "%s does not have this digest", address)
	case err != nil:
		r.report(ruleUnusable, link.at, "%s is not valid JSON: %v", address, err)
	default:
		contract = NewContract(selectFragment(withDialect(doc, entry), address, fragment), MediaType)
		r.published = append(r.published, publishedSchema{link, contract})
	}

	if fetched {
		r.try(ruleRemote)
	}
	if fetched && remote.Digest != "" {
		r.try(ruleDigest)
	}

	contract.Remote = remote
	return contract
}

// selectFragment makes a schema of one part of a document, whose references must still see the whole.
func selectFragment(doc *jsondoc.Value, address, fragment string) *jsondoc.Value {
	if fragment == "" {
		return doc
	}

	id := cmp.Or(strings.TrimSuffix(doc.Get("$id").Str(), "#"), address)
	return jsondoc.NewObject(
		jsondoc.Pair("$schema", doc.Get("$schema")),
		jsondoc.Pair("allOf", jsondoc.NewArray(jsondoc.NewObject(jsondoc.Pair("$ref", jsondoc.NewString(id+"#"+fragment))))),
		jsondoc.Pair("definitions", jsondoc.NewObject(jsondoc.Pair("document", doc.With("$id", jsondoc.NewString(id))))),
	)
}
