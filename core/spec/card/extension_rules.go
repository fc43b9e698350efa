package card

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

var genericMediaTypes = []string{
	"application/json", "application/xml", "application/octet-stream", "text/plain", "text/xml",
}

// extensionChecker checks the rules of the extensions that publish schemas.
type extensionChecker struct {
	*checker
	// declaresSchemas is set if the card declares Media Type Schemas.
	declaresSchemas bool
	// hasSchema holds the media types that have a schema entry, by ModeKey.
	hasSchema map[string]bool
	// skillByInputMode holds the id of the skill that each canonical input mode calls, by ModeKey.
	skillByInputMode map[string]string
}

func (c *checker) checkExtensions() {
	e := extensionChecker{
		checker:          c,
		declaresSchemas:  c.card.hasExtension(MediaTypeSchemas),
		hasSchema:        map[string]bool{},
		skillByInputMode: map[string]string{},
	}
	e.checkNamedSchemasDeclared()

	var hints []node
	for _, extension := range c.card.Extensions {
		if extension.publishesSchemas() && extension.entry.Kind() == jsondoc.Object {
			e.checkExtension(extension)
			hints = slices.AppendSeq(hints, extension.entry.path("params/skills").items)
		}
	}

	e.checkHints(hints)
}

func (c *extensionChecker) checkNamedSchemasDeclared() {
	if !c.usesNamedSchemas {
		return
	}

	c.markChecked(ruleUndeclaredExtension)
	if !c.card.hasExtension(NamedSchemas) {
		rule := withFix(ruleUndeclaredExtension, `Add {"uri": %q} to capabilities.extensions.`, NamedSchemas)
		c.report(rule, c.schemas.named.pointer, "The card uses named schemas, but does not declare their extension")
	}
}

func (c *extensionChecker) checkExtension(extension Extension) {
	entry := extension.entry

	section := mediaTypesSection
	if extension.URI == MediaTypeSchemas {
		c.validate(entry, mediaTypesSchema())
	} else {
		section = hintsSection
		c.validate(entry, hintsSchema())
		c.checkHintsDependency(entry)
	}

	c.markChecked(ruleRequiredExtension)
	if extension.Required {
		rule := withSection(ruleRequiredExtension, section)
		c.report(rule, entry.child("required").pointer, "The extension is required of every caller")
	}

	for schemaEntry := range entry.path("params/schemas").items {
		c.checkSchemaEntry(schemaEntry)
	}
}

func (c *extensionChecker) checkHintsDependency(entry node) {
	c.markChecked(ruleUndeclaredExtension)
	if c.declaresSchemas {
		return
	}

	rule := withSection(ruleUndeclaredExtension, hintsSection)
	rule = withFix(rule, "Declare %s in capabilities.extensions, with the schemas.", MediaTypeSchemas)
	c.report(rule, entry.pointer, "Skill Invocation Hints needs Media Type Schemas, which the card does not declare")
}

func (c *extensionChecker) checkSchemaEntry(entry node) {
	if digest := entry.child("digest"); digest.Str() != "" && !isValidDigest(digest.Str()) {
		const message = "This is not a SHA-256, SHA-384 or SHA-512 hash as Subresource Integrity writes it"
		c.report(ruleDigest, digest.pointer, message)
	}

	mediaType := entry.child("mediaType")
	if mediaType.Str() == "" {
		return
	}

	c.markChecked(ruleSchemaType, ruleGenericType, ruleUnused)
	key := ModeKey(mediaType.Str())
	switch {
	case !isMediaType(key) || strings.Contains(key, "*"):
		c.report(ruleSchemaType, mediaType.pointer, "%q is not one media type", mediaType.Str())
	case c.hasSchema[key]:
		c.report(ruleSchemaType, mediaType.pointer, "An earlier entry describes %s too", key)
	case slices.Contains(genericMediaTypes, key):
		c.report(ruleGenericType, mediaType.pointer, "%s is a generic type", key)
	case !c.modes[key]:
		c.report(ruleUnused, mediaType.pointer, "No mode of the card or of a skill is %s", key)
	}

	c.hasSchema[key] = true
}

func (c *extensionChecker) checkHints(hints []node) {
	if len(hints) == 0 {
		return
	}
	c.markChecked(ruleHintSkill, ruleHintMode, ruleSchemaNotFound)

	skills := map[string]node{}
	for _, entry := range c.skillEntries {
		skills[entry.id.text()] = entry.node
	}
	defaultInputModes := c.root.child(input.defaultModesKey)
	defaultOutputModes := c.root.child(output.defaultModesKey)

	hasHint := map[string]bool{}
	for _, hint := range hints {
		idNode := hint.child("skillId")
		id := idNode.Str()
		skill := skills[id]

		switch {
		case id == "": // Validation reports that.
		case !skill.exists():
			c.report(ruleHintSkill, idNode.pointer, "The card has no skill with the id %q", id)
		case hasHint[id]:
			c.report(ruleHintSkill, idNode.pointer, "An earlier hint is for %q too", id)
		default:
			hasHint[id] = true
			c.checkCanonicalMode(hint, skill, input, defaultInputModes)
			c.checkCanonicalMode(hint, skill, output, defaultOutputModes)

			inputMode := hint.child(input.canonicalModeKey).Str()
			c.skillByInputMode[ModeKey(inputMode)] = id
		}
	}
}

func (c *extensionChecker) checkCanonicalMode(hint, skill node, dir *direction, defaultModes node) {
	mode := hint.child(dir.canonicalModeKey)
	key := ModeKey(mode.Str())
	if key == "" {
		return
	}

	modes := skill.child(dir.modesKey)
	if modes.Len() == 0 {
		modes = defaultModes
	}
	isThisMode := func(v *jsondoc.Value) bool { return SameMode(v.Str(), key) }

	switch {
	case c.declaresSchemas && !c.hasSchema[key]:
		c.report(withSection(ruleSchemaNotFound, hintsSection), mode.pointer, "No schema is published for %s", key)
	case dir == input && c.skillByInputMode[key] != "":
		c.report(ruleHintMode, mode.pointer, "%s already calls the skill %q", key, c.skillByInputMode[key])
	case modes.Len() <= maxModes && !slices.ContainsFunc(modes.Items(), isThisMode):
		id := hint.child("skillId").Str()
		c.report(ruleHintMode, mode.pointer, "%s is not among the %s of %q", key, dir.modesKey, id)
	}
}
