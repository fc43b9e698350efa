package host

import "a2adesk/core/base/jsondoc"

// legacySchemeTypes maps the member that wraps a security scheme in 1.0 to the scheme's type in 0.3.
var legacySchemeTypes = map[string]string{
	"apiKeySecurityScheme":        "apiKey",
	"httpAuthSecurityScheme":      "http",
	"oauth2SecurityScheme":        "oauth2",
	"openIdConnectSecurityScheme": "openIdConnect",
	"mtlsSecurityScheme":          "mutualTLS",
}

// withLegacySecurity adds the 0.3 form of a card's security schemes and requirements, next to the 1.0 form.
func withLegacySecurity(doc *jsondoc.Value) *jsondoc.Value {
	schemes := doc.Get("securitySchemes").MapChildren(func(_ string, scheme *jsondoc.Value) *jsondoc.Value {
		return withLegacyScheme(scheme)
	})
	skills := doc.Get("skills").MapChildren(func(_ string, skill *jsondoc.Value) *jsondoc.Value {
		return withLegacyRequirements(skill)
	})

	doc = doc.With("securitySchemes", schemes).With("skills", skills)
	return withLegacyRequirements(doc)
}

func withLegacyScheme(scheme *jsondoc.Value) *jsondoc.Value {
	members := scheme.Members()
	if len(members) != 1 {
		return scheme
	}

	wrapper := members[0]
	legacyType, isKnown := legacySchemeTypes[wrapper.Key]
	if !isKnown {
		return scheme
	}

	scheme = scheme.With("type", jsondoc.NewString(legacyType))
	for _, field := range wrapper.Value.Members() {
		key := field.Key
		if key == "location" {
			key = "in"
		}
		scheme = scheme.With(key, field.Value)
	}
	return scheme
}

// withLegacyRequirements adds "security" to a card or a skill that has only "securityRequirements".
func withLegacyRequirements(owner *jsondoc.Value) *jsondoc.Value {
	requirements := owner.Get("securityRequirements")
	if requirements == nil || owner.Get("security") != nil {
		return owner
	}

	security := requirements.MapChildren(func(_ string, requirement *jsondoc.Value) *jsondoc.Value {
		return toLegacyRequirement(requirement)
	})
	return owner.With("security", security)
}

func toLegacyRequirement(requirement *jsondoc.Value) *jsondoc.Value {
	var schemes []jsondoc.Member
	for _, scheme := range requirement.Get("schemes").Members() {
		scopes := scheme.Value.Get("list").Items()
		schemes = append(schemes, jsondoc.Pair(scheme.Key, jsondoc.NewArray(scopes...)))
	}
	return jsondoc.NewObject(schemes...)
}
