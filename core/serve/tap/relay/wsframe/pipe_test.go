package wsframe_test

import (
	"bytes"
	"slices"
	"testing"

	"a2adesk/core/serve/tap/relay/wsframe"
)

type passer struct {
	pipe       *wsframe.Pipe
	holds      bool
	hasControl bool
}

func (p *passer) Holds() bool                     { return p.holds }
func (p *passer) Message(message wsframe.Message) { p.pipe.Pass(message) }
func (p *passer) Control(wsframe.Opcode, []byte)  { p.hasControl = true }
func (p *passer) Flushed()                        {}

func FuzzAnyBytesPassThroughAPipe(f *testing.F) {
	f.Add(wsframe.Encode(wsframe.Text, "{}", true), true)
	f.Add([]byte("\x41\x02\xab\xae\x89\x00\x80\x02\x05\x00\x88\x02\x03\xe8"), true)
	f.Add([]byte("\x82\x7f\xff\xff\xff\xff\xff\xff\xff\xffunfinished"), false)

	f.Fuzz(func(t *testing.T, sent []byte, holds bool) {
		var out bytes.Buffer
		handler := &passer{pipe: wsframe.NewPipe(&out, true), holds: holds}
		_ = handler.pipe.Run(bytes.NewReader(sent), handler)

		got := out.Bytes()
		if mayBeOvertaken := holds && handler.hasControl; mayBeOvertaken {
			got = slices.Sorted(slices.Values(got))
			sent = slices.Sorted(slices.Values(sent))
		}

		if !bytes.Equal(got, sent) {
			t.Errorf("got %q", out.Bytes())
		}
	})
}
