package secret

import (
	"encoding/binary"
	"strings"

	"a2adesk/core/base/frozen"
)

// A hint is four characters of which every named or shaped credential has at least one. Each frame is
// searched for them, so that the usual frame, which has none, is never taken apart.
var hints = newHintSet()

const (
	hintLength   = 4
	hintHashBits = 14
)

type hintSet struct {
	exact map[uint32]bool
	// byHash rules out nearly every position with one load.
	byHash [1 << hintHashBits]bool
}

func newHintSet() *hintSet {
	all := []string{
		"sswo", "sswd", "ssph", "ssco", "toke", "ecre", "oriz", "dent", "ooki", "eare", "key-", "ure=",
		"eyjh", "eyj0", "eyjr", "eyjj", "eyjl", "eyj4", "eyjp", "k_li", "b_pa", "glpa", "aiza", "ya29", "akia", "asia",
		"gho_", "ghp_", "ghr_", "ghs_", "ghu_", "xoxa", "xoxb", "xoxp", "xoxs",
	}

	for _, nameEnding := range []string{"key", "pwd", "jwt", "uth"} {
		for _, after := range `"'\:= ` {
			all = append(all, nameEnding+string(after))
		}
	}

	// The n and the t are those of an escaped line break and tab.
	for _, prefix := range []string{"sk-", "hf_"} {
		for _, before := range "\"'`:=(, nt\n\t" {
			all = append(all, string(before)+prefix)
		}
	}

	set := &hintSet{exact: map[uint32]bool{}}
	for _, hint := range all {
		folded := foldCase(binary.LittleEndian.Uint32([]byte(hint)))
		set.exact[folded] = true
		set.byHash[hashHint(folded)] = true
	}

	return set
}

func foldCase(fourBytes uint32) uint32 { return fourBytes | 0x20202020 }

func hashHint(folded uint32) uint32 { return folded * 0x9e3779b1 >> (32 - hintHashBits) }

// mayHoldCredential is false for text in which no credential could be recognised by its name or its shape.
func mayHoldCredential(text string) bool { return mayHoldSignedURL(text) || hasHint(text) }

// mayHoldCredentialAfter is mayHoldCredential for a frame that follows one for which it was false. A stream's frames
// mostly repeat the same envelope and ids, which need not be searched again.
func mayHoldCredentialAfter(previous, frame string) bool {
	searched := max(commonPrefixLength(previous, frame)-hintLength, 0)
	return mayHoldSignedURL(frame) || hasHint(frame[searched:])
}

// commonPrefixLength rounds down, because comparing whole blocks is much faster.
func commonPrefixLength(a, b string) int {
	limit := min(len(a), len(b))

	length := 0
	for block := 128; block >= 16; block /= 2 {
		for length+block <= limit && a[length:length+block] == b[length:length+block] {
			length += block
		}
	}

	return length
}

func mayHoldSignedURL(text string) bool {
	hasSlash := strings.IndexByte(text, '/') >= 0
	return hasSlash && (strings.IndexByte(text, '?') >= 0 || strings.IndexByte(text, '@') >= 0)
}

func hasHint(text string) bool {
	set := hints

	// The window holds the last eight bytes, with the latest at the top. At first it is as if spaces came before.
	window := uint64(0x20202020) << 32
	rest := frozen.Bytes(text)

	for ; len(rest) >= 4; rest = rest[4:] { // Taking four bytes at a time halves the time for a long text.
		window = window>>32 | uint64(foldCase(binary.LittleEndian.Uint32(rest)))<<32
		if set.has(window>>8) || set.has(window>>16) || set.has(window>>24) || set.has(window>>32) {
			return true
		}
	}

	for _, char := range rest {
		window = window>>8 | uint64(char|0x20)<<56
		if set.has(window >> 32) {
			return true
		}
	}

	return false
}

// has reports whether the low four bytes of a window are a hint.
func (s *hintSet) has(window uint64) bool {
	return s.byHash[hashHint(uint32(window))] && s.exact[uint32(window)]
}
