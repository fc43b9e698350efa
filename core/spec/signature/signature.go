// Package signature checks the signatures on an agent card, and says what they prove. It does no I/O of its own.
package signature

import (
	"fmt"
	"strings"
	"sync"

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
	// Note explains the state, or says what the signature does not prove.
	Note string `json:"note,omitempty"`
	// Uncovered has pointers to the first 100 fields that a verified signature leaves out. Note counts them all.
	Uncovered []string `json:"uncovered,omitempty"`
}

// Title is the state, unless a verified signature leaves some fields out.
func (v Verdict) Title() string {
	if v.Uncovered != nil {
		return "verified in part"
	}
	return string(v.State)
}

// Describe says whose key was used and what that proves. It does not include the state.
func (v Verdict) Describe() string {
	if v.Signer == "" {
		return v.Note
	}
	return strings.TrimSpace("Checked with " + v.Signer + ". " + v.Note)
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
	signatures := doc.Get("signatures")
	if isEmpty(signatures) {
		return Verdict{State: Unsigned}
	}
	if signatures.Kind() != jsondoc.Array {
		return invalid("The card's signatures should be a JSON array, not a JSON %s.", signatures.Kind())
	}

	v := verifier{
		ring:     newKeyring(keys),
		payloads: sync.OnceValues(func() ([]payload, error) { return buildPayloads(doc) }),
	}

	// If none verifies, report the first invalid signature, or else the first one.
	var worst Verdict
	tried := min(signatures.Len(), maxSignatures)
	for i, entry := range signatures.Items()[:tried] {
		verdict := v.check(entry)
		if verdict.State == Verified {
			return verdict
		}
		if i == 0 || (verdict.State == Invalid && worst.State != Invalid) {
			worst = verdict
		}
	}

	if tried < signatures.Len() {
		total := human.Count(signatures.Len(), "signature")
		worst.Note += fmt.Sprintf(" Only the first %d of %s were tried.", maxSignatures, total)
	}
	return worst
}

func invalid(format string, args ...any) Verdict {
	return Verdict{State: Invalid, Note: fmt.Sprintf(format, args...)}
}

func unverifiable(format string, args ...any) Verdict {
	return Verdict{State: Unverifiable, Note: fmt.Sprintf(format, args...)}
}

type verifier struct {
	ring *keyring
	// payloads is lazy, so that the work is only done once there is a key to check with.
	payloads func() ([]payload, error)
}

func (v verifier) check(entry *jsondoc.Value) Verdict {
	sig, rejection := parseJWS(entry)
	if sig == nil {
		return rejection
	}

	verdict := v.checkWithKeys(sig, v.ring.keysFor(sig))
	hasOnlyEmbeddedKey := sig.embedsKey && sig.keysURL == "" && !v.ring.hasUserKeys()
	if verdict.State != Verified && hasOnlyEmbeddedKey {
		const format = "The signature carries its own key, which proves nothing: " +
			"anyone can sign with a key of their own. %s"
		return unverifiable(format, v.ring.missingKeyNote())
	}
	return verdict
}

func (v verifier) checkWithKeys(sig *jws, set keySet) Verdict {
	if set.problem != "" {
		return Verdict{State: Unverifiable, Note: set.problem}
	}

	const keyNotFound = "The card was signed with %s %s, which is not among %s."
	failure := unverifiable(keyNotFound, sig.algorithm, keyName(sig.keyID), set.title)

	for _, key := range set.candidates(sig) {
		signer := set.describeSigner(key, sig)
		payloads, err := v.payloads()
		if err != nil {
			note := "The card has no canonical form for a signature to cover: " + human.Line(err.Error(), 160) + "."
			return Verdict{State: Invalid, Signer: signer, Note: note}
		}

		for _, p := range payloads {
			if sig.DetachedVerify(p.data, key.Key) == nil {
				return verified(signer, p, set.caveat)
			}
		}

		if sig.matchesKeyID(key) {
			note := "The signature does not match: the card was changed after it was signed, or another key signed it."
			failure = Verdict{State: Invalid, Signer: signer, Note: note}
		}
	}

	return failure
}

func verified(signer string, p payload, caveat string) Verdict {
	verdict := Verdict{State: Verified, Signer: signer, Note: caveat}
	count := len(p.uncovered)
	if count == 0 {
		return verdict
	}

	for _, at := range p.uncovered[:min(count, maxUncovered)] {
		verdict.Uncovered = append(verdict.Uncovered, at.pointer())
	}

	fields := human.Line(verdict.Uncovered[0], 80)
	if count > 1 {
		fields = human.Count(count, "field") + ", such as " + fields
	}

	note := "The signature does not cover " + fields + ", which anyone could have added or changed. " + caveat
	verdict.Note = strings.TrimSpace(note)
	return verdict
}

func keyName(id string) string {
	if id == "" {
		return "key"
	}
	return fmt.Sprintf("key %q", human.Line(id, 80))
}
