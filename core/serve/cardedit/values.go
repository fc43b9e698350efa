package cardedit

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// text writes a text as the reader understood it. One that was a text already keeps its spelling.
func (o *object) text(name, read string) {
	from := o.Find(name, jsondoc.String)
	switch old := o.at(from); {
	case old.Kind() == jsondoc.String && strings.TrimSpace(old.Str()) == read:
		o.set(name, from, old)
	case read == "":
		o.set(name, from, nil)
	default:
		o.set(name, from, jsondoc.NewString(read))
	}
}

// requiredText falls back on a guess, which what words.
func (o *object) requiredText(name, read, guess, what string) {
	if read == "" {
		o.guess(name, o.Own(name), jsondoc.NewString(guess), what)
	} else {
		o.text(name, read)
	}
}

// ownText keeps an optional field that the reader passes over, if it is a text.
func (o *object) ownText(name string) { o.own(name, jsondoc.String) }

func (o *object) own(name string, kind jsondoc.Kind) {
	if from := o.Own(name); o.at(from).Kind() == kind {
		o.set(name, from, o.at(from))
	} else {
		o.set(name, from, nil)
	}
}

// flag writes a boolean that is set, or that was there.
func (o *object) flag(name string, isSet bool) {
	if from := o.Own(name); from != "" || isSet {
		o.set(name, from, jsondoc.NewBool(isSet))
	} else {
		o.set(name, "", nil)
	}
}

func (o *object) ownFlag(name string) {
	o.flag(name, strings.EqualFold(o.at(o.Own(name)).Text(), "true"))
}

// list writes an optional list of texts. An empty one stays, since it says nothing wrong.
func (o *object) list(name string, texts []string) {
	if from := o.Find(name, jsondoc.Array); from != "" && (len(texts) > 0 || o.at(from).Kind() == jsondoc.Array) {
		o.set(name, from, jsondoc.NewStrings(texts...))
	} else {
		o.set(name, from, nil)
	}
}

func (o *object) requiredList(name string, texts, guess []string, what string) {
	if len(texts) == 0 {
		o.guess(name, o.Own(name), jsondoc.NewStrings(guess...), what)
	} else {
		o.set(name, o.Find(name, jsondoc.Array), jsondoc.NewStrings(texts...))
	}
}

// wordModes are the media types for the words that the reader leaves as they are.
var wordModes = map[string]string{
	"file": "application/octet-stream", "image": "image/*", "audio": "audio/*", "video": "video/*", "markdown": "text/markdown", "html": "text/html",
}

func mediaTypes(modes []string) []string {
	types := slices.Clone(modes)
	for i, mode := range types {
		if known := wordModes[strings.ToLower(mode)]; known != "" {
			types[i] = known
		}
	}
	return types
}

func wrapped(key string, value *jsondoc.Value) *jsondoc.Value {
	return jsondoc.NewObject(jsondoc.Pair(key, value))
}
