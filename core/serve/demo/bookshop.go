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

// bookshop is a site agent: it uses plain HTTP, by a convention that is not part of any A2A release.
type bookshop struct {
	card  *card.Card
	tasks shopTaskStore
}

// capability is one of those on the bookshop's card.
type capability struct {
	// textField receives the text of an input that has only text.
	textField string
	work      func(input *jsondoc.Value, maxPrice float64) outcome
}

var shopCapabilities = map[string]capability{
	"search_books": {textField: "query", work: searchBooks},
	"order_book":   {textField: "title", work: orderBook},
}

const shopGuide = `# Bookshop

> Public-domain books to search, order and haggle over. All of it is sample data.

## For agents

- [Agent card](agent-card.json): the capabilities, with their schemas
- [Tasks](a2a/tasks): POST {"capability", "input", "constraints"}, then GET a2a/tasks/{id} and a2a/tasks/{id}/result
- [Negotiation](ws/agent-collaboration): a WebSocket that takes offers
`

func newBookshop() host.Agent {
	const path = "bookshop"
	shop := &bookshop{card: mustReadCard(path)}

	mux := http.NewServeMux()
	route := func(method, pattern string, handler http.HandlerFunc) {
		mux.Handle(method+" "+pattern, handler)
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Allow", method)
			writeError(w, http.StatusMethodNotAllowed, "Use "+method+" here.")
		})
	}

	route(http.MethodGet, "/llms.txt", serveGuide)
	route(http.MethodPost, "/a2a/tasks", shop.createTask)
	route(http.MethodGet, "/a2a/tasks/{id}", shop.withTask(writeStatus))
	route(http.MethodGet, "/a2a/tasks/{id}/result", shop.withTask(writeResult))
	route(http.MethodGet, "/ws/agent-collaboration", serveNegotiation)
	mux.HandleFunc("/", serveNotFound)

	return host.Agent{Path: path, Card: shop.card.Doc, Site: mux}
}

func serveGuide(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, shopGuide)
}

func serveNotFound(w http.ResponseWriter, _ *http.Request) {
	writeError(w, http.StatusNotFound, "There is nothing at this address. llms.txt lists what there is.")
}

func (s *bookshop) createTask(w http.ResponseWriter, r *http.Request) {
	data, err := limit.Frame.ReadAll(r.Body)
	if err != nil {
		writeError(w, http.StatusRequestEntityTooLarge, "The request could not be read: "+err.Error())
		return
	}

	request, err := jsondoc.ParseFile(data)
	if err != nil {
		writeError(w, http.StatusBadRequest, "The request is not JSON: "+err.Error())
		return
	}

	result, problem := s.execute(request)
	if problem != "" {
		writeError(w, http.StatusBadRequest, problem)
		return
	}

	task := s.tasks.add(result)
	writeJSON(w, http.StatusAccepted, task.reportAt(task.created))
}

// execute returns a problem if the request cannot become a task. A task that fails has its problem in the outcome.
func (s *bookshop) execute(request *jsondoc.Value) (result outcome, problem string) {
	name := request.Get("capability").Str()
	input := request.Get("input")
	if input == nil {
		input = jsondoc.NewObject()
	}

	if text := input.Get("text"); text != nil && input.Len() == 1 {
		name = cmp.Or(name, "search_books")
		input = jsondoc.NewObject(jsondoc.Pair(shopCapabilities[name].textField, text))
	}

	selected, known := shopCapabilities[name]
	if !known {
		return outcome{}, `Send {"capability": "search_books" or "order_book", "input": {…}}.`
	}

	problem = describeInputProblems(s.card.Skill(name).Input, input)
	if problem != "" {
		return outcome{}, problem
	}

	maxPrice, problem := parseMaxPrice(request.Get("constraints"))
	if problem != "" {
		return outcome{}, problem
	}

	return selected.work(input, maxPrice), ""
}

// describeInputProblems returns "" if the input is valid.
func describeInputProblems(contract *card.Contract, input *jsondoc.Value) string {
	problems, err := contract.Validate(input)
	if err != nil {
		return "The input could not be checked: " + err.Error()
	}
	if len(problems) == 0 {
		return ""
	}

	var descriptions []string
	for _, problem := range problems {
		descriptions = append(descriptions, problem.String())
	}

	return "The input does not match the capability's schema. " + strings.Join(descriptions, "; ")
}

// parseMaxPrice returns infinity if the constraints set no price.
func parseMaxPrice(constraints *jsondoc.Value) (maxPrice float64, problem string) {
	if constraints.Kind() > jsondoc.Null && constraints.Kind() != jsondoc.Object {
		return 0, `constraints must be an object, such as {"max_price": 10}.`
	}

	value := constraints.Get("max_price")
	if value.Kind() <= jsondoc.Null {
		return math.Inf(1), ""
	}

	maxPrice = numberOr(value, -1)
	if maxPrice < 0 {
		return 0, "constraints.max_price must be a number of dollars, 0 or more."
	}

	return maxPrice, ""
}

// withTask returns a handler that looks up the task in the request's path.
func (s *bookshop) withTask(write func(http.ResponseWriter, shopTask)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		task, found := s.tasks.find(r.PathValue("id"))
		if !found {
			message := fmt.Sprintf("There is no such task. The shop remembers the last %d.", maxShopTasks)
			writeError(w, http.StatusNotFound, message)
			return
		}

		write(w, task)
	}
}

func writeStatus(w http.ResponseWriter, task shopTask) {
	writeJSON(w, http.StatusOK, task.reportAt(time.Now()))
}

func writeResult(w http.ResponseWriter, task shopTask) {
	report := task.reportAt(time.Now())
	if report.Status == shopCompleted {
		writeJSON(w, http.StatusOK, task.result)
		return
	}

	if report.Error == "" {
		report.Error = "The task has no result yet."
	}
	writeJSON(w, http.StatusConflict, report)
}

func writeError(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, shopReport{Error: message})
}

func writeJSON[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // It fails only if the client has gone.
}
