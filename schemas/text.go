package schemas

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/crosstest/crosstest/internal/hcleval"
)

// The limits on file sizes, in bytes.
const (
	// MaxFileSize is the limit for a case file.
	MaxFileSize = 16 << 20
	// MaxSchemaFileSize is the limit for the output of `terraform providers schema -json`.
	MaxSchemaFileSize = 512 << 20
)

func newSizeError(path string, limit int) error {
	return fmt.Errorf("%s: the file is over the limit of %d MiB", path, limit>>20)
}

// readFileWithLimit reads a file of at most limit bytes.
func readFileWithLimit(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	stat, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if stat.Size() > int64(limit) {
		return nil, newSizeError(path, limit)
	}
	// A pipe has no size, so the read is limited too.
	source := bytes.NewBuffer(make([]byte, 0, stat.Size()+bytes.MinRead))
	if _, err = source.ReadFrom(io.LimitReader(file, int64(limit)+1)); source.Len() > limit {
		return nil, newSizeError(path, limit)
	}
	return source.Bytes(), err
}

// decodeText converts source to UTF-8 with LF line endings and no byte order mark.
func decodeText(source []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), source)
	lineEnd := "\r\n"
	if !bytes.Contains(text, []byte("\n")) {
		lineEnd = "\r"
	}
	return bytes.ReplaceAll(text, []byte(lineEnd), []byte("\n")), err
}

// replaceNoBreakSpaces replaces the no-break spaces outside strings, which text pasted from a web page has.
func replaceNoBreakSpaces(source []byte) []byte {
	const noBreakSpace = "\u00a0"
	if !bytes.Contains(source, []byte(noBreakSpace)) || hcleval.CheckTokenCount(source, "") != nil {
		return source
	}
	tokens, _ := hclsyntax.LexConfig(source, "", hcl.InitialPos) // The parser reports the other errors.
	var plain []byte
	copied := 0
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenInvalid && string(token.Bytes) == noBreakSpace {
			plain, copied = append(append(plain, source[copied:token.Range.Start.Byte]...), ' '), token.Range.End.Byte
		}
	}
	return append(plain, source[copied:]...)
}

var spaceAfterHeredocMarker = regexp.MustCompile(`^<<-?[\w-]+[ \t]+\n`)

// findSpaceAfterHeredocMarker finds a heredoc that trailing whitespace breaks. HCL reports an error in its content instead.
func findSpaceAfterHeredocMarker(source []byte, filename string) (hcl.Range, bool) {
	tokens, _ := hclsyntax.LexConfig(source, filename, hcl.InitialPos) // The caller has these errors.
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenLessThan && spaceAfterHeredocMarker.Match(source[token.Range.Start.Byte:]) {
			return token.Range, true
		}
	}
	return hcl.Range{}, false
}
