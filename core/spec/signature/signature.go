// Package signature checks the signatures on an agent card, and says what they prove. It does no I/O of its own.
package signature

import (
	"fmt"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// State is the outcome of a check.
type State string

// The states. Invalid means that a signature is malformed, or that its key was found and it does not match.
const (
	Verified     State = "verified"
	Invalid      State = "invalid"
	Unverifiable State = "unverifiable"
	Unsigned     State = "unsigned"
)

// Verdict is what a card's signatures prove.
type Verdict struct {
	State State `json:"state"`
	// Signer says whose key it was, such as `your key "k1"`. It is empty if no key was found.
	Signer string `json:"signer,omitempty"`
	// Note says why, or what the signature does not prove.
	Note string `json:"note,omitempty"`
	// Uncovered points at the fields that a verified signature leaves out: the first 100, which the note counts in full.
	Uncovered []string `json:"uncovered,omitempty"`
}

// Keys says where a signer's key may come from.
type Keys struct {
	// CardURL is where the card was served from. It is empty for a file.
	CardURL string
	// Trusted is the user's own JWK set, JWK, or PEM public keys or certificates. If given, no other key counts.
	Trusted []byte
	// Fetch is only called for the origin of CardURL, and once for each address. finalURL is where redirects ended.
	Fetch func(address string) (data []byte, finalURL string, err error)
}

const (
	maxSignatures = 10
	maxUncovered  = 100
)

// Verify checks a card as it was served. One signature that verifies is enough.
func Verify(doc *jsondoc.Value, keys Keys) Verdict {
	list := doc.Get("signatures")
	switch {
	case isBlank(list):
		return Verdict{State: Unsigned}
	case list.Kind() != jsondoc.Array:
		return verdict(Invalid, "The card's signatures should be a JSON array, not a JSON %s.", list.Kind())
	}

	v := verifier{newKeyring(keys), payloadsOf(doc)}
	var worst Verdict
	for _, entry := range list.Items()[:min(list.Len(), maxSignatures)] {
		switch found := v.check(entry); {
		case found.State == Verified:
			return found
		case worst.State == "", found.State == Invalid && worst.State != Invalid:
			worst = found
		}
	}

	if list.Len() > maxSignatures {
		worst.Note += fmt.Sprintf(" Only the first %d of %s were tried.", maxSignatures, human.Count(list.Len(), "signature"))
	}

	return worst
}

func verdict(state State, format string, args ...any) Verdict {
	return Verdict{State: state, Note: fmt.Sprintf(format, args...)}
}

type verifier struct {
	ring     *keyring
	payloads func() ([]payload, error)
}

func (v verifier) check(entry *jsondoc.Value) Verdict {
	sig, refusal := parse(entry)
	if sig == nil {
		return refusal
	}

	found := v.checkWith(sig, v.ring.sourceFor(sig))
	if found.State != Verified && sig.embedsKey && sig.keysURL == "" && !v.ring.isPinned() {
		return verdict(Unverifiable, "The signature carries its own key, which proves nothing: anyone can sign with a key of their own. %s", v.ring.disclaimer())
	}
	return found
}

func (v verifier) checkWith(sig *jws, from source) Verdict {
	if from.problem != "" {
		return Verdict{State: Unverifiable, Note: from.problem}
	}

	failure := verdict(Unverifiable, "The card was signed with %s %s, which is not among %s.", sig.algorithm, keyName(sig.keyID), from.title)
	for _, key := range from.candidates(sig) {
		signer := from.signer(key, sig)
		payloads, err := v.payloads()
		if err != nil {
			return Verdict{State: Invalid, Signer: signer, Note: "The card has no canonical form for a signature to cover: " + human.Line(err.Error(), 160) + "."}
		}

		for _, p := range payloads {
			if sig.DetachedVerify(p.data, key.Key) == nil {
				return verified(signer, p, from.caveat)
			}
		}

		if sig.mayName(key) {
			failure = Verdict{State: Invalid, Signer: signer, Note: "The signature does not match: the card was changed after it was signed, or another key signed it."}
		}
	}

	return failure
}

func verified(signer string, p payload, caveat string) Verdict {
	found := Verdict{State: Verified, Signer: signer, Note: caveat}
	if len(p.lost) == 0 {
		return found
	}

	for _, at := range p.lost[:min(len(p.lost), maxUncovered)] {
		found.Uncovered = append(found.Uncovered, at.pointer())
	}

	example := human.Line(found.Uncovered[0], 80)
	if len(p.lost) > 1 {
		example = human.Count(len(p.lost), "field") + ", such as " + example
	}

	found.Note = strings.TrimSpace("The signature does not cover " + example + ", which anyone could have added or changed. " + caveat)
	return found
}

func keyName(id string) string {
	if id == "" {
		return "key"
	}
	return fmt.Sprintf("key %q", human.Line(id, 80))
}
