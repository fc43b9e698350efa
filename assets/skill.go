package assets

import _ "embed"

// SkillWithSchemas is an example to copy into a card: a skill that publishes its input and output schemas.
//
//go:embed skill.json
var SkillWithSchemas string
