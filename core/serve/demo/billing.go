package demo

import (
	"errors"
	"net/http"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo/provider"
	"a2adesk/core/serve/host"
)

// BillingAPIKey is the API key that Billing's card publishes.
const BillingAPIKey = "demo-billing-key"

const (
	readScope    = "invoices:read"
	refundScope  = "invoices:refund"
	providerPath = "/oauth"
	// extendedSkillID is the skill that only the extended card lists.
	extendedSkillID = "revenue-report"
)

// newBillingAgent returns the agent that requires sign-in. Its card file is the extended card.
func (s Speed) newBillingAgent() host.Agent {
	interfaces := []host.Interface{host.JSONRPC, host.REST, host.WebSocket, host.LegacyJSONRPC, host.LegacyREST}
	agent := s.newAgent("billing", interfaces,
		skill{id: "list-invoices", scope: readScope, slots: invoiceSlots, work: listInvoices},
		skill{id: "refund-invoice", scope: refundScope, keyword: "refund", infer: inferInvoice, work: refundInvoice},
		skill{id: extendedSkillID, scope: readScope, keyword: "revenue", work: reportRevenue},
	)

	agent.ExtendedCard = agent.Card
	agent.Card = publicCard(agent.ExtendedCard)
	agent.Signed = true
	agent.Routes = billingRoutes
	agent.Guard = &host.Guard{
		Identify:      identifyCaller,
		Challenges:    []string{`Bearer realm="Billing"`, `ApiKey realm="Billing", header="X-API-Key"`},
		RequiredScope: agent.Executor.(*executor).requiredScope,
	}

	return agent
}

func publicCard(extended *jsondoc.Value) *jsondoc.Value {
	var publicSkills []*jsondoc.Value
	for _, item := range extended.Get("skills").Items() {
		if item.Get("id").Str() != extendedSkillID {
			publicSkills = append(publicSkills, item)
		}
	}

	return extended.With("skills", jsondoc.NewArray(publicSkills...))
}

// billingRoutes serves the OAuth provider under the agent's URL.
func billingRoutes(agentURL string) (map[string]http.Handler, error) {
	handler, err := provider.New(provider.Config{
		Issuer:   agentURL + providerPath,
		Resource: "Billing",
		Scopes: []provider.Scope{
			{Name: readScope, Description: "Read invoices"},
			{Name: refundScope, Description: "Refund invoices"},
		},
	})
	if err != nil {
		return nil, err
	}

	return map[string]http.Handler{providerPath + "/": http.StripPrefix(providerPath, handler)}, nil
}

// identifyCaller prefers a token to the API key, so that a client which steps up to OAuth may keep sending both.
func identifyCaller(r *http.Request) (host.Caller, error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") {
		access, err := provider.VerifyAccessToken(strings.TrimSpace(token))
		return host.Caller{Name: access.Subject, Scopes: access.Scopes}, err
	}

	switch r.Header.Get("X-API-Key") {
	case BillingAPIKey:
		return host.Caller{Name: "api-key", Scopes: []string{readScope}}, nil
	case "":
		return host.Caller{}, host.ErrNoCredentials
	default:
		return host.Caller{}, errors.New("the API key is not valid")
	}
}

// requiredScope returns the scope without which a call is refused outright. Only reading invoices has one:
// a refund asks for its scope from within the task, and anyone who is signed in may follow or answer a task.
func (e *executor) requiredScope(call host.Call) string {
	startsTask := call.Message != nil && call.Message.TaskID == ""
	if startsTask && e.selectSkill(call.Message).scope == readScope {
		return readScope
	}
	if call.Method == "ListTasks" || call.Method == "GetExtendedAgentCard" {
		return readScope
	}

	return ""
}
