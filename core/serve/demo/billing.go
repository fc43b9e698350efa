package demo

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo/provider"
	"a2adesk/core/serve/host"
)

// BillingKey is the API key that Billing's card publishes.
const BillingKey = "demo-billing-key"

const (
	readScope    = "invoices:read"
	refundScope  = "invoices:refund"
	providerPath = "/oauth"
)

// billing is the agent that requires sign-in. Its card file is the extended card.
func (s Speed) billing() host.Agent {
	const extraSkill = "revenue-report"
	agent := s.agent("billing", []host.Interface{host.JSONRPC, host.REST, host.WebSocket, host.LegacyJSONRPC, host.LegacyREST},
		skill{id: "list-invoices", scope: readScope, slots: invoiceSlots, work: listInvoices},
		skill{id: "refund-invoice", scope: refundScope, cue: "refund", assume: findInvoice, work: refundInvoice},
		skill{id: extraSkill, scope: readScope, cue: "revenue", work: reportRevenue},
	)

	public := slices.DeleteFunc(slices.Clone(agent.Card.Get("skills").Items()), func(k *jsondoc.Value) bool { return k.Get("id").Str() == extraSkill })
	agent.Card, agent.Extended = agent.Card.With("skills", jsondoc.NewArray(public...)), agent.Card
	agent.Signed = true
	agent.Routes = billingProvider

	agent.Guard = &host.Guard{
		Identify:   identify,
		Challenges: []string{`Bearer realm="Billing"`, `ApiKey realm="Billing", header="X-API-Key"`},
		Scope:      agent.Executor.(*specialist).scopeFor,
	}

	return agent
}

func billingProvider(agentURL string) (map[string]http.Handler, error) {
	endpoints, err := provider.New(provider.Config{
		Issuer: agentURL + providerPath, Resource: "Billing",
		Scopes: []provider.Scope{{Name: readScope, Allows: "Read invoices"}, {Name: refundScope, Allows: "Refund invoices"}},
	})

	if err != nil {
		return nil, err
	}
	return map[string]http.Handler{providerPath + "/": http.StripPrefix(providerPath, endpoints)}, nil
}

// identify prefers a token to the key, so that a client which steps up may keep sending both.
func identify(r *http.Request) (host.Caller, error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch key := r.Header.Get("X-API-Key"); {
	case strings.EqualFold(scheme, "Bearer"):
		access, err := provider.Check(strings.TrimSpace(token))
		return host.Caller{Name: access.Subject, Scopes: access.Scopes}, err
	case key == BillingKey:
		return host.Caller{Name: "api-key", Scopes: []string{readScope}}, nil
	case key != "":
		return host.Caller{}, errors.New("the API key is not valid")
	}

	return host.Caller{}, host.ErrNoCredentials
}

// scopeFor refuses outright only what reads invoices. A refund asks for its scope from within the task,
// and anyone who is signed in may follow or answer a task.
func (s *specialist) scopeFor(call host.Call) string {
	startsReading := call.Message != nil && call.Message.TaskID == "" && s.pick(call.Message).scope == readScope
	if startsReading || call.Method == "ListTasks" || call.Method == "GetExtendedAgentCard" {
		return readScope
	}
	return ""
}
