package host

import "a2adesk/core/base/jsondoc"

// legacyTypes are 0.3's names for the wrappers of 1.0.
var legacyTypes = map[string]string{
	"apiKeySecurityScheme": "apiKey", "httpAuthSecurityScheme": "http", "oauth2SecurityScheme": "oauth2",
	"openIdConnectSecurityScheme": "openIdConnect", "mtlsSecurityScheme": "mutualTLS",
}

// withLegacySecurity repeats a card's schemes and requirements in 0.3's spelling, beside that of 1.0.
func withLegacySecurity(doc *jsondoc.Value) *jsondoc.Value {
	schemes := doc.Get("securitySchemes").MapChildren(func(_ string, scheme *jsondoc.Value) *jsondoc.Value { return withLegacyScheme(scheme) })
	skills := doc.Get("skills").MapChildren(func(_ string, skill *jsondoc.Value) *jsondoc.Value { return withLegacyRequirements(skill) })
	return withLegacyRequirements(doc.With("securitySchemes", schemes).With("skills", skills))
}

func withLegacyScheme(scheme *jsondoc.Value) *jsondoc.Value {
	members := scheme.Members()
	if len(members) != 1 || legacyTypes[members[0].Key] == "" {
		return scheme
	}

	scheme = scheme.With("type", jsondoc.NewString(legacyTypes[members[0].Key]))
	for _, m := range members[0].Value.Members() {
		if m.Key == "location" {
			m.Key = "in"
		}
		scheme = scheme.With(m.Key, m.Value)
	}

	return scheme
}

func withLegacyRequirements(holder *jsondoc.Value) *jsondoc.Value {
	requirements := holder.Get("securityRequirements")
	if requirements == nil || holder.Get("security") != nil {
		return holder
	}

	return holder.With("security", requirements.MapChildren(func(_ string, requirement *jsondoc.Value) *jsondoc.Value {
		var together []jsondoc.Member
		for _, m := range requirement.Get("schemes").Members() {
			together = append(together, jsondoc.Pair(m.Key, jsondoc.NewArray(m.Value.Get("list").Items()...)))
		}
		return jsondoc.NewObject(together...)
	}))
}
