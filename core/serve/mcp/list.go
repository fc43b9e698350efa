package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// maxPages stops an endless list whose pages are too small to reach the size limit.
const maxPages = 1000

// listTools reads all pages of the server's tools.
func (s *session) listTools(ctx context.Context) (*catalog, error) {
	server := s.client.InitializeResult()
	if server.Capabilities == nil || server.Capabilities.Tools == nil {
		return nil, fault.New(fault.CardInvalid, "The MCP server offers no tools").
			WithHint("Only tools become skills; prompts and resources do not.")
	}

	var tools []*jsondoc.Value
	cursor := ""
	size := 0
	for range maxPages {
		page, err := s.request(ctx, nil, func(ctx context.Context, meta sdk.Meta) (sdk.Result, error) {
			return s.client.ListTools(ctx, &sdk.ListToolsParams{Meta: meta, Cursor: cursor})
		})
		if err != nil {
			return nil, err
		}

		size += len(page.String())
		if err := limit.Document.Check(size); err != nil {
			return nil, toolListTooLarge(err)
		}

		tools = append(tools, page.Get("tools").Items()...)
		cursor = page.Get("nextCursor").Str()
		if cursor == "" {
			return newCatalog(server.ServerInfo, tools)
		}
	}

	return nil, fault.New(fault.BadReply,
		"The MCP server's list of tools has more than the limit of %d pages", maxPages)
}

func toolListTooLarge(err error) *fault.Fault {
	return fault.New(fault.CardInvalid, "The MCP server's list of tools is %v", err)
}
