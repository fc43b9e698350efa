// Package callers judges the programs that call tapped agents.
package callers

import (
	"a2adesk/core/base/finding"
	"a2adesk/core/serve/tap/relay"
)

// Judge is a recorder.Judge.
type Judge struct{}

// NewJudge returns a judge that has seen no call.
func NewJudge() *Judge { return &Judge{} }

// Begin implements recorder.Judge.
func (j *Judge) Begin(*relay.Call) (skillID string, findings []finding.Finding) { return "", nil }

// Answered implements recorder.Judge.
func (j *Judge) Answered(*relay.Call, relay.Response) {}
