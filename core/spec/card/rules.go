package card

import "a2adesk/core/base/finding"

// Rules lists the rules that a card is checked against, besides those of package schema.
var Rules finding.Table

// Structure. A finding names the section of the object that it is in, and most findings have a more specific fix.
var (
	ruleMissing = Rules.Add(finding.Rule{
		ID:       "card-missing-field",
		Severity: finding.Error,
		Section:  "§4.4",
		Legacy:   "§5.5",
		Demand:   "Required fields are present",
		Fix:      "Add the field.",
	})
	ruleWrongType = Rules.Add(finding.Rule{
		ID:       "card-wrong-type",
		Severity: finding.Error,
		Section:  "§4.4",
		Legacy:   "§5.5",
		Demand:   "Each field has its JSON type",
		Fix:      "Write it as that type. Strict clients reject the whole card for this.",
	})
	ruleEmpty = Rules.Add(finding.Rule{
		ID:       "card-empty-field",
		Severity: finding.Error,
		Section:  "§5.7",
		Legacy:   "§5.5",
		Demand:   "Required texts and lists are not empty",
		Fix:      "Fill it in.",
	})
	ruleNoSkills = Rules.Add(finding.Rule{
		ID:       "card-no-skills",
		Severity: finding.Error,
		Section:  "§5.7",
		Demand:   "A 1.0 card lists a skill",
		Fix:      "Add a skill that says what the agent does. Callers choose agents by their skills.",
	})
	ruleNull = Rules.Add(finding.Rule{
		ID:       "card-null-field",
		Severity: finding.Warning,
		Section:  "§5.5" + legacySuffix,
		Legacy:   "§5.5",
		Demand:   "A 0.3 card leaves optional fields out, rather than writing null",
		Fix:      "Leave the field out. With Pydantic, serialise the card with exclude_none=True.",
	})
	ruleUnknownValue = Rules.Add(finding.Rule{
		ID:       "card-unknown-value",
		Severity: finding.Error,
		Section:  "§4.5",
		Legacy:   "§5.5.3",
		Demand:   "A scheme's type and a key's location are among those defined",
		Fix:      "Use one of the values that are defined, in the same case.",
	})
	ruleOneKind = Rules.Add(finding.Rule{
		ID:       "card-not-one-kind",
		Severity: finding.Error,
		Section:  "§4.5.1",
		Demand:   "A scheme has one kind, OAuth one flow, and a schema entry one source",
		Fix:      "Keep exactly one.",
	})
	ruleSnakeCase = Rules.Add(finding.Rule{
		ID:       "card-snake-case",
		Severity: finding.Error,
		Section:  "§5.5",
		Legacy:   "§5.5",
		Demand:   "Field names are camelCase",
		Fix:      "Rename the field. With Pydantic, serialise the card with by_alias=True.",
	})
	ruleMisplaced = Rules.Add(finding.Rule{
		ID:       "card-misplaced-field",
		Severity: finding.Error,
		Section:  "§4.4",
		Legacy:   "§5.5",
		Demand:   "Required fields are where clients look for them",
		Fix:      "Serve the card itself, with nothing around it.",
	})
	ruleMisplacedOption = Rules.Add(finding.Rule{
		ID:       "card-misplaced-option",
		Severity: finding.Warning,
		Section:  "§4.4",
		Legacy:   "§5.5",
		Demand:   "Optional fields are where clients look for them",
		Fix:      "Move the field.",
	})
	ruleRepeatedKey = Rules.Add(finding.Rule{
		ID:       "card-repeated-key",
		Severity: finding.Warning,
		Section:  "RFC 8259 §4",
		Demand:   "No object has a key twice",
		Fix:      "Keep one. Parsers disagree on which counts; here the last does.",
	})
)

