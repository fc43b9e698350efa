package work

import (
	"a2adesk/core/run"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/content"
)

// maxMarkedResult is the size of the largest result that is validated once more, to mark its lines.
const maxMarkedResult = 256 << 10

// Source shows a result as its source. In a result of one data part, it marks where that differs from the output
// schema. It belongs in the background.
func Source(r *run.Run, result answer.Result) kit.View {
	parts := result.Parts
	if len(parts) != 1 || parts[0].Kind != protocol.DataPart || len(parts[0].Content) > maxMarkedResult {
		return content.MaskedParts(parts, r.Unmask(result).Parts, true)
	}

	return content.JSON(parts[0].Content, code.SchemaFindings(r.CheckResult(result).Problems)...)
}
