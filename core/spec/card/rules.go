package card

import "a2adesk/core/base/finding"

// Rules lists what a card is held to, besides the rules of package schema.
var Rules finding.Table

func rule(id string, severity finding.Severity, section, legacy, demand, fix string) finding.Rule {
	return Rules.Add(finding.Rule{ID: id, Severity: severity, Section: section, Legacy: legacy, Demand: demand, Fix: fix})
}

// Structure. A finding names the section of the object that it is in, and most have a fix of their own.
var (
	ruleMissing = rule("card-missing-field", finding.Error, "§4.4", "§5.5", "Required fields are present",
		"Add the field.")
	ruleType = rule("card-wrong-type", finding.Error, "§4.4", "§5.5", "Each field has its JSON type",
		"Write it as that type. Strict clients reject the whole card for this.")
	ruleEmpty = rule("card-empty-field", finding.Error, "§5.7", "§5.5", "Required texts and lists are not empty",
		"Fill it in.")
	ruleNoSkills = rule("card-no-skills", finding.Warning, "§5.7", "", "A 1.0 card lists a skill",
		"Add a skill that says what the agent does. Callers choose agents by their skills.")
	ruleNull = rule("card-null-field", finding.Warning, "§5.5"+legacySuffix, "§5.5", "A 0.3 card leaves optional fields out, rather than writing null",
		"Leave the field out. With Pydantic, serialise the card with exclude_none=True.")
	ruleValue = rule("card-unknown-value", finding.Error, "§4.5", "§5.5.3", "A scheme's type and a key's location are among those defined",
		"Use one of the values that are defined, in the same case.")
	ruleOneKind = rule("card-not-one-kind", finding.Error, "§4.5.1", "", "A scheme has one kind, OAuth one flow, and a schema entry one source",
		"Keep exactly one.")
	ruleSnakeCase = rule("card-snake-case", finding.Error, "§5.5", "§5.5", "Field names are camelCase",
		"Rename the field. With Pydantic, serialise the card with by_alias=True.")
	ruleMisplaced = rule("card-misplaced-field", finding.Error, "§4.4", "§5.5", "Required fields are where clients look for them",
		"Serve the card itself, with nothing around it.")
	ruleMisplacedOption = rule("card-misplaced-option", finding.Warning, "§4.4", "§5.5", "Optional fields are where clients look for them",
		"Move the field.")
	ruleRepeatedKey = rule("card-repeated-key", finding.Warning, "RFC 8259 §4", "", "No object has a key twice",
		"Keep one. Parsers disagree on which counts; here the last does.")
)

// Versions and addresses.
var (
	ruleNoVersion = rule("card-no-protocol-version", finding.Warning, "§4.4.6", "§5.5", "The card states a known protocol version",
		`Set protocolVersion to "0.3.0" on a 0.3 card, or to "1.0" on each of supportedInterfaces.`)
	rulePatch = rule("card-patch-version", finding.Warning, "§3.6", "", "An interface's version has no patch number",
		`Give only the major and minor version, such as "1.0".`)
	ruleNoTransport = rule("card-no-preferred-transport", finding.Warning, "§5.6.1"+legacySuffix, "§5.6.1", "A 0.3 card names the transport at its main URL",
		`Add "preferredTransport": "JSONRPC", or whichever the URL serves. Clients assume JSONRPC.`)
	ruleBinding = rule("card-binding-name", finding.Warning, "§5.8", "§5.5.5", "A binding has a standard name, or a URI",
		"Use JSONRPC, HTTP+JSON or GRPC, or a URI for another binding. Clients pass over a name that they do not know.")
	ruleAddress = rule("card-unusable-address", finding.Error, "§8.3.1", "§5.6.1", "Each interface has an address that callers can use",
		"Put the agent's public, absolute URL in the card, rather than the address that it listens on.")
	ruleTLS = rule("card-no-tls", finding.Error, "§7.1", "§4.1", "Public addresses of the agent and its sign-in use TLS",
		"Serve it with TLS, and write https:// or wss://. Behind a proxy, give the proxy's address.")
	rulePrivateTLS = rule("card-no-tls-private", finding.Warning, "§7.1", "§4.1", "Addresses on a private network use TLS too, except loopback",
		"Serve it with TLS before it goes into production.")
	ruleURL = rule("card-bad-url", finding.Warning, "§4.4", "§5.5", "Links and URIs are absolute",
		"Write the whole URL, with its scheme.")
	ruleOldField = rule("card-legacy-field", finding.Warning, "§4.4.1", "", "A 1.0 card says nothing only in the way of 0.3",
		"Say it in the way of 1.0 as well.")
	ruleUpgrade = rule("card-upgrade", finding.Info, "§4.4.1", "", "Nothing would have to change for 1.0",
		"Add the spelling of 1.0. A card can keep both, for clients of either version.")
	ruleSite = rule("card-site-agent", finding.Info, siteSection, "", "The card follows a release of A2A",
		"This convention is not part of any A2A release. For A2A clients, also serve a card at /.well-known/agent-card.json.")
)

