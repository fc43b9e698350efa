package servers

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/serve/local"
	"a2adesk/ui/desktop/kit"
)

// readSpec returns the spec as the inputs have it, apart from the card, which may need fetching.
func (d *setupDialog) readSpec() (local.Spec, error) {
	var parser inputParser
	spec := d.spec
	spec.Address = strings.TrimSpace(d.address.Text())
	spec.Port = parser.number(d.port, "Port")
	spec.Names = strings.Fields(strings.ReplaceAll(d.hostNames.Text(), ",", " "))

	switch spec.Kind {
	case local.MCP:
		source, err := local.ParseSource(d.mcpSource.Text())
		parser.record(d.mcpSource, "Command or URL", err)
		spec.MCP = source
	case local.WASM:
		path := strings.TrimSpace(d.module.Text())
		if path == "" {
			parser.record(d.module, "Module", errors.New("choose a .wasm file"))
		}

		spec.Module = client.LocalPath(path)
		spec.Limits.MemoryMiB = parser.number(d.memoryLimit, "Memory")
		spec.Limits.Time = time.Duration(parser.span(d.timeLimit, "Time"))
		spec.Limits.OutputMiB = parser.number(d.outputLimit, "Output")
	default:
		spec.Behaviour.Delay = parser.span(d.delay, "Delay")
	}

	return spec, parser.firstErr
}

// inputParser parses inputs. It marks each invalid one, and keeps the first error.
type inputParser struct {
	firstErr error
}

func (p *inputParser) record(input *kit.Input, label string, err error) {
	input.SetInvalid(err != nil)
	if err != nil && p.firstErr == nil {
		p.firstErr = fault.New(fault.Usage, "%s: %v", label, err)
	}
}

// number parses a whole number. An empty input is zero.
func (p *inputParser) number(input *kit.Input, label string) int {
	text := strings.TrimSpace(input.Text())
	if text == "" {
		text = "0"
	}

	number, err := strconv.Atoi(text)
	if err != nil {
		err = fmt.Errorf("%q is not a whole number", input.Text())
	}
	p.record(input, label, err)
	return number
}

func (p *inputParser) span(input *kit.Input, label string) yamldoc.Span {
	span, err := yamldoc.ParseSpan(input.Text())
	p.record(input, label, err)
	return span
}
