package card

import (
	"cmp"

	"a2adesk/core/base/jsondoc"
)

// The JS SDK holds a protobuf oneof as {"scheme": {"$case": KIND, "value": FIELDS}}, and serves a card that is given in
// its own types as it is. The specification's JSON for that is {KIND: FIELDS}.

// oneofNames are the names of a card's oneofs: a scheme's kind, and its OAuth flow.
var oneofNames = []string{"scheme", "flow"}

// taggedCase returns the kind and the fields of an object's oneof, if that is in the JS SDK's form.
// If the object also has that kind in the specification's form, the latter counts.
func (n node) taggedCase() (oneof node, kind string, fields node) {
	for _, name := range oneofNames {
		oneof = n.child(name)
		kind = oneof.Get("$case").Str()
		if kind == "" || n.child(kind).exists() {
			continue
		}

		fields = oneof.child("value")
		if !fields.exists() {
			fields = oneof.child(kind) // The SDK's code generator can also write the fields under their kind.
		}
		return oneof, kind, fields
	}

	return node{}, "", node{}
}

// StandardScheme returns a security scheme with any oneof in the JS SDK's form rewritten as the specification has it.
func StandardScheme(scheme *jsondoc.Value) *jsondoc.Value {
	scheme = untag(scheme)

	const oauthKey = "oauth2SecurityScheme"
	oauth := scheme.Get(oauthKey)
	if flows := oauth.Get("flows"); flows != nil {
		return scheme.With(oauthKey, oauth.With("flows", untag(flows)))
	}

	return scheme
}

func untag(object *jsondoc.Value) *jsondoc.Value {
	oneof, kind, fields := node{Value: object}.taggedCase()
	if kind == "" {
		return object
	}

	return object.With(oneof.key(), nil).With(kind, cmp.Or(fields.Value, jsondoc.NewObject()))
}

// resolveTaggedCase reports a kind that is given in the JS SDK's form, and returns its fields for validation.
func (b *batch) resolveTaggedCase(parent node, parentSchema *schemaNode, fieldName string) node {
	if parentSchema.Get("oneOf") == nil {
		return node{}
	}

	oneof, kind, fields := parent.taggedCase()
	if kind != fieldName {
		return node{}
	}

	const fix = `Write {"%s": {…}} in its place. With the JS SDK, serve AgentCard.toJSON(card).`
	const message = "%s is in the JS SDK's own form, with $case. That is not the specification's JSON, " +
		"and other clients will not find %s"

	rule := withFix(withSection(ruleOneKind, parentSchema.section), fix, kind)
	b.report(rule, oneof.pointer, message, oneof.key(), kind)

	return fields
}
