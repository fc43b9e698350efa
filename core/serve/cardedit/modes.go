package cardedit

import (
	"slices"
	"strings"

	"a2adesk/core/spec/card"
)

// modeMediaTypes gives the media types for the words that package card leaves as they are.
var modeMediaTypes = map[string]string{
	"file":     "application/octet-stream",
	"image":    "image/*",
	"audio":    "audio/*",
	"video":    "video/*",
	"markdown": "text/markdown",
	"html":     "text/html",
}

func convertDefaultModes(root *rewriter, c *card.Card) {
	hasInputSchema := slices.ContainsFunc(c.Skills, func(s card.Skill) bool { return s.Input != nil })
	hasOutputSchema := slices.ContainsFunc(c.Skills, func(s card.Skill) bool { return s.Output != nil })

	setDefaultModes(root, "defaultInputModes", c.InputModes, hasInputSchema)
	setDefaultModes(root, "defaultOutputModes", c.OutputModes, hasOutputSchema)
}

func setDefaultModes(root *rewriter, name string, modes []string, hasSchema bool) {
	fallback := []string{"text/plain"}
	description := "plain text"
	if hasSchema {
		fallback = []string{"application/json", "text/plain"}
		description = "JSON and plain text"
	}

	root.setRequiredList(name, toMediaTypes(modes), fallback, description)
}

// setSkillModes writes only the skill's own modes. Package card fills in the card's defaults for a skill that has none.
func setSkillModes(r *rewriter, name string, modes []string) {
	old := r.valueAt(r.FindStandard(name))
	if old.Str() == "" && len(old.Items()) == 0 {
		modes = nil
	}
	r.setList(name, toMediaTypes(modes))
}

func toMediaTypes(modes []string) []string {
	types := slices.Clone(modes)
	for i, mode := range types {
		if mediaType, ok := modeMediaTypes[strings.ToLower(mode)]; ok {
			types[i] = mediaType
		}
	}
	return types
}
