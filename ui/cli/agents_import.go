package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/catalog"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/cli/signin"
)

type agentsImportCommand struct {
	app    *app
	signIn signin.Flags
	dryRun bool
}

func newAgentsImportCommand(app *app) *cobra.Command {
	c := &agentsImportCommand{app: app}
	command := &cobra.Command{
		Use:   "import REF",
		Short: "Add the agents of an AI Catalog: a file, a URL, a host, or - for stdin",
		Args:  cobra.ExactArgs(1),
		RunE:  app.action(c.run),
	}

	flags := command.Flags()
	c.signIn.Register(flags)
	flags.BoolVar(&c.dryRun, "dry-run", false, "only list the entries; no agent is contacted or saved")

	return command
}

func (c *agentsImportCommand) run(ctx context.Context, args []string) error {
	ref, err := c.catalogRef(ctx, args[0])
	if err != nil {
		return err
	}

	listing, err := catalog.Browse(ctx, c.app.client, ref)
	if err != nil {
		return err
	}

	report := newImportReport(listing)
	addable := report.withStatus(importFound)
	if c.dryRun || len(addable) == 0 {
		return c.print(report)
	}

	err = c.app.withWorkbench(func(bench *workbench.Workbench) error {
		for i, outcome := range bench.ImportAgents(ctx, listing.Agents(), nil) {
			addable[i].setOutcome(outcome)
		}
		return nil
	})
	if err != nil {
		return err
	}

	return c.print(report)
}

// catalogRef reads the catalog from stdin if the address is "-". Otherwise it applies the credentials to the address.
func (c *agentsImportCommand) catalogRef(ctx context.Context, address string) (client.Ref, error) {
	if address == "-" {
		data, err := limit.Document.ReadAll(c.app.env.Stdin)
		if err != nil {
			return client.Ref{}, fault.New(fault.CardInvalid, "Cannot read the catalog from stdin: %v", err)
		}
		return client.Ref{Pasted: string(data)}, nil
	}

	ref, err := client.ParseRef(address)
	if err != nil {
		return client.Ref{}, err
	}

	credentials := c.app.credentials(&c.signIn)
	return ref, credentials.Apply(ctx, ref, nil, "")
}

// print prints every entry. It returns an error if an agent could not be added, or the catalog has none.
func (c *agentsImportCommand) print(report importReport) error {
	out := c.app.out
	if !out.IsJSON() {
		for i := range report.Entries {
			entry := &report.Entries[i]
			out.Field(importStatusLabels[entry.Status], entry.describe())
		}
	}

	if len(report.Entries) > 0 {
		out.Warn(report.totals())
	}

	failure := report.failure()
	if !out.IsJSON() {
		return failure
	}
	if failure == nil {
		return out.JSON(report)
	}

	if err := out.AttachToError(report); err != nil {
		return err
	}

	return failure
}

// importStatus is what happened to an entry of the catalog.
type importStatus string

const (
	importFound         importStatus = "found"
	importAdded         importStatus = "added"
	importAlreadyListed importStatus = "listed"
	importSkipped       importStatus = "skipped"
	importFailed        importStatus = "failed"
)

// importStatuses is the order of the totals.
var importStatuses = []importStatus{importFound, importAdded, importAlreadyListed, importSkipped, importFailed}

var importStatusLabels = map[importStatus]string{
	importFound:         "Found",
	importAdded:         "Added",
	importAlreadyListed: "Already listed",
	importSkipped:       "Skipped",
	importFailed:        "Failed",
}

type importReport struct {
	Source  string        `json:"source"`
	Entries []importEntry `json:"entries"`
}

type importEntry struct {
	Status      importStatus   `json:"status"`
	Name        string         `json:"name"`
	Identifier  string         `json:"identifier,omitempty"`
	Description string         `json:"description,omitempty"`
	Tags        []string       `json:"tags,omitempty"`
	Path        []string       `json:"path,omitempty"`
	URL         string         `json:"url,omitempty"`
	File        string         `json:"file,omitempty"`
	ID          string         `json:"id,omitempty"`
	Reason      catalog.Reason `json:"reason,omitempty"`
	Note        string         `json:"note,omitempty"`
}

// newImportReport returns a report in which every entry is either found or skipped.
func newImportReport(listing catalog.Listing) importReport {
	entries := make([]importEntry, len(listing.Items))
	for i, item := range listing.Items {
		status := importFound
		if item.Skipped != "" {
			status = importSkipped
		}

		entries[i] = importEntry{
			Status:      status,
			Name:        item.Name,
			Identifier:  item.Identifier,
			Description: item.Description,
			Tags:        item.Tags,
			Path:        item.Path,
			URL:         item.Ref.URL,
			File:        item.Ref.File,
			Reason:      item.Skipped,
			Note:        item.Note,
		}
	}

	return importReport{Source: listing.Source, Entries: entries}
}

func (r importReport) withStatus(status importStatus) []*importEntry {
	var entries []*importEntry
	for i := range r.Entries {
		if r.Entries[i].Status == status {
			entries = append(entries, &r.Entries[i])
		}
	}

	return entries
}

// totals returns a sentence such as "2 added, 1 skipped."
func (r importReport) totals() string {
	var totals []string
	for _, status := range importStatuses {
		if count := len(r.withStatus(status)); count > 0 {
			label := strings.ToLower(importStatusLabels[status])
			totals = append(totals, human.Number(count)+" "+label)
		}
	}

	return strings.Join(totals, ", ") + "."
}

// failure returns the error that the import ends with, or nil.
func (r importReport) failure() error {
	var failedNames []string
	for _, entry := range r.withStatus(importFailed) {
		failedNames = append(failedNames, human.Line(entry.Name, 60))
	}

	if len(failedNames) > 0 {
		count := human.Count(len(failedNames), "agent")
		names := human.Line(strings.Join(failedNames, ", "), 1000)

		return fault.New(fault.Internal, "%s could not be added: %s", count, names).
			WithHint("Import the catalog again to retry; no agent is added twice.")
	}

	if len(r.withStatus(importSkipped)) == len(r.Entries) {
		return fault.New(fault.Internal, "The catalog has no agent that can be added")
	}

	return nil
}

func (e *importEntry) setOutcome(outcome agents.Outcome) {
	e.ID = outcome.Agent.ID

	switch {
	case outcome.Fault != nil:
		e.Status = importFailed
		e.Note = outcome.Fault.Message + "."
	case outcome.Added:
		e.Status = importAdded
	default:
		e.Status = importAlreadyListed
	}
}

// describe returns the entry's path, name, address and note, on one line.
func (e *importEntry) describe() string {
	path := append(slices.Clone(e.Path), e.Name)
	line := human.Line(strings.Join(path, " / "), 300)

	if address := cmp.Or(e.URL, e.File); address != "" && address != e.Name {
		line += " (" + human.Line(address, 300) + ")"
	}

	return withDetail(line, ": ", human.Line(e.Note, 600))
}
