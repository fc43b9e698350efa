package mcp

import (
	"cmp"
	"encoding/base64"
	"path"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

// partsOf keeps the order of a result's content, and puts its structured content last.
func partsOf(result *jsondoc.Value) (parts []protocol.Part) {
	structured := result.Get("structuredContent")
	isStructured := structured != nil && structured.Kind() != jsondoc.Null
	for _, content := range result.Get("content").Items() {
		if isStructured && content.Get("type").Str() == "text" {
			if value, _ := jsondoc.Parse(content.Get("text").Str()); jsondoc.Equal(value, structured) {
				continue // MCP has it repeated for older clients.
			}
		}

		if part := partOf(content); part.Content != "" {
			parts = append(parts, part)
		}
	}

	if isStructured {
		parts = append(parts, dataPart(structured))
	}

	return parts
}

// partOf shows content that it cannot read as the data that it is.
func partOf(content *jsondoc.Value) protocol.Part {
	switch resource := content.Get("resource"); content.Get("type").Str() {
	case "text":
		return protocol.Part{Content: content.Get("text").Text()}
	case "image", "audio":
		if file, ok := filePart(content, "data"); ok {
			return file
		}
	case "resource_link":
		return described(protocol.Part{Kind: protocol.LinkPart, Content: content.Get("uri").Str()}, content)
	case "resource":
		if text := resource.Get("text"); text.Kind() == jsondoc.String {
			return described(protocol.Part{Content: text.Str()}, resource)
		} else if file, ok := filePart(resource, "blob"); ok {
			return file
		}
	}

	return dataPart(content)
}

func dataPart(value *jsondoc.Value) protocol.Part {
	return protocol.Part{Kind: protocol.DataPart, Content: value.String(), MediaType: "application/json"}
}

func filePart(content *jsondoc.Value, key string) (part protocol.Part, ok bool) {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(content.Get(key).Str(), "=\r\n"))
	return described(protocol.Part{Kind: protocol.FilePart, Content: string(data)}, content), err == nil && len(data) > 0
}

// described adds what MCP says of a file or a resource. What A2A has no field for becomes metadata.
func described(part protocol.Part, content *jsondoc.Value) protocol.Part {
	part.MediaType = content.Get("mimeType").Str()
	if uri := content.Get("uri"); uri.Str() != "" {
		part.Filename = cmp.Or(content.Get("name").Str(), path.Base(uri.Str()))
		part.Metadata = jsondoc.NewObject(jsondoc.Pair("uri", uri), jsondoc.Pair("description", content.Get("description"))).String()
	}
	return part
}
