package protocol

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"strings"
)

const (
	dataScheme   = "data:"
	base64Suffix = ";base64"
)

// readDataURI turns a link that holds its own content (RFC 2397) into a file. Any other link is left as it is.
func (p *Part) readDataURI() {
	header, encoded, hasContent := strings.Cut(p.Content, ",")
	if !hasContent || !strings.HasPrefix(strings.ToLower(header), dataScheme) {
		return
	}

	content, err := url.PathUnescape(encoded)
	if err != nil {
		return
	}

	mediaType := header[len(dataScheme):]
	if strings.HasSuffix(strings.ToLower(mediaType), base64Suffix) {
		data, err := decodeBase64(content)
		if err != nil {
			return
		}

		content = string(data)
		mediaType = mediaType[:len(mediaType)-len(base64Suffix)]
	}

	p.Kind = FilePart
	p.IsDataURI = true
	p.Content = content
	p.MediaType = cmp.Or(p.MediaType, mediaType, "text/plain")
}

// dataURI returns a file as a data: URI.
func (p *Part) dataURI() string {
	return dataScheme + p.MediaType + base64Suffix + "," + base64.StdEncoding.EncodeToString([]byte(p.Content))
}
