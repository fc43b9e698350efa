package protocol

import "a2adesk/core/base/finding"

// The rules that the decoder checks.
var (
	ruleNotJSON = finding.Rule{
		ID:       "frame-not-json",
		Severity: finding.Error,
		Fix:      "Send one JSON-RPC response in each frame.",
	}
	ruleUnknownKind = finding.Rule{
		ID:       "frame-unknown-kind",
		Severity: finding.Error,
		Fix:      "Send a task, a message, a status update or an artifact update.",
	}
	ruleWrongType = finding.Rule{
		ID:       "frame-wrong-type",
		Severity: finding.Error,
	}
	ruleUnknownState = finding.Rule{
		ID:       "frame-unknown-state",
		Severity: finding.Error,
		Fix:      "Use one of the specification's task states.",
	}
	ruleTimestamp = finding.Rule{
		ID:       "frame-timestamp",
		Severity: finding.Warning,
		Fix:      "Write it like 2027-01-02T10:00:00.000Z (§5.6.1).",
	}
	ruleBadPart = finding.Rule{
		ID:       "frame-bad-part",
		Severity: finding.Error,
	}
	ruleEncodedTwice = finding.Rule{
		ID:       "file-encoded-twice",
		Severity: finding.Warning,
		Fix:      "Put the file's own bytes in file_with_bytes. The raw frame has what was sent.",
	}
	ruleNoEnvelope = finding.Rule{
		ID:       "frame-no-envelope",
		Severity: finding.Error,
		Fix:      "Send the event as the result of a JSON-RPC response.",
	}
)
