package cli

import (
	"context"

	"github.com/spf13/cobra"

	"a2adesk/core/serve/cardedit"
	"a2adesk/core/workbench"
)

func (in *invocation) cardConvertCommand() *cobra.Command {
	return in.cardCommand("convert", "Print the card as a 1.0 card, with what was changed on stderr", func(_ context.Context, found workbench.Agent) error {
		doc, notes := cardedit.ToV1(found.Card)
		in.jsonLine(doc.Indented())
		for _, note := range notes {
			in.warn("Note: " + note)
		}
		return nil
	})
}
