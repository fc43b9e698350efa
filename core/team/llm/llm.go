// Package llm asks a language model to draft a team's plan, at any OpenAI-compatible endpoint.
package llm

import (
	"context"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/origin"
	"a2adesk/core/connect/client"
	"a2adesk/core/team"
)

// Planner says which model to ask. It is stored as JSON, without its key.
type Planner struct {
	// URL is the base of the API, such as http://localhost:11434/v1. Empty means that there is no planner.
	URL   string `json:"url,omitempty"`
	Model string `json:"model,omitempty"`
	Key   string `json:"-"`
}

// KeyEnvVar names the environment variable for the key. OPENAI_API_KEY is never read, since the
// endpoint may be someone else's.
const KeyEnvVar = "A2ADESK_LLM_KEY"

const (
	draftTimeout = 3 * time.Minute
	maxDrafts    = 2
	urlHint      = "Give the base of the API, such as http://localhost:11434/v1."
)

// Check returns an error if the settings are incomplete or unsafe.
func (p Planner) Check() error {
	address, err := client.ParseURL(p.URL)
	if err != nil {
		return fault.From(err).WithHint(urlHint)
	}
	if strings.TrimSpace(p.Model) == "" {
		return fault.New(fault.Usage, "The planner has no model")
	}

	isSecure := address.Scheme == "https" || origin.IsLoopback(address.Hostname())
	if p.Key != "" && !isSecure {
		return fault.New(fault.Usage, "The key would cross the network unencrypted to %s", address.Host).
			WithHint("Use https.")
	}

	return nil
}

// Draft asks the model for a plan, and asks once more if the first does not fit the cards and schemas.
// The model sees the request and the cards, but never the input.
func (p Planner) Draft(
	ctx context.Context,
	c *client.Client,
	roster team.Roster,
	request string,
	input *jsondoc.Value,
) (team.Plan, error) {
	if err := p.Check(); err != nil {
		return team.Plan{}, err
	}

	start := time.Now()
	timedOut := fault.New(fault.Timeout, "The planner did not answer within %s", draftTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, draftTimeout, timedOut)
	defer cancel()

	model := newEndpoint(c, p)
	messages := []chatMessage{
		{Role: "system", Content: systemPrompt},
		{Role: "user", Content: userPrompt(roster, request)},
	}

	var plan team.Plan
	var planErr error
	for range maxDrafts {
		reply, err := model.ask(ctx, messages)
		if err != nil {
			return plan, err
		}

		plan = team.Plan{Request: strings.TrimSpace(request), PlanningTime: time.Since(start)}
		plan.Steps, planErr = parseSteps(reply)
		if planErr == nil {
			planErr = plan.Check(roster)
		}

		// The input is added after that check, so that only the user is told what is wrong with it.
		plan.Input = input
		problem := fault.From(planErr)
		if problem == nil || problem.Code == team.NoMatchingSkill {
			return plan, plan.Check(roster)
		}

		messages = append(messages,
			chatMessage{Role: "assistant", Content: reply},
			chatMessage{Role: "user", Content: correctionPrompt(problem)},
		)
	}

	return team.Plan{}, fault.New(fault.BadReply, "The model's plan was refused, twice: %v", planErr).
		WithHint("Nothing was sent.").
		WithDetails(fault.From(planErr).Details...)
}
