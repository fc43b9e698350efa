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
	// maxMasked is how much of a text is masked before it is cut. It has room for any key.
	maxMasked = 64 << 10
)

// mask returns what hides the card's credentials in a text. A message may hold only the start of one.
func (j *judge) mask() func(string) string {
	if len(j.secrets) == 0 {
		return func(text string) string { return text }
	}

	slices.SortFunc(j.secrets, func(a, b string) int { return len(b) - len(a) })
	pairs := make([]string, 0, 2*len(j.secrets))
	for _, text := range j.secrets {
		cover := secret.Masked
		if strings.HasSuffix(text, "@") { // The URL stays readable.
			cover = text[:1] + cover + "@"
		}
		pairs = append(pairs, text, cover)
	}

	const telling = 12
	for _, text := range j.secrets {
		for length := min(len(text)-1, maxEvidence); length >= telling && len(pairs) < 100_000; length-- {
			pairs = append(pairs, text[:length]+"…", secret.Masked)
		}
	}

	return strings.NewReplacer(pairs...).Replace
}

// evidence shows the start of what a pointer names. For a missing field it shows the object that lacks it.
func evidence(doc *jsondoc.Value, pointer string, mask func(string) string) string {
	for doc.At(pointer) == nil {
		pointer = pointer[:strings.LastIndexByte(pointer, '/')]
	}

	var out strings.Builder
	var write func(v *jsondoc.Value, depth int)
	write = func(v *jsondoc.Value, depth int) {
		brackets, isContainer := map[jsondoc.Kind]string{jsondoc.Array: "[]", jsondoc.Object: "{}"}[v.Kind()]
		switch {
		case v.Kind() == jsondoc.String:
			out.Write(jsondoc.AppendString(nil, human.Line(mask(v.Str()[:min(len(v.Str()), maxMasked)]), maxEvidence/(1+3*min(depth, 1)))))
		case !isContainer:
			out.WriteString(human.Line(v.Text(), maxEvidence))
		case depth == 2 && v.Len() > 0:
			out.WriteString(brackets[:1] + "…" + brackets[1:])
		default:
			out.WriteByte(brackets[0])
			for i := 0; i < v.Len() && out.Len() < maxEvidence; i++ {
				if i > 0 {
					out.WriteString(", ")
				}

				if v.Kind() == jsondoc.Array {
					write(v.Items()[i], depth+1)
					continue
				}

				write(jsondoc.NewString(v.Members()[i].Key), 1)
				out.WriteString(": ")
				write(v.Members()[i].Value, depth+1)
			}

			out.WriteByte(brackets[1])
		}
	}

	write(doc.At(pointer), 0)
	return human.Line(out.String(), maxEvidence)
}
