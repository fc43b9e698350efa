package card

import (
	"cmp"

	"a2adesk/core/base/jsondoc"
)

// skillEntry is a skill in the card, with the id that the card gives it, if any.
type skillEntry struct {
	place
	id place
}

func (j *judge) skillIDs() {
	first := map[string]string{}
	for _, entry := range j.entries {
		j.try(ruleSkillID)
		if id := entry.id.text(); first[id] != "" {
			j.report(ruleSkillID, entry.id.at, "The skill at %s has the %s %q too", first[id], entry.id.key(), id)
		} else if id != "" {
			first[id] = entry.at
		}
	}
}

// requirementHolders returns the card and its skills.
func (j *judge) requirementHolders() []place {
	holders := []place{j.root}
	for _, entry := range j.entries {
		if entry.child("security").Value != nil || entry.child("securityRequirements").Value != nil {
			holders = append(holders, entry.place)
		}
	}
	return holders
}

func (j *judge) requirementsAreDeclared() {
	if j.site || j.schemes.Value != nil && j.schemes.Kind() != jsondoc.Object {
		return
	}

	if j.card.Extended {
		j.try(ruleOpenExtended)
		if len(j.card.Schemes) == 0 {
			j.report(ruleOpenExtended, j.schemes.at, "The card offers an extended card, but no way to sign in for it")
		}
	}

	offered := make(map[string]map[string]bool, len(j.card.Schemes))
	for _, scheme := range j.card.Schemes {
		if _, known := offered[scheme.Name]; !known {
			offered[scheme.Name] = scopesOffered(place{Value: j.schemes.Get(scheme.Name)})
		}
	}

	for _, holder := range j.requirementHolders() {
		for _, name := range []string{"securityRequirements", "security"} {
			for requirement := range holder.child(name).items {
				if inner := requirement.child("schemes"); inner.Value != nil {
					requirement = inner
				}
				for scheme, scopes := range requirement.members {
					j.isDeclared(scheme, scopes, offered)
				}
			}
		}
	}
}

func (j *judge) isDeclared(scheme string, scopes place, offered map[string]map[string]bool) {
	j.try(ruleScheme)
	known, declared := offered[scheme]
	if !declared {
		j.report(ruleScheme, scopes.at, "The card declares no scheme called %q", scheme)
	}
	if inner := scopes.child("list"); inner.Value != nil {
		scopes = inner
	}

	for scope := range scopes.items {
		if known == nil || scope.Kind() != jsondoc.String {
			continue
		}

		j.try(ruleScope)
		if !known[scope.Str()] {
			j.report(ruleScope, scope.at, "No flow of %q offers the scope %q", scheme, scope.Str())
		}
	}
}

// scopesOffered returns the scopes that a scheme's flows list, or nil if it has no such list.
func scopesOffered(scheme place) (offered map[string]bool) {
	for _, flow := range cmp.Or(scheme.path("oauth2SecurityScheme/flows").Value, scheme.child("flows").Value).Members() {
		scopes := flow.Value.Get("scopes")
		if scopes.Kind() != jsondoc.Object {
			return nil
		}
		if offered == nil {
			offered = map[string]bool{}
		}

		for _, scope := range scopes.Keys() {
			offered[scope] = true
		}
	}

	return offered
}
