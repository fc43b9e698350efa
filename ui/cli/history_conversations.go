package cli

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/search"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/history"
	"a2adesk/ui/cli/output"
)

type historyConversationsCommand struct {
	app    *app
	filter filterFlags
}

type conversationJSON struct {
	ID        string         `json:"id"`
	Agent     string         `json:"agent"`
	ContextID string         `json:"contextId"`
	Title     string         `json:"title"`
	Turns     int            `json:"turns"`
	State     timeline.State `json:"state"`
	Started   time.Time      `json:"started"`
	Updated   time.Time      `json:"updated"`
	Tokens    int            `json:"tokens,omitempty"`
	Runs      []string       `json:"runs"`
}

func newHistoryConversationsCommand(app *app) *cobra.Command {
	c := &historyConversationsCommand{app: app}
	command := &cobra.Command{
		Use:   "conversations [TEXT]",
		Short: "List the conversations, the latest first; with a text, those in which it was said or that it names",
		Args:  cobra.ArbitraryArgs,
		RunE:  app.workbenchAction(c.run),
	}
	c.filter.register(command.Flags())

	return command
}

func (c *historyConversationsCommand) run(ctx context.Context, bench *workbench.Workbench, words []string) error {
	ids, err := c.filter.selectRuns(bench)
	if err != nil {
		return err
	}

	if query := search.NewQuery(strings.Join(words, " ")); query.String() != "" {
		hasHit := map[run.ID]bool{}
		if err := bench.History.Search(ctx, ids, query, func(hit history.Hit) { hasHit[hit.Run] = true }); err != nil {
			return err
		}

		ids = slices.DeleteFunc(ids, func(id run.ID) bool { return !hasHit[id] })
	}

	var conversations []history.Conversation
	for _, group := range bench.Runs.GroupByConversation(ids) {
		conversation, _ := bench.History.ConversationOf(group[0])
		if conversation.Runs[0].IsConversational() {
			conversations = append(conversations, conversation)
		}
	}

	return printConversations(c.app.out, conversations)
}

func printConversations(out *output.Printer, conversations []history.Conversation) error {
	if out.IsJSON() {
		listed := make([]conversationJSON, len(conversations))
		for i := range conversations {
			listed[i] = newConversationJSON(&conversations[i])
		}
		return out.JSON(listed)
	}

	rows := [][]string{{"ID", "UPDATED", "AGENT", "STATE", "TURNS", "TITLE"}}
	for _, c := range conversations {
		rows = append(rows, []string{
			c.ID().String(),
			c.LastActive().Local().Format(time.DateTime),
			human.Line(c.Last().Agent, 30),
			string(c.Last().State),
			strconv.Itoa(c.Turns()),
			c.Title,
		})
	}

	return out.ClippedTable(rows)
}

func newConversationJSON(c *history.Conversation) conversationJSON {
	listed := conversationJSON{
		ID:        c.ID().String(),
		Agent:     c.Last().Agent,
		ContextID: c.ContextID(),
		Title:     c.Title,
		Turns:     c.Turns(),
		State:     c.Last().State,
		Started:   c.Runs[0].Started,
		Updated:   c.LastActive(),
		Tokens:    c.Tokens(),
	}
	for _, id := range c.RunIDs() {
		listed.Runs = append(listed.Runs, id.String())
	}

	return listed
}

// findConversation takes the id of any of a conversation's runs, as it was typed.
func findConversation(bench *workbench.Workbench, typedID string) (history.Conversation, error) {
	summary, err := findRun(bench, typedID)
	if err != nil {
		return history.Conversation{}, fault.New(fault.Internal, "There is no conversation %q", typedID).
			WithHint("`a2adesk history conversations` shows the ids.")
	}

	conversation, _ := bench.History.ConversationOf(summary.ID)
	return conversation, nil
}

type historyTranscriptCommand struct {
	app *app
}

type transcriptJSON struct {
	conversationJSON
	Markdown string `json:"markdown"`
}

func newHistoryTranscriptCommand(app *app) *cobra.Command {
	c := &historyTranscriptCommand{app: app}

	return &cobra.Command{
		Use:   "transcript ID",
		Short: "Print a conversation as Markdown",
		Args:  cobra.ExactArgs(1),
		RunE:  app.workbenchAction(c.run),
	}
}

func (c *historyTranscriptCommand) run(_ context.Context, bench *workbench.Workbench, args []string) error {
	conversation, err := findConversation(bench, args[0])
	if err != nil {
		return err
	}

	text, err := bench.History.ConversationMarkdown(conversation)
	if err != nil {
		return err
	}

	if c.app.out.IsJSON() {
		return c.app.out.JSON(transcriptJSON{conversationJSON: newConversationJSON(&conversation), Markdown: text})
	}

	c.app.out.Print(text)
	return nil
}

type historyRenameCommand struct {
	app *app
}

func newHistoryRenameCommand(app *app) *cobra.Command {
	c := &historyRenameCommand{app: app}

	return &cobra.Command{
		Use:   "rename ID NAME",
		Short: `Name a conversation; "" gives it the title of its first message again`,
		Args:  cobra.MinimumNArgs(2),
		RunE:  app.workbenchAction(c.run),
	}
}

func (c *historyRenameCommand) run(_ context.Context, bench *workbench.Workbench, args []string) error {
	conversation, err := findConversation(bench, args[0])
	if err != nil {
		return err
	}

	if err := bench.History.Rename(conversation, strings.Join(args[1:], " ")); err != nil {
		return err
	}

	renamed, _ := bench.History.ConversationOf(conversation.ID())
	return printConversations(c.app.out, []history.Conversation{renamed})
}
