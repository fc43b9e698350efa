package demo

import (
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/google/uuid"

	"a2adesk/core/serve/host"
)

const conciergePath = "concierge"

const conciergeAbilities = `## What I can do

- **Weather:** “What is the weather in Oslo?”, and then “And tomorrow?”
- **Hotels:** “Find a hotel in Lisbon for two nights”, and then “Book the cheapest one”
- **Bookings:** “What did I spend in Oslo?”, and then “Cancel the hotel”
- **Your name:** “My name is Ada”, and then “Who am I?”

I am a demo with no language model. I know only large cities, and I take one request at a time.`

// concierge is an agent that behaves like a language model with tools, in ADK.
type concierge struct {
	// executor gives the speed, and cancels tasks.
	executor
	conversations *memory[conversation]
	now           func() time.Time
}

func (s Speed) newConcierge() host.Agent {
	return host.Agent{
		Path:       conciergePath,
		Card:       mustReadCard(conciergePath).Doc,
		Executor:   &concierge{executor: executor{speed: s}, conversations: &memory[conversation]{begin: newConversation}, now: time.Now},
		Interfaces: []host.Interface{host.JSONRPC, host.REST, host.LegacyJSONRPC, host.LegacyREST},
	}
}

// Execute implements a2asrv.AgentExecutor.
func (c *concierge) Execute(ctx context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		turn := &conciergeTurn{
			adkTurn: adkTurn{
				task:         &task{ctx: ctx, request: request, yield: yield, speed: c.speed},
				author:       conciergePath,
				invocationID: "e-" + uuid.NewString(),
			},
			conversations: c.conversations,
			now:           c.now(),
		}
		turn.run()
	}
}

// conciergeTurn answers one message.
type conciergeTurn struct {
	adkTurn
	conversations *memory[conversation]
	now           time.Time
	// greeting opens the answer to a message in which the user gave their name.
	greeting string
}

func (t *conciergeTurn) recall() conversation {
	return t.conversations.get(t.request.ContextID)
}

// remember changes the conversation, unless the task has been cancelled.
func (t *conciergeTurn) remember(change func(*conversation)) {
	if !t.stopped && t.ctx.Err() == nil {
		t.conversations.update(t.request.ContextID, change)
	}
}

func (t *conciergeTurn) run() {
	message := t.request.Message
	t.promptTokens = t.recall().tokens
	t.saveTokens = func(added int) {
		t.remember(func(c *conversation) { c.tokens += added })
	}
	t.addToPrompt(countTokens(textOf(message)))

	open, isAnswer := t.openCall()
	switch {
	case isAnswer && open.Name == adkConfirmationTool:
		t.takeVerdict(open)
	case isAnswer:
		t.takeCity(open)
	default:
		if t.request.StoredTask == nil {
			t.emit(a2a.NewSubmittedTask(t.request, message))
		}
		t.setStatus(a2a.TaskStateWorking)
		t.takeRequest(message)
	}
}

func isOnlyText(message *a2a.Message) bool {
	return !slices.ContainsFunc(message.Parts, func(part *a2a.Part) bool {
		_, isText := part.Content.(a2a.Text)
		return !isText
	})
}

func (t *conciergeTurn) takeRequest(message *a2a.Message) {
	if !isOnlyText(message) {
		t.giveUp("I read only text, and no call of mine waits for a response on this task.")
		return
	}

	text := textOf(message)
	if name, rest := cutName(text); name != "" {
		t.remember(func(c *conversation) { c.userName = name })
		t.greeting = "Nice to meet you, " + name + ". "
		text = rest

		if onlyGreetingPattern().MatchString(rest) {
			t.answer("The user gave their name. I will remember it.", "How can I help?")
			return
		}
	}

	t.act(readQuery(text, t.now), text)
}

// act carries out a query, which was read from the text.
func (t *conciergeTurn) act(q query, text string) {
	q = t.recall().complete(q)
	needsCity := q.intent == intentWeather || q.intent == intentHotels || q.intent == intentBook

	switch {
	case q.problem != "":
		t.giveUp(q.problem)
	case needsCity && q.city == "":
		t.askForCity("No city has come up yet, so I have to ask.", "Which city?", text)
	case q.intent == intentWeather:
		t.tellWeather(q.withPeriod(t.now))
	case q.intent == intentHotels || q.intent == intentBook:
		t.offerHotels(q.withPeriod(t.now))
	case q.intent == intentBookings:
		t.tellBookings(q)
	case q.intent == intentCancel:
		t.proposeCancellation(q)
	case q.intent == intentWhoAmI:
		t.tellName()
	case q.intent == intentThanks:
		t.answer("The user thanks me. No tool is needed.", "You are welcome.")
	default:
		t.answer("The user wants to know what I can do.", "I am Concierge.\n\n"+conciergeAbilities)
	}
}

// answer streams the turn's last output, and completes the task.
func (t *conciergeTurn) answer(thought, markdown string) {
	if t.greeting != "" && strings.HasPrefix(markdown, "#") {
		markdown = strings.TrimSpace(t.greeting) + "\n\n" + markdown
	} else {
		markdown = t.greeting + markdown
	}

	t.generate(thought, newMarkdownPart(markdown))
	t.sendState(a2a.TaskStateCompleted, nil)
}

func (t *conciergeTurn) giveUp(problem string) {
	t.answer("I am not sure what is asked, and I should not guess.", problem+"\n\n"+conciergeAbilities)
}

func (t *conciergeTurn) tellName() {
	name := t.recall().userName
	if name == "" {
		t.answer("No name has come up in this conversation.", "You have not told me your name yet.")
		return
	}

	t.answer("The user gave their name earlier.", "You are "+name+".")
}
