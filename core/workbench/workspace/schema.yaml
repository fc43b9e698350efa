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
    description: Ignores, severities and house rules.
