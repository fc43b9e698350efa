package card

import (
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

// MatchesDigest reports whether data matches the digest. If there is no digest, any data does.
func (r Remote) MatchesDigest(data []byte) bool {
	if r.Digest == "" {
		return true
	}

	for digest := range strings.FieldsSeq(r.Digest) {
		algorithm, want, _ := strings.Cut(digest, "-")
		newHash := digestHashes[algorithm]
		if newHash == nil {
			continue
		}

		h := newHash()
		h.Write(data)
		if base64.RawStdEncoding.EncodeToString(h.Sum(nil)) == strings.TrimRight(want, "=") {
			return true
		}
	}
	return false
}

// isValidDigest reports whether text has a well-formed hash of a supported algorithm.
func isValidDigest(text string) bool {
	for digest := range strings.FieldsSeq(text) {
		algorithm, encoded, _ := strings.Cut(digest, "-")
		newHash := digestHashes[algorithm]
		sum, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
		if err == nil && newHash != nil && len(sum) == newHash().Size() {
			return true
		}
	}
	return false
}

// RemoteSchemas lists the schemas that the card's skills give by URL.
func (c *Card) RemoteSchemas() []Remote {
	var remotes []Remote
	for _, contract := range c.contracts() {
		if contract.Remote != nil {
			remotes = append(remotes, *contract.Remote)
		}
	}
	return remotes
}

// readRemote reads an entry that gives its schema by URL. The contract has no Doc unless the schema was fetched
// and is valid.
func (r *schemaReader) readRemote(entry node) *Contract {
	link := entry.child("url")
	digest := entry.child("digest")
	address, fragment, _ := strings.Cut(link.Str(), "#")
	if !strings.HasPrefix(address, "https://") {
		r.report(ruleUnusable, link.pointer, "A schema's URL must be https, so %s is not fetched", address)
		return &Contract{Origin: MediaType}
	}

	remote := &Remote{URL: address, Digest: digest.Str()}
	unavailable := &Contract{Origin: MediaType, Remote: remote}

	data, isFetched := r.fetched[address]
	if !isFetched {
		reason := "has not been fetched. Only public hosts are called, and never for a card from a file"
		if remote.Digest == "" {
			reason = "has no digest, so it is only fetched on request"
		}
		r.report(ruleNotFetched, link.pointer, "%s %s", address, reason)
		return unavailable
	}
	r.markChecked(ruleNotFetched)

	if remote.Digest != "" {
		r.markChecked(ruleDigest)
		if !isValidDigest(remote.Digest) { // checkSchemaEntry reports that.
			return unavailable
		}
		if !remote.MatchesDigest(data) {
			r.report(ruleDigest, digest.pointer, "%s does not have this digest", address)
			return unavailable
		}
	}

	doc, err := jsondoc.ParseFile(data)
	if err != nil {
		r.report(ruleUnusable, link.pointer, "%s is not valid JSON: %v", address, err)
		return unavailable
	}

	doc = selectFragment(withDialect(doc, entry), address, fragment)
	contract := NewContract(doc, MediaType)
	contract.Remote = remote
	r.published = append(r.published, publishedSchema{node: link, contract: contract})
	return contract
}

// selectFragment makes a schema of one part of a document. It embeds the whole document, so that the part's
// references still resolve.
func selectFragment(doc *jsondoc.Value, address, fragment string) *jsondoc.Value {
	if fragment == "" {
		return doc
	}

	id := strings.TrimSuffix(doc.Get("$id").Str(), "#")
	if id == "" {
		id = address
	}

	ref := jsondoc.NewObject(jsondoc.Pair("$ref", jsondoc.NewString(id+"#"+fragment)))
	embedded := doc.With("$id", jsondoc.NewString(id))
	return jsondoc.NewObject(
		jsondoc.Pair("$schema", doc.Get("$schema")),
		jsondoc.Pair("allOf", jsondoc.NewArray(ref)),
		jsondoc.Pair("definitions", jsondoc.NewObject(jsondoc.Pair("document", embedded))),
	)
}
