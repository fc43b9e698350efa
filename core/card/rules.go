package card

import "a2adesk/core/finding"

var (
	ruleMissing   = finding.Rule{ID: "card-missing-field", Severity: finding.Error, Fix: "The specification requires it (§4.4)."}
	ruleType      = finding.Rule{ID: "card-wrong-type", Severity: finding.Error, Fix: "Strict clients reject the whole card for this."}
	ruleSnakeCase = finding.Rule{ID: "card-snake-case", Severity: finding.Error, Fix: "Field names are camelCase (§5.5)."}
	ruleMisplaced = finding.Rule{ID: "card-misplaced-field", Severity: finding.Warning, Fix: "Other clients will not look for it there."}
	ruleNoVersion = finding.Rule{ID: "card-no-protocol-version", Severity: finding.Warning, Fix: "State the protocol version."}
	ruleBinding   = finding.Rule{ID: "card-binding-name", Severity: finding.Warning, Fix: "Use JSONRPC, HTTP+JSON or GRPC, or a URI for another binding (§5.8)."}
	ruleAddress   = finding.Rule{ID: "card-unusable-address", Severity: finding.Error, Fix: "Put the agent's public, absolute URL in the card."}
	ruleMode      = finding.Rule{ID: "card-mode-not-media-type", Severity: finding.Warning, Fix: "Modes are media types, such as text/plain."}
	ruleSkillID   = finding.Rule{ID: "card-duplicate-skill", Severity: finding.Error, Fix: "Give each skill its own id."}
	ruleSite      = finding.Rule{ID: "card-site-agent", Severity: finding.Info, Fix: "This convention is not part of any A2A release."}

	ruleNotation    = finding.Rule{ID: "schema-not-json-schema", Severity: finding.Warning, Fix: "It was converted. Publish JSON Schema, so that every client reads it alike."}
	ruleNotSchema   = finding.Rule{ID: "schema-unreadable", Severity: finding.Info, Fix: "No form is built from it."}
	ruleUnusable    = finding.Rule{ID: "schema-unusable", Severity: finding.Error, Fix: "No form is built from it."}
	ruleNoSuch      = finding.Rule{ID: "schema-not-found", Severity: finding.Error, Fix: "Add the schema, or correct the mode."}
	ruleRemote      = finding.Rule{ID: "schema-not-fetched", Severity: finding.Warning}
	ruleDigest      = finding.Rule{ID: "schema-digest", Severity: finding.Error, Fix: "The schema is not used. Publish the digest of the file as it is served."}
	ruleOutsideRefs = finding.Rule{ID: "schema-ref-into-card", Severity: finding.Warning, Fix: "Put the target under the schema's own $defs."}
)
