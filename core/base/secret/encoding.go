package secret

import (
	"encoding/base64"
	"html"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// encoding is one form in which an agent may echo a secret, with the text that replaces it.
type encoding struct {
	text        string
	replacement string
}

// base64Masked replaces a secret inside a file, so that the file still decodes, and then shows the mask.
var base64Masked = base64.StdEncoding.EncodeToString([]byte(Masked))

func (e encoding) isDistinctive() bool { return len(e.text) >= MinDistinctiveLength }

func textEncoding(text string) encoding {
	return encoding{text: text, replacement: Masked}
}

func encodingsOf(secret string) []encoding {
	all := []encoding{textEncoding(secret)}
	if len(secret) < minWordLength {
		return all
	}

	quoted := jsondoc.NewString(secret).String()
	inJSON := quoted[1 : len(quoted)-1] // As it reads when JSON is echoed as text.
	inQuery := url.QueryEscape(secret)
	all = append(all,
		textEncoding(inJSON),
		textEncoding(inQuery),
		textEncoding(url.QueryEscape(inQuery)),
		textEncoding(url.PathEscape(secret)),
		textEncoding(html.EscapeString(secret)),
	)
	if len(secret) < MinDistinctiveLength {
		return all
	}

	all = slices.Compact(all)
	for _, text := range slices.Compact([]string{secret, inJSON, inQuery}) {
		all = appendBase64Encodings(all, text)
	}
	return all
}

// appendBase64Encodings appends the forms that text has inside a file. Base64 encodes groups of three bytes,
// so there is one form for each of three alignments.
func appendBase64Encodings(all []encoding, text string) []encoding {
	for shift := range 3 {
		groups := (len(text) - shift) / 3
		aligned := text[shift : shift+3*groups]
		all = append(all, encoding{
			text:        base64.StdEncoding.EncodeToString([]byte(aligned)),
			replacement: base64Masked,
		})
	}
	return all
}

// canSpanChunks reports whether the encoding is also searched for when it is split or cut off.
// Base64 and very short secrets are not.
func (e encoding) canSpanChunks() bool {
	return e.replacement == Masked && len(e.text) >= minWordLength
}

func compareLongestFirst(a, b encoding) int {
	if len(a.text) != len(b.text) {
		return len(b.text) - len(a.text)
	}
	return strings.Compare(a.text, b.text)
}
