package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// maxPages stops a list whose pages are endless, and too empty to reach the limit on size.
const maxPages = 1000

// list reads all pages of the server's tools.
func (s *session) list(ctx context.Context) (*catalog, error) {
	server := s.peer.InitializeResult()
	if server.Capabilities == nil || server.Capabilities.Tools == nil {
		return nil, fault.New(fault.CardInvalid, "The MCP server offers no tools").WithHint("Only tools become skills; prompts and resources do not.")
	}

	var tools []*jsondoc.Value
	cursor := ""
	size := 0
	for range maxPages {
		page, err := s.request(ctx, nil, func(ctx context.Context, meta sdk.Meta) (sdk.Result, error) {
			return s.peer.ListTools(ctx, &sdk.ListToolsParams{Meta: meta, Cursor: cursor})
		})
		if err != nil {
			return nil, err
		}

		size += len(page.String())
		if err := limit.Document.Check(size); err != nil {
			return nil, tooMany(err)
		}

		tools = append(tools, page.Get("tools").Items()...)
		cursor = page.Get("nextCursor").Str()
		if cursor == "" {
			return newCatalog(server.ServerInfo, tools)
		}
	}

	return nil, fault.New(fault.BadReply, "The MCP server's list of tools has more than the limit of %d pages", maxPages)
}

func tooMany(err error) *fault.Fault {
	return fault.New(fault.CardInvalid, "The MCP server's list of tools is %v", err)
}
