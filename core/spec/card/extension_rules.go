package card

import (
	"encoding/base64"
	"mime"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

func (c *Card) declares(uri string) bool {
	return slices.ContainsFunc(c.Extensions, func(e Extension) bool { return e.URI == uri })
}

// namedMode holds a mode such as application/json;schema=order to the extension that defines it.
func (j *judge) namedMode(p place) {
	if !strings.Contains(p.Str(), ";") {
		return
	}

	mediaType, params, _ := mime.ParseMediaType(p.Str())
	name := params["schema"]
	if mediaType != "application/json" || name == "" || strings.Contains(name, "://") {
		return
	}

	j.try(ruleNoSuch)
	if j.named.Get(name) == nil && j.typeRefs[modeKey(p.Str())] == nil {
		j.report(ruleNoSuch, p.at, "The card has no schema called %q under schemas", name)
	}

	j.usesNamed = j.usesNamed || j.named.Get(name) != nil
}

// extensions holds the card to the rules of the extensions that publish schemas.
func (j *judge) extensions() {
	if j.usesNamed {
		j.try(ruleUndeclared)
		if !j.card.declares(NamedSchemas) {
			j.report(fixedBy(ruleUndeclared, `Add {"uri": %q} to capabilities.extensions.`, NamedSchemas),
				j.named.at, "The card uses named schemas, but does not declare their extension")
		}
	}

	described := map[string]bool{}
	hasSchemas := j.card.declares(MediaTypeSchemas)
	var hints []place

	for _, extension := range j.card.Extensions {
		entry := extension.entry
		section := mediaTypesSection
		if extension.URI != MediaTypeSchemas && extension.URI != InvocationHints || entry.Kind() != jsondoc.Object {
			continue
		}

		if extension.URI == MediaTypeSchemas {
			j.conform(mediaTypesOutline(), entry)
		} else {
			section = hintsSection
			j.conform(hintsOutline(), entry)
			j.try(ruleUndeclared)
			if !hasSchemas {
				j.report(fixedBy(under(section, ruleUndeclared), "Declare %s in capabilities.extensions, with the schemas.", MediaTypeSchemas),
					entry.at, "Skill Invocation Hints needs Media Type Schemas, which the card does not declare")
			}
		}

		j.try(ruleRequiredExtension)
		if extension.Required {
			j.report(under(section, ruleRequiredExtension), entry.child("required").at, "The extension is required of every caller")
		}

		for schemaEntry := range entry.path("params/schemas").items {
			j.schemaEntry(schemaEntry, described)
		}

		hints = slices.AppendSeq(hints, entry.path("params/skills").items)
	}

	j.invocationHints(hints, described, hasSchemas)
}

var genericTypes = []string{"application/json", "application/xml", "application/octet-stream", "text/plain", "text/xml"}

func (j *judge) schemaEntry(entry place, described map[string]bool) {
	if digest := entry.child("digest"); digest.Str() != "" && !isDigest(digest.Str()) {
		j.report(ruleDigest, digest.at, "This is not a SHA-256, SHA-384 or SHA-512 hash as Subresource Integrity writes it")
	}

	mediaType := entry.child("mediaType")
	if mediaType.Str() == "" {
		return
	}

	j.try(ruleSchemaType, ruleGenericType, ruleUnused)
	key := modeKey(mediaType.Str())
	switch {
	case !isMediaType(key) || strings.Contains(key, "*"):
		j.report(ruleSchemaType, mediaType.at, "%q is not one media type", mediaType.Str())
	case described[key]:
		j.report(ruleSchemaType, mediaType.at, "An earlier entry describes %s too", key)
	case slices.Contains(genericTypes, key):
		j.report(ruleGenericType, mediaType.at, "%s is a generic type", key)
	case !j.modes[key]:
		j.report(ruleUnused, mediaType.at, "No mode of the card or of a skill is %s", key)
	}

	described[key] = true
}

func isDigest(text string) bool {
	return slices.ContainsFunc(strings.Fields(text), func(digest string) bool {
		algorithm, encoded, _ := strings.Cut(digest, "-")
		sum, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
		return err == nil && digestHashes[algorithm] != nil && len(sum) == digestHashes[algorithm]().Size()
	})
}

func (j *judge) invocationHints(hints []place, described map[string]bool, hasSchemas bool) {
	if len(hints) == 0 {
		return
	}

	j.try(ruleHintSkill, ruleHintMode, ruleNoSuch)
	skills := map[string]place{}
	for _, entry := range j.entries {
		skills[entry.id.text()] = entry.place
	}

	defaults := map[string]place{input.modes: j.root.child("defaultInputModes"), output.modes: j.root.child("defaultOutputModes")}
	hinted := map[string]bool{}
	calls := map[string]string{}
	for _, hint := range hints {
		id := hint.child("skillId")
		if id.Str() == "" {
			continue
		}

		if skills[id.Str()].Value == nil {
			j.report(ruleHintSkill, id.at, "The card has no skill with the id %q", id.Str())
			continue
		}

		if hinted[id.Str()] {
			j.report(ruleHintSkill, id.at, "An earlier hint is for %q too", id.Str())
			continue
		}

		hinted[id.Str()] = true
		for _, way := range []direction{input, output} {
			mode := hint.child(way.canonicalMode)
			key := modeKey(mode.Str())
			modes := skills[id.Str()].child(way.modes)
			if modes.Len() == 0 {
				modes = defaults[way.modes]
			}

			switch {
			case key == "":
			case hasSchemas && !described[key]:
				j.report(under(hintsSection, ruleNoSuch), mode.at, "No schema is published for %s", key)
			case way.modes == input.modes && calls[key] != "":
				j.report(ruleHintMode, mode.at, "%s already calls the skill %q", key, calls[key])
			case modes.Len() <= maxModes && !slices.ContainsFunc(modes.Items(), func(v *jsondoc.Value) bool { return SameMode(v.Str(), key) }):
				j.report(ruleHintMode, mode.at, "%s is not among the %s of %q", key, way.modes, id.Str())
			}
		}

		calls[modeKey(hint.child(input.canonicalMode).Str())] = id.Str()
	}
}
