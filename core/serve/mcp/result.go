package mcp

import (
	"cmp"
	"encoding/base64"
	"path"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

// resultParts converts a tool's result. It keeps the order of the content, and puts the structured content last.
func resultParts(result *jsondoc.Value) []protocol.Part {
	structured := result.Get("structuredContent")
	hasStructured := structured != nil && structured.Kind() != jsondoc.Null

	var parts []protocol.Part
	for _, content := range result.Get("content").Items() {
		if hasStructured && isTextCopyOf(content, structured) {
			continue // MCP repeats structured content as text, for older clients.
		}

		if part := contentPart(content); part.Content != "" {
			parts = append(parts, part)
		}
	}

	if hasStructured {
		parts = append(parts, dataPart(structured))
	}
	return parts
}

func isTextCopyOf(content, structured *jsondoc.Value) bool {
	if content.Get("type").Str() != "text" {
		return false
	}

	value, _ := jsondoc.Parse(content.Get("text").Str())
	return jsondoc.Equal(value, structured)
}

// contentPart converts one item of content. An item that it cannot read becomes a data part, unchanged.
func contentPart(content *jsondoc.Value) protocol.Part {
	switch content.Get("type").Str() {
	case "text":
		return protocol.Part{Content: content.Get("text").Text()}

	case "image", "audio":
		if file, ok := filePart(content, "data"); ok {
			return file
		}

	case "resource_link":
		link := protocol.Part{Kind: protocol.LinkPart, Content: content.Get("uri").Str()}
		return withResourceInfo(link, content)

	case "resource":
		resource := content.Get("resource")
		if text := resource.Get("text"); text.Kind() == jsondoc.String {
			return withResourceInfo(protocol.Part{Content: text.Str()}, resource)
		}
		if file, ok := filePart(resource, "blob"); ok {
			return file
		}
	}

	return dataPart(content)
}

func dataPart(value *jsondoc.Value) protocol.Part {
	return protocol.Part{Kind: protocol.DataPart, Content: value.String(), MediaType: "application/json"}
}

// filePart decodes the base64 under a key. It returns false if that is empty or invalid.
func filePart(content *jsondoc.Value, key string) (part protocol.Part, ok bool) {
	unpadded := strings.TrimRight(content.Get(key).Str(), "=\r\n")
	data, err := base64.RawStdEncoding.DecodeString(unpadded)
	if err != nil || len(data) == 0 {
		return protocol.Part{}, false
	}

	file := protocol.Part{Kind: protocol.FilePart, Content: string(data)}
	return withResourceInfo(file, content), true
}

// withResourceInfo adds what MCP says about a file or a resource. What A2A has no field for becomes metadata.
func withResourceInfo(part protocol.Part, content *jsondoc.Value) protocol.Part {
	part.MediaType = content.Get("mimeType").Str()

	uri := content.Get("uri")
	if uri.Str() == "" {
		return part
	}

	metadata := jsondoc.NewObject(
		jsondoc.Pair("uri", uri),
		jsondoc.Pair("description", content.Get("description")),
	)
	part.Filename = cmp.Or(content.Get("name").Str(), path.Base(uri.Str()))
	part.Metadata = metadata.String()
	return part
}
