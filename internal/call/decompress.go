package call

import (
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
)

// undecodedCoding returns a Content-Encoding that [decompressed] cannot read. Servers also put
// words there that mean none, such as "identity" or "utf-8".
func undecodedCoding(header http.Header) string {
	coding := strings.ToLower(strings.Join(header.Values("Content-Encoding"), ","))
	codings := strings.FieldsFunc(coding, func(r rune) bool { return r == ',' || r == ' ' })
	unread := strings.Fields("br zstd compress x-compress dcb dcz snappy lz4 bzip2 xz")
	if len(codings) > 1 {
		unread = append(unread, "gzip", "deflate")
	}
	if slices.ContainsFunc(codings, func(one string) bool { return slices.Contains(unread, one) }) {
		return coding
	}
	return ""
}

// decompressed covers what net/http leaves compressed: what it did not ask for itself.
func decompressed(resp *http.Response) (io.Reader, error) {
	if coding := undecodedCoding(resp.Header); coding != "" {
		if _, err := io.ReadFull(resp.Body, make([]byte, 1)); err != nil {
			return nil, err
		}
		return nil, permanent{fmt.Errorf("it is compressed as %s, which was not asked for or cannot be read; gzip and deflate can", coding)}
	}
	switch strings.ToLower(resp.Header.Get("Content-Encoding")) {
	case "gzip", "x-gzip":
		return gzip.NewReader(resp.Body)
	case "deflate":
		return zlib.NewReader(resp.Body)
	default:
		return resp.Body, nil
	}
}
