package workbench

import (
	"context"
	"errors"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/workbench/snippet"
	"a2adesk/core/workbench/workspace"
)

// CodeSource prepares a request as Send does, for snippet.Write. The request has not been expanded, and paths has the
// absolute path of each of its files. It reads no secret of the workspace, and must not run on the UI thread.
func (r *Runner) CodeSource(
	ctx context.Context,
	agent Agent,
	req request.Request,
	paths []string,
) (snippet.Source, error) {
	source := snippet.Source{Paths: paths}

	req, err := req.Expand(snippet.StandIns(agent.Variables()))
	if err != nil {
		return source, err
	}

	req.AllowMasks = true // Each becomes a variable.
	source.Prepared, err = r.prepareForTask(ctx, agent, req)

	// Code with a field still to fill in is of use. And a secret's stand-in may be all that the schema objects to.
	if invalid, isInvalid := errors.AsType[*request.InvalidData](err); isInvalid {
		note := invalid.Error() + "."
		if len(req.Secrets) > 0 {
			note = "The data could not be checked against the schema without its secrets."
		}
		source.Notes = []string{note}

		req.SkipValidation = true
		source.Prepared, err = r.prepareForTask(ctx, agent, req)
	}
	if err != nil {
		return source, err
	}

	source.Alternatives = alternativesTo(agent.Target, agent.Card)
	err = r.addSignIn(&source, agent.Environment)

	return source, err
}

// CodeSourceOfRun returns a run's first request for snippet.Write. It uses the stored copy, which is masked.
func (w *Workbench) CodeSourceOfRun(id run.ID) (snippet.Source, error) {
	r, err := w.Runs.Open(id)
	if err != nil {
		return snippet.Source{}, err
	}

	source, err := recordedSource(r)
	if err != nil {
		return source, err
	}

	if r.Setup.IsImported() { // Its file must not choose whose credentials are asked for.
		source.Notes = append(source.Notes, "The run was imported. Check its address before you run this.")
		return source, nil
	}

	if saved, isListed := w.Agents.Get(r.Setup.AgentID); isListed {
		found, _ := saved.Card() // Without one, there is only the run's interface.
		source.Alternatives = alternativesTo(source.Setup.Target, found.Card)
	}

	err = w.addSignIn(&source, w.Workspaces.Current().Workspace.EnvironmentOrEmpty(r.Setup.Environment))
	return source, err
}

func recordedSource(r *run.Run) (source snippet.Source, err error) {
	messages, err := r.Messages()
	if err != nil {
		return source, err
	}
	if len(messages) == 0 {
		return source, fault.New(fault.Usage, "This run sent no message")
	}

	source.Setup = r.Setup
	source.Setup.Target = r.Target()
	source.Outgoing = run.Outgoing{Message: *messages[0], RequestMetadata: r.Mask().Data(r.Setup.RequestMetadata)}

	if len(messages) > 1 {
		source.Notes = []string{"The run has " + human.Count(len(messages), "message") + ". This sends the first."}
	}

	if source.Setup.Target.Binding == card.Site { // Only its body has the constraints.
		source.Setup.Options.Constraints = ""
		source.Setup.Options.SiteBody, err = r.FirstFrame()
	}

	return source, err
}

// alternativesTo returns none for an endpoint that the user gave: the card's may belong to another deployment.
func alternativesTo(target client.Target, c *card.Card) []client.Target {
	if c == nil {
		return nil
	}

	offered := client.AllTargets(c)
	if !slices.ContainsFunc(offered, func(t client.Target) bool { return t.URL == target.URL }) {
		return nil
	}

	return offered
}

// addSignIn adds the credentials and the workspace's headers that a send would attach.
func (r *Runner) addSignIn(source *snippet.Source, environment *workspace.Environment) error {
	setup := &source.Setup

	profile, err := r.Client.Accounts.For(setup.Target.AccountID).Load()
	if err != nil {
		return err
	}

	r.Client.ProtectSecrets(setup.AgentKey(), setup.Target)
	source.Profile = *profile
	source.Mask = r.Client.Traffic.Secrets.MaskFor(setup.AgentKey())
	source.MaySendSecrets = func(origin string) bool { return environment.CheckGiven("A secret", origin) == nil }

	agent, agentEnvironment, hasHeaders := environment.Workspace.AgentWithHeaders(setup.Target.AccountID)
	if !hasHeaders {
		return nil
	}

	expander := snippet.StandIns(agentEnvironment.Variables()).Expander()
	for _, header := range agent.Headers {
		source.Headers = append(source.Headers, snippet.Header{Name: header.Name, Value: expander.Text(header.Value)})
	}

	return expander.Err()
}