// Versions and addresses.
var (
	ruleNoVersion = Rules.Add(finding.Rule{
		ID:       "card-no-protocol-version",
		Severity: finding.Warning,
		Section:  "§4.4.6",
		Legacy:   "§5.5",
		Demand:   "The card states a known protocol version",
		Fix:      `Set protocolVersion to "0.3.0" on a 0.3 card, or to "1.0" on each of supportedInterfaces.`,
	})
	rulePatch = Rules.Add(finding.Rule{
		ID:       "card-patch-version",
		Severity: finding.Warning,
		Section:  "§3.6",
		Demand:   "An interface's version has no patch number",
		Fix:      `Give only the major and minor version, such as "1.0".`,
	})
	ruleNoTransport = Rules.Add(finding.Rule{
		ID:       "card-no-preferred-transport",
		Severity: finding.Error,
		Section:  "§5.6.1" + legacySuffix,
		Legacy:   "§5.6.1",
		Demand:   "A 0.3 card names the transport at its main URL",
		Fix:      `Add "preferredTransport": "JSONRPC", or whichever the URL serves. Clients assume JSONRPC.`,
	})
	ruleBinding = Rules.Add(finding.Rule{
		ID:       "card-binding-name",
		Severity: finding.Warning,
		Section:  "§5.8",
		Legacy:   "§5.5.5",
		Demand:   "A binding has a standard name, or a URI",
		Fix: "Use JSONRPC, HTTP+JSON or GRPC, or a URI for another binding. " +
			"Clients pass over a name that they do not know.",
	})
	ruleAddress = Rules.Add(finding.Rule{
		ID:       "card-unusable-address",
		Severity: finding.Error,
		Section:  "§8.3.1",
		Legacy:   "§5.6.1",
		Demand:   "Each interface has an address that callers can use",
		Fix:      "Put the agent's public, absolute URL in the card, rather than the address that it listens on.",
	})
	ruleTLS = Rules.Add(finding.Rule{
		ID:       "card-no-tls",
		Severity: finding.Error,
		Section:  "§7.1",
		Legacy:   "§4.1",
		Demand:   "Public addresses of the agent and its sign-in use TLS",
		Fix:      "Serve it with TLS, and write https:// or wss://. Behind a proxy, give the proxy's address.",
	})
	rulePrivateTLS = Rules.Add(finding.Rule{
		ID:       "card-no-tls-private",
		Severity: finding.Warning,
		Section:  "§7.1",
		Legacy:   "§4.1",
		Demand:   "Addresses on a private network use TLS too, except loopback",
		Fix:      "Serve it with TLS before it goes into production.",
	})
	ruleURL = Rules.Add(finding.Rule{
		ID:       "card-bad-url",
		Severity: finding.Warning,
		Section:  "§4.4",
		Legacy:   "§5.5",
		Demand:   "Links and URIs are absolute",
		Fix:      "Write the whole URL, with its scheme.",
	})
	ruleLegacyField = Rules.Add(finding.Rule{
		ID:       "card-legacy-field",
		Severity: finding.Warning,
		Section:  "§4.4.1",
		Demand:   "A 1.0 card says nothing only in the way of 0.3",
		Fix:      "Say it in the way of 1.0 as well.",
	})
	ruleUpgrade = Rules.Add(finding.Rule{
		ID:       "card-upgrade",
		Severity: finding.Info,
		Section:  "§4.4.1",
		Demand:   "Nothing would have to change for 1.0",
		Fix:      "Add the spelling of 1.0. A card can keep both, for clients of either version.",
	})
	ruleSite = Rules.Add(finding.Rule{
		ID:       "card-site-agent",
		Severity: finding.Info,
		Section:  siteSection,
		Demand:   "The card follows a release of A2A",
		Fix: "This convention is not part of any A2A release. " +
			"For A2A clients, also serve a card at /.well-known/agent-card.json.",
	})
)

