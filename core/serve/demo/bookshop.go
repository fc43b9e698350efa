package demo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
)

// bookshop is a site agent: plain HTTP, by a convention that is no part of any A2A release.
type bookshop struct {
	card  *card.Card
	tasks ledger
}

// action is one of the capabilities on the bookshop's card.
type action struct {
	// textField takes the words of an input that has nothing but text.
	textField string
	work      func(input *jsondoc.Value, maxPrice float64) outcome
}

var actions = map[string]action{"search_books": {"query", searchBooks}, "order_book": {"title", orderBook}}

const shopGuide = `# Bookshop

> Public-domain books to search, order and haggle over. All of it is sample data.

## For agents

- [Agent card](agent-card.json): the capabilities, with their schemas
- [Tasks](a2a/tasks): POST {"capability", "input", "constraints"}, then GET a2a/tasks/{id} and a2a/tasks/{id}/result
- [Negotiation](ws/agent-collaboration): a WebSocket that takes offers
`

func newBookshop() host.Agent {
	const path = "bookshop"
	shop := &bookshop{card: cardOf(path)}
	mux := http.NewServeMux()
	route := func(method, pattern string, handle http.HandlerFunc) {
		mux.Handle(method+" "+pattern, handle)
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Allow", method)
			refuse(w, http.StatusMethodNotAllowed, "Use "+method+" here.")
		})
	}

	route(http.MethodGet, "/llms.txt", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, shopGuide) })
	route(http.MethodPost, "/a2a/tasks", shop.create)
	route(http.MethodGet, "/a2a/tasks/{id}", shop.withTask(sendStatus))
	route(http.MethodGet, "/a2a/tasks/{id}/result", shop.withTask(sendResult))
	route(http.MethodGet, "/ws/agent-collaboration", negotiate)
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		refuse(w, http.StatusNotFound, "There is nothing at this address. llms.txt lists what there is.")
	})
	return host.Agent{Path: path, Card: shop.card.Doc, Site: mux}
}

func (s *bookshop) create(w http.ResponseWriter, r *http.Request) {
	data, err := limit.Frame.ReadAll(r.Body)
	if err != nil {
		refuse(w, http.StatusRequestEntityTooLarge, "The request could not be read: "+err.Error())
		return
	}

	request, err := jsondoc.ParseFile(data)
	if err != nil {
		refuse(w, http.StatusBadRequest, "The request is not JSON: "+err.Error())
		return
	}

	done, problem := s.carryOut(request)
	if problem != "" {
		refuse(w, http.StatusBadRequest, problem)
		return
	}

	task := s.tasks.add(done)
	respond(w, http.StatusAccepted, task.report(task.created))
}

// carryOut gives a problem for a request that cannot become a task. A task that fails has it in its outcome.
func (s *bookshop) carryOut(request *jsondoc.Value) (done outcome, problem string) {
	name := request.Get("capability").Str()
	input := cmp.Or(request.Get("input"), jsondoc.NewObject())
	if text := input.Get("text"); text != nil && input.Len() == 1 {
		name = cmp.Or(name, "search_books")
		input = jsondoc.NewObject(jsondoc.Pair(actions[name].textField, text))
	}

	chosen, known := actions[name]
	if !known {
		return done, `Send {"capability": "search_books" or "order_book", "input": {…}}.`
	}

	problems, err := s.card.Skill(name).Input.Validate(input)
	if err != nil {
		return done, "The input could not be checked: " + err.Error()
	}

	var wrong []string
	for _, p := range problems {
		wrong = append(wrong, p.String())
	}

	constraints := request.Get("constraints")
	switch maxPrice := constraints.Get("max_price"); {
	case len(wrong) > 0:
		return done, "The input does not match the capability's schema. " + strings.Join(wrong, "; ")
	case constraints.Kind() > jsondoc.Null && constraints.Kind() != jsondoc.Object:
		return done, `constraints must be an object, such as {"max_price": 10}.`
	case maxPrice.Kind() > jsondoc.Null && number(maxPrice, -1) < 0:
		return done, "constraints.max_price must be a number of dollars, 0 or more."
	default:
		return chosen.work(input, number(maxPrice, math.Inf(1))), ""
	}
}

func (s *bookshop) withTask(send func(http.ResponseWriter, shopTask)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if task, found := s.tasks.find(r.PathValue("id")); found {
			send(w, task)
		} else {
			refuse(w, http.StatusNotFound, fmt.Sprintf("There is no such task. The shop remembers the last %d.", shopTasksKept))
		}
	}
}

func sendStatus(w http.ResponseWriter, task shopTask) {
	respond(w, http.StatusOK, task.report(time.Now()))
}

func sendResult(w http.ResponseWriter, task shopTask) {
	report := task.report(time.Now())
	if report.Status == completed {
		respond(w, http.StatusOK, task.result)
		return
	}

	report.Error = cmp.Or(report.Error, "The task has no result yet.")
	respond(w, http.StatusConflict, report)
}

func refuse(w http.ResponseWriter, status int, why string) {
	respond(w, status, shopReport{Error: why})
}

func respond[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The client has gone.
}
