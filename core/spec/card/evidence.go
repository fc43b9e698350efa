package card

import (
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
)

const (
	maxEvidence = 160
	// maxNestedEvidence is the limit for a string inside a list or an object.
	maxNestedEvidence = maxEvidence / 4
	// maxEvidenceDepth is the depth at which lists and objects are abbreviated.
	maxEvidenceDepth = 2
	// maxMaskedBytes is how much of a text is masked before it is shortened. It has room for any key.
	maxMaskedBytes = 64 << 10
	// minMaskedPrefix is the shortest start of a secret that is masked where a text was cut off.
	minMaskedPrefix = 12
	// maxReplacerArgs bounds the work for a card that is full of secrets.
	maxReplacerArgs = 100_000
)

// newMask returns a function that hides the given secrets in a text, even if the text was cut off inside one.
func newMask(secrets []string) func(string) string {
	if len(secrets) == 0 {
		return func(text string) string { return text }
	}

	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })

	oldNew := make([]string, 0, 2*len(secrets))
	for _, text := range secrets {
		replacement := secret.Masked
		if strings.HasSuffix(text, "@") { // Keep a URL's punctuation, so that it stays readable.
			replacement = text[:1] + secret.Masked + "@"
		}
		oldNew = append(oldNew, text, replacement)
	}

	for _, text := range secrets {
		longest := min(len(text)-1, maxEvidence)
		for length := longest; length >= minMaskedPrefix && len(oldNew) < maxReplacerArgs; length-- {
			oldNew = append(oldNew, text[:length]+"…", secret.Masked)
		}
	}

	return strings.NewReplacer(oldNew...).Replace
}

// evidenceAt shows the start of the value at a pointer. For a missing field it shows the object that lacks it.
func evidenceAt(doc *jsondoc.Value, pointer string, mask func(string) string) string {
	for doc.At(pointer) == nil {
		pointer = parentPointer(pointer)
	}

	w := evidenceWriter{mask: mask}
	w.writeValue(doc.At(pointer), 0)
	return human.Line(w.out.String(), maxEvidence)
}

// evidenceWriter writes abbreviated JSON with its secrets masked.
type evidenceWriter struct {
	out  strings.Builder
	mask func(string) string
}

func (w *evidenceWriter) writeValue(v *jsondoc.Value, depth int) {
	switch v.Kind() {
	case jsondoc.String:
		limit := maxEvidence
		if depth > 0 {
			limit = maxNestedEvidence
		}
		w.writeString(v.Str(), limit)
	case jsondoc.Array:
		w.out.WriteByte('[')
		w.writeChildren(v, depth)
		w.out.WriteByte(']')
	case jsondoc.Object:
		w.out.WriteByte('{')
		w.writeChildren(v, depth)
		w.out.WriteByte('}')
	default:
		w.out.WriteString(human.Line(v.Text(), maxEvidence))
	}
}

func (w *evidenceWriter) writeString(text string, limit int) {
	text = w.mask(text[:min(len(text), maxMaskedBytes)])
	w.out.Write(jsondoc.AppendString(nil, human.Line(text, limit)))
}

func (w *evidenceWriter) writeChildren(v *jsondoc.Value, depth int) {
	if depth == maxEvidenceDepth && v.Len() > 0 {
		w.out.WriteString("…")
		return
	}

	for i := 0; i < v.Len() && w.out.Len() < maxEvidence; i++ {
		if i > 0 {
			w.out.WriteString(", ")
		}

		if v.Kind() == jsondoc.Array {
			w.writeValue(v.Items()[i], depth+1)
			continue
		}

		m := v.Members()[i]
		w.writeString(m.Key, maxNestedEvidence)
		w.out.WriteString(": ")
		w.writeValue(m.Value, depth+1)
	}
}
