package cardedit

import (
	"cmp"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// setText writes a string field as package card parsed it. A field that was already a string keeps its white space.
func (r *rewriter) setText(name, parsed string) {
	from := r.Find(name, jsondoc.String)
	old := r.valueAt(from)

	switch {
	case old.Kind() == jsondoc.String && strings.TrimSpace(old.Str()) == parsed:
		r.set(name, from, old)
	case parsed == "":
		r.omit(name, from)
	default:
		r.set(name, from, jsondoc.NewString(parsed))
	}
}

// setRequiredText is like setText, but writes the fallback if nothing was parsed.
func (r *rewriter) setRequiredText(name, parsed, fallback, fallbackDescription string) {
	if parsed == "" {
		r.guess(name, r.FindStandard(name), jsondoc.NewString(fallback), fallbackDescription)
		return
	}
	r.setText(name, parsed)
}

// setRequiredURL writes a URL as it was parsed, or else as it was written, or else a placeholder with the given path.
func (r *rewriter) setRequiredURL(name, from, parsed, placeholderPath string) {
	if address := cmp.Or(parsed, r.valueAt(from).Str()); address != "" {
		r.set(name, from, jsondoc.NewString(address))
		return
	}

	placeholder := placeholderOrigin + placeholderPath
	r.guess(name, from, jsondoc.NewString(placeholder), placeholder+" stands in for it")
}

// setFlag writes a boolean field if it is true, or if the old object had it.
func (r *rewriter) setFlag(name string, value bool) {
	from := r.FindStandard(name)
	if from == "" && !value {
		r.omit(name, from)
		return
	}
	r.set(name, from, jsondoc.NewBool(value))
}

// setList writes an optional list of strings, if the old object had the field. An empty list stays, since it is valid.
func (r *rewriter) setList(name string, items []string) {
	from := r.Find(name, jsondoc.Array)
	wasList := r.valueAt(from).Kind() == jsondoc.Array
	if from == "" || (len(items) == 0 && !wasList) {
		r.omit(name, from)
		return
	}
	r.set(name, from, jsondoc.NewStrings(items...))
}

// setRequiredList writes a list of strings, or the fallback if the list is empty.
func (r *rewriter) setRequiredList(name string, items, fallback []string, fallbackDescription string) {
	if len(items) == 0 {
		r.guess(name, r.FindStandard(name), jsondoc.NewStrings(fallback...), fallbackDescription)
		return
	}
	r.set(name, r.Find(name, jsondoc.Array), jsondoc.NewStrings(items...))
}

// keep carries over an optional field that package card does not parse, if it is of the right kind.
func (r *rewriter) keep(name string, kind jsondoc.Kind) {
	from := r.FindStandard(name)
	old := r.valueAt(from)
	if old.Kind() != kind {
		r.omit(name, from)
		return
	}
	r.set(name, from, old)
}

// keepFlag carries over an optional boolean that package card does not parse. The string "true" counts as true.
func (r *rewriter) keepFlag(name string) {
	old := r.valueAt(r.FindStandard(name))
	r.setFlag(name, strings.EqualFold(old.Text(), "true"))
}
