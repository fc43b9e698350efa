package snippet

import (
	"math/big"
	"net/url"
	"strconv"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// syntax is how a language writes values. Each format has one %s.
type syntax struct {
	quote func(string) string
	// key is given the key as an expression, and as text if it has no secret.
	key func(code, text string) string

	null       string
	trueWord   string
	falseWord  string
	objectHead string
	// objectPadding is inside the braces of an object on one line.
	objectPadding string
	arrayHead     string
	arrayTail     string

	// numberFormat makes a number of a string.
	numberFormat string
	// exactFormat makes a number that keeps all the digits in a string. It is empty if there is no way.
	exactFormat  string
	base64Format string
	escapeFormat string
}

// literals writes a plan's values in one language.
type literals struct {
	syntax
	plan *plan
	// keepsDigits is set while the SDK would send a number as it is given, rather than as a double.
	keepsDigits bool
	// used has the formats that have been used, since some need an import.
	used map[string]bool
}

func newLiterals(p *plan, s syntax) *literals {
	return &literals{syntax: s, plan: p, used: map[string]bool{}}
}

func (l *literals) apply(format, code string) string {
	l.used[format] = true
	return strings.Replace(format, "%s", code, 1)
}

// text returns a string, which is joined of pieces if it has secrets.
func (l *literals) text(text string) string { return l.join(text, "%s") }

func (l *literals) join(text, readFormat string) string {
	var terms []string
	for _, p := range split(text) {
		switch p.kind {
		case literal:
			terms = append(terms, l.quote(p.text))
		case expression:
			terms = append(terms, l.apply(readFormat, p.text))
		default:
			terms = append(terms, l.apply(readFormat, "env("+l.quote(p.text)+")"))
		}
	}

	return strings.Join(terms, " + ")
}

// optionalText is zero for an empty string.
func (l *literals) optionalText(text string) expr {
	if text == "" {
		return expr{}
	}

	return atom(l.text(text))
}

// texts is zero for an empty list.
func (l *literals) texts(head, tail string, texts []string) expr {
	if len(texts) == 0 {
		return expr{}
	}

	items := make([]expr, len(texts))
	for i, text := range texts {
		items[i] = atom(l.text(text))
	}

	return group(head, "", tail, items...)
}

func (l *literals) member(key string, value expr) expr {
	plain := key
	if hasMarker(key) {
		plain = ""
	}

	return value.within(l.key(l.text(key), plain)+": ", "")
}

func (l *literals) object(members ...expr) expr {
	return group(l.objectHead, l.objectPadding, "}", members...)
}

// json is zero for empty text.
func (l *literals) json(text string) expr {
	value, _ := jsondoc.ParseTree(text) // It has been parsed before.
	if value == nil {
		return expr{}
	}

	return l.value(value)
}

func (l *literals) value(value *jsondoc.Value) expr {
	var items []expr

	switch value.Kind() {
	case jsondoc.Object:
		for key, member := range value.EachDistinctMember {
			items = append(items, l.member(key, l.value(member)))
		}
		return l.object(items...)

	case jsondoc.Array:
		for _, item := range value.EachItem {
			items = append(items, l.value(item))
		}
		return group(l.arrayHead, "", l.arrayTail, items...)

	default:
		return atom(l.scalar(value))
	}
}

func (l *literals) scalar(value *jsondoc.Value) string {
	switch {
	case value.Kind() == jsondoc.Number:
		return l.number(value)
	case value.Kind() == jsondoc.Null:
		return l.null
	case value.IsTrue():
		return l.trueWord
	case value.IsFalse():
		return l.falseWord
	case split(value.Str())[0].kind == numberRead:
		return l.apply(l.numberFormat, l.text(value.Str()))
	default:
		return l.text(value.Str())
	}
}

func (l *literals) number(value *jsondoc.Value) string {
	digits := value.String()
	if fitsInDouble(value) {
		return digits
	}

	if !l.keepsDigits {
		l.plan.noteRounded(digits)
	}
	if l.exactFormat != "" && (l.keepsDigits || l.plan.language == Go) { // Go's constant might not compile.
		return l.apply(l.exactFormat, l.quote(digits))
	}

	return digits
}

// fitsInDouble reports whether a number is the same after it has been read as a double, and written again.
// It is false for a whole number of over 53 bits, which may be too large for an int.
func fitsInDouble(number *jsondoc.Value) bool {
	digits := number.String()

	double, err := strconv.ParseFloat(digits, 64)
	isLongInteger := !strings.ContainsAny(digits, ".eE") && max(double, -double) > 1<<53
	if err != nil || isLongInteger || number.IsOversized() {
		return false
	}

	written, _ := new(big.Rat).SetString(strconv.FormatFloat(double, 'g', -1, 64))
	return written.Cmp(number.Rat()) == 0
}

// address returns the interface's address as the SDKs take it, with any keys that go in its query.
func (l *literals) address() string {
	p := l.plan
	if p.target.Binding == card.GRPC {
		return l.quote(p.hostAndPort())
	}

	return l.withQueryKeys(p.target.URL)
}

func (l *literals) withQueryKeys(address string) string {
	for _, key := range l.plan.signIn.query {
		separator := "?"
		if strings.Contains(address, "?") {
			separator = "&"
		}

		address += separator + url.QueryEscape(key.Name) + "=" + key.Value
	}

	return l.join(address, l.escapeFormat)
}

// headers returns a member for each header. Each value is put between two pieces of code.
func (l *literals) headers(before, after string) []expr {
	s := l.plan.signIn

	var members []expr
	for _, h := range s.headers {
		members = append(members, l.member(h.Name, atom(before+l.text(h.Value)+after)))
	}

	if s.basic != "" {
		value := l.quote("Basic ") + " + " + l.apply(l.base64Format, l.text(s.basic))
		members = append(members, l.member("Authorization", atom(before+value+after)))
	}

	return members
}
