# The keys of a2adesk.yaml, as yamldoc.Publish takes them. A list of one type keeps it from allowing more.

type: object
properties:
  name:
    description: The workspace's name. The default is its folder's.
    type: string

  agents:
    description: The agents that @NAME stands for, each as a host, a URL or a card file. They can use {{variables}}.
    type: object
    additionalProperties:
      anyOf:
        - type: [string]
        - type: [object]
          required: [address]
          properties:
            address:
              description: A host, a URL or a card file. It can use {{variables}}, but no secret.
              type: [string]
            headers:
              description: Headers for each request to the agent. Their values can use {{variables}} and secrets.
              type: object
              additionalProperties: {type: string}

  environments:
    description: The variables of each environment. A value can be any YAML, and can use other variables.
    type: object
    additionalProperties: {type: object}

  production:
    description: The environments that are coloured, and in which live checks and load ask first.
    anyOf:
      - type: string
      - {type: array, items: {type: string}}

  secrets:
    description: The names of the variables whose values come from the keychain, --var or A2ADESK_VAR_NAME.
    anyOf:
      - type: string
      - {type: array, items: {type: string}}

  checks:
    description: How checks judge this workspace's agents.
    type: object
    properties:
      baseline:
        description: The file that check --write-baseline wrote. What it has does not fail a check.
        type: string

      ignore:
        description: The findings to drop. Each is a rule's id, or says which rule, where and for which agent.
        anyOf:
          - type: string
          - type: array
            items:
              anyOf:
                - type: string
                - type: [object]
                  properties:
                    rule: {type: string, description: "A rule's id, in which * stands for any text."}
                    path: {type: string, description: "A JSON Pointer, with all under it. It can have * and **."}
                    agent: {type: string, description: "The agent's name in the workspace, or on its card."}
                    file: {type: string, description: "A card's file or folder. It can have * and **."}
                    reason: {type: string, description: Why it is ignored. Reports show this.}

      severity:
        description: Other severities, by rule. In a list, an entry can also have a path, an agent or a file.
        anyOf:
          - type: object
            additionalProperties: {type: [string], enum: [error, warning, info]}
          - type: array
            items:
              type: [object]
              required: [level]
              properties:
                level: {type: [string], enum: [error, warning, info]}
                rule: {type: string, description: "A rule's id, in which * stands for any text."}
                path: {type: string, description: "A JSON Pointer, with all that is under it. It can have * and **."}
                agent: {type: string, description: "The agent's name in the workspace, or on its card."}
                file: {type: string, description: "A card's file or folder. It can have * and **."}

      rules:
        description: House rules, by name. Each is a JSON Schema that every card, or every skill, must meet.
        type: object
        additionalProperties:
          type: [object]
          required: [each, schema]
          properties:
            each:
              description: What must meet the schema.
              type: [string]
              enum: [card, skill]
            schema:
              description: A JSON Schema, or the path of a JSON or YAML file in the workspace that has one.
              type: [string, object]
            severity:
              description: The default is error.
              enum: [error, warning, info]
            description: {type: string, description: What the rule demands. It starts each finding's message.}
            fix: {type: string, description: What to do about a finding.}