// Skills, sign-in and signatures.
var (
	ruleMode = Rules.Add(finding.Rule{
		ID:       "card-mode-not-media-type",
		Severity: finding.Warning,
		Section:  "§4.4.1",
		Legacy:   "§5.5",
		Demand:   "Modes are media types",
		Fix:      "Write a media type, such as text/plain or application/json.",
	})
	ruleDuplicateSkill = Rules.Add(finding.Rule{
		ID:       "card-duplicate-skill",
		Severity: finding.Error,
		Section:  "§4.4.5",
		Legacy:   "§5.5.4",
		Demand:   "No two skills have the same id",
		Fix:      "Give each skill its own id.",
	})
	ruleUndeclaredScheme = Rules.Add(finding.Rule{
		ID:       "card-undeclared-scheme",
		Severity: finding.Error,
		Section:  "§7.3",
		Legacy:   "§5.5.3",
		Demand:   "Requirements name schemes that the card declares",
		Fix:      "Declare it under securitySchemes, or correct the name. Callers cannot tell what to send.",
	})
	ruleUndeclaredScope = Rules.Add(finding.Rule{
		ID:       "card-undeclared-scope",
		Severity: finding.Warning,
		Section:  "§4.5.8",
		Legacy:   "§5.5.3",
		Demand:   "Requirements name OAuth scopes that a flow offers",
		Fix:      "List it under the flow's scopes, or correct the name.",
	})
	ruleExtendedWithoutScheme = Rules.Add(finding.Rule{
		ID:       "card-extended-without-scheme",
		Severity: finding.Error,
		Section:  "§13.3",
		Legacy:   "§7.10",
		Demand:   "A card that offers an extended card declares a way to sign in",
		Fix:      "Declare the scheme that guards it under securitySchemes, or stop offering an extended card.",
	})
	ruleCredential = Rules.Add(finding.Rule{
		ID:       "card-credential",
		Severity: finding.Warning,
		Section:  "§14.3",
		Legacy:   "§5.4",
		Demand:   "The card holds no credentials",
		Fix:      "Revoke it and take it out. Declare a security scheme, and hand credentials out by other means.",
	})
	ruleSignature = Rules.Add(finding.Rule{
		ID:       "card-signature-header",
		Severity: finding.Error,
		Section:  "§8.4.2",
		Legacy:   "§5.5.6",
		Demand:   "A signature is base64url, and its protected header has alg and kid",
		Fix: `Sign again with a protected header such as {"alg":"ES256","typ":"JOSE","kid":"key-1"}, ` +
			`in base64url without padding.`,
	})
	ruleSignatureType = Rules.Add(finding.Rule{
		ID:       "card-signature-type",
		Severity: finding.Warning,
		Section:  "§8.4.2",
		Demand:   "A signature's typ is JOSE",
		Fix:      `Sign again with "typ": "JOSE" in the protected header.`,
	})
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
	ruleNotation = Rules.Add(finding.Rule{
		ID:       "schema-not-json-schema",
		Severity: finding.Warning,
		Section:  "JSON Schema",
		Demand:   "Fields are described in JSON Schema",
		Fix: `Publish {"type": "object", "properties": {…}, "required": […]}, ` +
			`so that every client reads it alike. Here it was converted.`,
	})
	ruleNotSchema = Rules.Add(finding.Rule{
		ID:       "schema-unreadable",
		Severity: finding.Info,
		Demand:   "What stands in a schema's place describes fields",
		Fix:      "If it is meant as a schema, write it in JSON Schema. No form is built from it.",
	})
	ruleUnusable = Rules.Add(finding.Rule{
		ID:       "schema-unusable",
		Severity: finding.Error,
		Section:  "JSON Schema",
		Demand:   "Each schema can be loaded",
		Fix: "Publish a smaller or corrected JSON Schema, in the card or at an https URL. " +
			"No form is built from this one.",
	})
	ruleOutsideRefs = Rules.Add(finding.Rule{
		ID:       "schema-ref-into-card",
		Severity: finding.Warning,
		Section:  "JSON Schema",
		Demand:   "A schema does not refer to other parts of the card",
		Fix:      "Put the target under the schema's own $defs.",
	})
	ruleUnchecked = Rules.Add(finding.Rule{
		ID:       "schema-not-checked",
		Severity: finding.Info,
		Demand:   "Each schema can be checked within the limits",
		Fix:      "Simplify its patterns, and references that multiply. Other validators may hang on it.",
	})
	ruleNotFetched = Rules.Add(finding.Rule{
		ID:       "schema-not-fetched",
		Severity: finding.Info,
		Section:  mediaTypesSection,
		Demand:   "Each schema that is given by URL is at hand",
		Fix: "To check it, fetch it on the Card tab. " +
			"With a digest and a public https address, it is fetched along with the card.",
	})
	ruleDigest = Rules.Add(finding.Rule{
		ID:       "schema-digest",
		Severity: finding.Error,
		Section:  mediaTypesSection,
		Demand:   "A digest is well formed, and matches the schema's file",
		Fix: "Publish sha256- and then the base64 of the hash of the file as it is served. " +
			"Until then the schema is not used.",
	})
	ruleSkillExample = Rules.Add(finding.Rule{
		ID:       "schema-bad-skill-example",
		Severity: finding.Warning,
		Section:  "§4.4.5",
		Legacy:   "§5.5.4",
		Demand:   "A skill's JSON examples pass its input schema",
		Fix:      "Change the example or the schema. People and models copy examples.",
	})
	ruleSchemaNotFound = Rules.Add(finding.Rule{
		ID:       "schema-not-found",
		Severity: finding.Error,
		Section:  namedSection,
		Demand:   "A mode that names a schema, or is canonical, has one",
		Fix:      "Add the schema, or correct the mode.",
	})
	ruleUnused = Rules.Add(finding.Rule{
		ID:       "schema-unused",
		Severity: finding.Info,
		Section:  mediaTypesSection,
		Demand:   "Some mode names each media type that has a schema",
		Fix:      "List the type among a skill's inputModes or outputModes, or remove the entry.",
	})
	ruleSchemaType = Rules.Add(finding.Rule{
		ID:       "schema-bad-media-type",
		Severity: finding.Error,
		Section:  mediaTypesSection,
		Demand:   "Each schema has a media type of its own, without wildcards",
		Fix:      "Give it a type that no other entry has, such as application/vnd.example.order.v1+json.",
	})
	ruleGenericType = Rules.Add(finding.Rule{
		ID:       "schema-generic-media-type",
		Severity: finding.Warning,
		Section:  mediaTypesSection,
		Demand:   "No schema is published for a generic media type",
		Fix:      "Use a specific type with a version, such as application/vnd.example.order.v1+json.",
	})
	ruleRequiredExtension = Rules.Add(finding.Rule{
		ID:       "schema-extension-required",
		Severity: finding.Warning,
		Section:  mediaTypesSection,
		Demand:   "Media Type Schemas and its hints are not required of callers",
		Fix:      `Set "required": false. These extensions only publish data.`,
	})
	ruleUndeclaredExtension = Rules.Add(finding.Rule{
		ID:       "schema-extension-undeclared",
		Severity: finding.Error,
		Section:  namedSection,
		Demand:   "Named schemas, and the schemas that hints rely on, are declared as extensions",
		Fix:      "Add an entry with that uri to capabilities.extensions.",
	})
	ruleHintSkill = Rules.Add(finding.Rule{
		ID:       "schema-hint-skill",
		Severity: finding.Error,
		Section:  hintsSection,
		Demand:   "Each hint is for a different skill of the card",
		Fix:      "Give the id of one of the card's skills, and keep one hint for each.",
	})
	ruleHintMode = Rules.Add(finding.Rule{
		ID:       "schema-hint-mode",
		Severity: finding.Error,
		Section:  hintsSection,
		Demand:   "A canonical mode is among its skill's modes, and calls only that skill",
		Fix:      "List it among the skill's modes, and give each skill an input type of its own.",
	})
)