// Skills, sign-in and signatures.
var (
	ruleMode = rule("card-mode-not-media-type", finding.Warning, "§4.4.1", "§5.5", "Modes are media types",
		"Write a media type, such as text/plain or application/json.")
	ruleSkillID = rule("card-duplicate-skill", finding.Error, "§4.4.5", "§5.5.4", "No two skills have the same id",
		"Give each skill its own id.")
	ruleScheme = rule("card-undeclared-scheme", finding.Error, "§7.3", "§5.5.3", "Requirements name schemes that the card declares",
		"Declare it under securitySchemes, or correct the name. Callers cannot tell what to send.")
	ruleScope = rule("card-undeclared-scope", finding.Warning, "§4.5.8", "§5.5.3", "Requirements name OAuth scopes that a flow offers",
		"List it under the flow's scopes, or correct the name.")
	ruleOpenExtended = rule("card-extended-without-scheme", finding.Warning, "§13.3", "§7.10", "A card that offers an extended card declares a way to sign in",
		"Declare the scheme that guards it under securitySchemes, or stop offering an extended card.")
	ruleCredential = rule("card-credential", finding.Warning, "§14.3", "§5.4", "The card holds no credentials",
		"Revoke it and take it out. Declare a security scheme, and hand credentials out by other means.")
	ruleSignature = rule("card-signature-header", finding.Error, "§8.4.2", "§5.5.6", "A signature is base64url, and its protected header has alg and kid",
		`Sign again with a protected header such as {"alg":"ES256","typ":"JOSE","kid":"key-1"}, in base64url without padding.`)
	ruleSignatureType = rule("card-signature-type", finding.Warning, "§8.4.2", "", "A signature's typ is JOSE",
		`Sign again with "typ": "JOSE" in the protected header.`)
)

// The sources of rules besides A2A's specification.
const (
	siteSection       = "Site agents"
	mediaTypesSection = "Media Type Schemas §3.1"
	hintsSection      = "Skill Invocation Hints §3.1"
	namedSection      = "Named schemas §1"
)

// Schemas, and the extensions that publish them.
var (
	ruleNotation = rule("schema-not-json-schema", finding.Warning, "JSON Schema", "", "Fields are described in JSON Schema",
		`Publish {"type": "object", "properties": {…}, "required": […]}, so that every client reads it alike. Here it was converted.`)
	ruleNotSchema = rule("schema-unreadable", finding.Info, "", "", "What stands in a schema's place describes fields",
		"If it is meant as a schema, write it in JSON Schema. No form is built from it.")
	ruleUnusable = rule("schema-unusable", finding.Error, "JSON Schema", "", "Each schema can be loaded",
		"Publish a smaller or corrected JSON Schema, in the card or at an https URL. No form is built from this one.")
	ruleOutsideRefs = rule("schema-ref-into-card", finding.Warning, "JSON Schema", "", "A schema does not refer to other parts of the card",
		"Put the target under the schema's own $defs.")
	ruleUnchecked = rule("schema-not-checked", finding.Info, "", "", "Each schema can be checked within the limits",
		"Simplify its patterns, and references that multiply. Other validators may hang on it.")
	ruleRemote = rule("schema-not-fetched", finding.Info, mediaTypesSection, "", "Each schema that is given by URL is at hand",
		"To check it, fetch it on the Card tab. With a digest and a public https address, it is fetched along with the card.")
	ruleDigest = rule("schema-digest", finding.Error, mediaTypesSection, "", "A digest is well formed, and matches the schema's file",
		"Publish sha256- and then the base64 of the hash of the file as it is served. Until then the schema is not used.")
	ruleSkillExample = rule("schema-bad-skill-example", finding.Warning, "§4.4.5", "§5.5.4", "A skill's JSON examples pass its input schema",
		"Change the example or the schema. People and models copy examples.")
	ruleNoSuch = rule("schema-not-found", finding.Error, namedSection, "", "A mode that names a schema, or is canonical, has one",
		"Add the schema, or correct the mode.")
	ruleUnused = rule("schema-unused", finding.Info, mediaTypesSection, "", "Some mode names each media type that has a schema",
		"List the type among a skill's inputModes or outputModes, or remove the entry.")
	ruleSchemaType = rule("schema-bad-media-type", finding.Error, mediaTypesSection, "", "Each schema has a media type of its own, without wildcards",
		"Give it a type that no other entry has, such as application/vnd.example.order.v1+json.")
	ruleGenericType = rule("schema-generic-media-type", finding.Warning, mediaTypesSection, "", "No schema is published for a generic media type",
		"Use a specific type with a version, such as application/vnd.example.order.v1+json.")
	ruleRequiredExtension = rule("schema-extension-required", finding.Warning, mediaTypesSection, "", "Media Type Schemas and its hints are not required of callers",
		`Set "required": false. These extensions only publish data.`)
	ruleUndeclared = rule("schema-extension-undeclared", finding.Error, namedSection, "", "Named schemas, and the schemas that hints rely on, are declared as extensions",
		"Add an entry with that uri to capabilities.extensions.")
	ruleHintSkill = rule("schema-hint-skill", finding.Error, hintsSection, "", "Each hint is for a different skill of the card",
		"Give the id of one of the card's skills, and keep one hint for each.")
	ruleHintMode = rule("schema-hint-mode", finding.Error, hintsSection, "", "A canonical mode is among its skill's modes, and calls only that skill",
		"List it among the skill's modes, and give each skill an input type of its own.")
)
