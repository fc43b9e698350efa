package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/catalog"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
)

// importStatus is what became of an entry.
type importStatus string

const (
	entryFound   importStatus = "found"
	entryAdded   importStatus = "added"
	entryListed  importStatus = "listed"
	entrySkipped importStatus = "skipped"
	entryFailed  importStatus = "failed"
)

var statusLabels = map[importStatus]string{entryFound: "Found", entryAdded: "Added", entryListed: "Already listed", entrySkipped: "Skipped", entryFailed: "Failed"}

type importedEntry struct {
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

type importReport struct {
	Source  string          `json:"source"`
	Entries []importedEntry `json:"entries"`
}

func (in *invocation) agentsImportCommand() *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use: "import REF", Short: "Add the agents of an AI Catalog: a file, a URL, a host, or - for stdin", Args: cobra.ExactArgs(1),
		RunE: in.action(func(ctx context.Context, args []string) error {
			listing, err := in.browse(ctx, args[0])
			if err != nil {
				return err
			}

			report, addable := reportOf(listing)
			if !dryRun && len(addable) > 0 {
				if err := in.withWorkbench(func(bench *workbench.Workbench) error {
					for i, outcome := range bench.ImportAgents(ctx, listing.Agents(), nil) {
						addable[i].Status = entryListed
						addable[i].ID = outcome.Agent.ID
						if outcome.Fault != nil {
							addable[i].Status = entryFailed
							addable[i].Note = outcome.Fault.Message + "."
						} else if outcome.Added {
							addable[i].Status = entryAdded
						}
					}

					return nil
				}); err != nil {
					return err
				}
			}

			return in.printImport(report)
		}),
	}

	command.Flags().BoolVar(&dryRun, "dry-run", false, "only list the entries; no agent is contacted or saved")
	in.signIn.register(command.Flags(), false)
	return command
}

func (in *invocation) browse(ctx context.Context, given string) (listing catalog.Listing, err error) {
	var ref client.Ref
	if given == "-" {
		var piped []byte
		piped, err = limit.Document.ReadAll(in.Stdin)
		if err != nil {
			return listing, fault.New(fault.CardInvalid, "Cannot read the catalog from stdin: %v", err)
		}
		ref.Pasted = string(piped)
	} else if ref, err = client.ParseRef(given); err == nil {
		err = in.Apply(ctx, ref, nil, "")
	}

	if err != nil {
		return listing, err
	}

	return catalog.Browse(ctx, in.client, ref)
}

// reportOf also returns the report's entries that are agents.
func reportOf(listing catalog.Listing) (report importReport, addable []*importedEntry) {
	report = importReport{listing.Source, make([]importedEntry, len(listing.Items))}
	for i, item := range listing.Items {
		report.Entries[i] = importedEntry{entrySkipped, item.Name, item.Identifier, item.Description, item.Tags, item.Path, item.Ref.URL, item.Ref.File, "", item.Skipped, item.Note}
		if item.Skipped == "" {
			report.Entries[i].Status = entryFound
			addable = append(addable, &report.Entries[i])
		}
	}
	return report, addable
}

// printImport prints every entry, and fails if an agent did or there was none.
func (in *invocation) printImport(report importReport) error {
	counts := map[importStatus]int{}
	var failed []string
	for _, e := range report.Entries {
		counts[e.Status]++
		if e.Status == entryFailed {
			failed = append(failed, human.Line(e.Name, 60))
		}

		if !in.json() {
			line := human.Line(strings.Join(append(slices.Clone(e.Path), e.Name), " / "), 300)
			if address := cmp.Or(e.URL, e.File); address != "" && address != e.Name {
				line += " (" + human.Line(address, 300) + ")"
			}
			in.field(statusLabels[e.Status], strings.TrimSuffix(line+": "+human.Line(e.Note, 600), ": "))
		}
	}

	var totals []string
	for _, status := range []importStatus{entryFound, entryAdded, entryListed, entrySkipped, entryFailed} {
		if counts[status] > 0 {
			totals = append(totals, human.Number(counts[status])+" "+strings.ToLower(statusLabels[status]))
		}
	}

	if totals != nil {
		in.warn(strings.Join(totals, ", ") + ".")
	}

	var why error
	if failed != nil {
		why = fault.New(fault.Internal, "%s could not be added: %s", human.Count(len(failed), "agent"), human.Line(strings.Join(failed, ", "), 1000)).
			WithHint("Import the catalog again to retry; no agent is added twice.")
	} else if counts[entrySkipped] == len(report.Entries) {
		why = fault.New(fault.Internal, "The catalog has no agent that can be added")
	}

	if !in.json() {
		return why
	}
	if why == nil {
		return printJSON(in, report, true)
	}

	data, err := kv.Marshal(report)
	in.errorReport, _ = jsondoc.Parse(string(data))
	return cmp.Or(err, why)
}

func (in *invocation) agentsExportCommand() *cobra.Command {
	return &cobra.Command{
		Use: "export", Short: "Print the saved agents as an AI Catalog, with no secret and no local path", Args: cobra.NoArgs,
		RunE: in.action(func(context.Context, []string) error {
			return in.withWorkbench(func(bench *workbench.Workbench) error {
				export := bench.ExportAgents()
				in.jsonLine(strings.TrimSuffix(export.Text, "\n"))
				for _, warning := range export.Warnings {
					in.warn("Warning: " + warning)
				}
				return nil
			})
		}),
	}
}
