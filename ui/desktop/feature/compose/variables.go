package compose

import (
	"errors"
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/base/variable"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/form"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/view/remedy"
)

// SetEnvironment says which variables a request can use. It must be called before SetCard.
func (c *Composer) SetEnvironment(environment *workspace.Environment) {
	old := c.environment
	if old != nil && old.Name != environment.Name {
		c.notice.report(nil) // Its remedy was for the other one.
	} else if old != nil && old.Workspace == environment.Workspace {
		return
	}

	c.environment = environment
	c.variables = environment.Variables()

	for _, e := range c.editors.byIndex {
		e.followVariables()
	}
}

func (c *Composer) currentVariables() *variable.Set { return c.variables }

func (e *editor) followVariables() {
	e.json.SetVariables(e.composer.variables)
	if e.form != nil {
		e.form.SetVariables(e.composer.variables)
	}
}

// reportWithRemedy shows an error, with a way forward if it is about a variable, a secret or an approval.
func (c *Composer) reportWithRemedy(err error, retry func()) {
	shown := c.editor()

	c.notice.box.Set(remedy.Notice(err, c.environment, func() {
		if agent, err := c.host.Agent(); err == nil { // The file may have changed a moment ago.
			c.SetEnvironment(agent.Environment)
		}

		c.notice.report(nil)
		if shown == c.editor() {
			retry()
		}
	}))

	// The user is about to type a secret, which must not land in the message.
	if _, isMissing := errors.AsType[*workspace.MissingSecret](err); isMissing && kit.HasFocus(shown.view()) {
		kit.Focus(c.notice.box)
	}
}

// reportUnknownVariable offers to define the first one in some data that has been refused, if there is one.
func (c *Composer) reportUnknownVariable(data *jsondoc.Value) {
	expander := c.variables.Preview().Expander()
	expander.Value(c.editor().withSchemaTextsEscaped(data))

	if _, isUnknown := errors.AsType[*variable.Unknown](expander.Err()); isUnknown {
		c.reportWithRemedy(expander.Err(), c.Sender.Send)
	}
}

// expand returns the message's request with its variables put in. It may open the keychain.
func (m *message) expand(agent workbench.Agent) (request.Request, error) {
	if m.answers != nil {
		agent.Target = m.answers.Target()
	}

	req := m.request
	if m.hasLiteralParts {
		req.Parts = nil
	}

	req, err := req.Expand(agent.Variables())
	if m.hasLiteralParts {
		req.Parts = m.request.Parts
	}
	if err != nil {
		return req, err
	}

	return req, agent.Environment.CheckHeaders(agent.Ref, agent.Target.Origin())
}

// literal returns some text that the user did not write as it must be typed, so that it names no variable.
func (c *Composer) literal(text string) string {
	if c.variables == nil {
		return text
	}

	return variable.Escape(text)
}

// withSchemaTextsEscaped keeps a default or a choice of the agent's from naming a variable.
func (e *editor) withSchemaTextsEscaped(data *jsondoc.Value) *jsondoc.Value {
	if e.composer.variables == nil {
		return data
	}

	return form.EscapeSchemaTexts(e.schema, data)
}

// AsWritten returns one of a run's messages with the variables that it was written with, and with any other braces
// escaped. So it shows no secret variable, and nothing that an agent said is expanded. It may be slow for large data.
func (p PastMessage) AsWritten(r *run.Run, isLast bool, environment *workspace.Environment) PastMessage {
	hasVariables := environment.Variables() != nil

	written := r.AsWritten(p.Message)
	if isLast && written.IsTemplate {
		written = r.LastAsWritten(p.Message)
	}

	options := &p.Setup.Options
	switch {
	case written.IsTemplate:
		p.LacksSecrets = isMasked(written)
		p.needsEditing = !hasVariables || options.SiteBody != ""
	case hasVariables:
		written.RequestMetadata = p.Setup.RequestMetadata
		written.Constraints = options.Constraints
		written = written.AsTemplate()
		options.SiteBody = variable.EscapeJSON(options.SiteBody)
	default:
		return p
	}

	p.Message = &written.Message
	p.Setup.RequestMetadata = written.RequestMetadata
	options.Constraints = written.Constraints

	return p
}

func isMasked(written run.WrittenMessage) bool {
	texts := []string{written.RequestMetadata, written.Constraints, written.Message.Metadata}
	for _, part := range written.Message.Parts {
		texts = append(texts, part.Content, part.Metadata)
	}

	return slices.ContainsFunc(texts, secret.IsMasked)
}
