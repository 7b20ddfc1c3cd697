package convert

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"strings"
)

// A jsonStream yields the objects of a file one at a time, with their line numbers. The objects may be concatenated,
// as in a log, or be the elements of an array, as in a replay test.
type jsonStream struct {
	path    string
	reader  io.Reader
	decoder *jsontext.Decoder
	// newlineCount is the number of newlines that the decoder has buffered or consumed.
	newlineCount int
}

func newJSONStream(path string, reader io.Reader) *jsonStream {
	s := &jsonStream{path: path, reader: reader}
	s.decoder = jsontext.NewDecoder(s)
	return s
}

// maxReadSize keeps the decoder's unread buffer small, because getLine scans it for every object.
const maxReadSize = 32 << 10

func (s *jsonStream) Read(buffer []byte) (int, error) {
	n, err := s.reader.Read(buffer[:min(len(buffer), maxReadSize)])
	s.newlineCount += countNewlines(buffer[:n])
	return n, err
}

func countNewlines(text []byte) int { return bytes.Count(text, []byte{'\n'}) }

func (s *jsonStream) getLine() int {
	return 1 + s.newlineCount - countNewlines(s.decoder.UnreadBuffer())
}

// readValue returns the next value, which is valid until the next call, or [io.EOF].
func (s *jsonStream) readValue() (jsontext.Value, position, error) {
	var err error
	for err == nil && (s.decoder.PeekKind() == '[' && s.decoder.StackDepth() == 0 || s.decoder.PeekKind() == ']') {
		_, err = s.decoder.ReadToken()
	}
	var value jsontext.Value
	if err == nil {
		value, err = s.decoder.ReadValue()
	}
	at := position{s.path, s.getLine() - countNewlines(value)}
	if syntaxError, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		unread := s.decoder.UnreadBuffer()
		at.line += countNewlines(unread[:min(max(syntaxError.ByteOffset-s.decoder.InputOffset(), 0), int64(len(unread)))])
		return nil, at, at.errorf("invalid JSON: %w", syntaxError.Err)
	}
	return value, at, err
}

// decodeJSON decodes a value that starts at the position at. Its error omits the offending value, which may be a secret.
func decodeJSON[T any](value jsontext.Value, at position) (T, error) {
	var decoded T
	err := json.Unmarshal(value, &decoded)
	if semanticError, ok := errors.AsType[*json.SemanticError](err); ok {
		at.line += countNewlines(value[:min(semanticError.ByteOffset, int64(len(value)))])
		if errors.Is(err, errTooDeep) {
			return decoded, at.errorf("%w", errTooDeep)
		}
		return decoded, at.errorf("the JSON value at %q has the wrong type", semanticError.JSONPointer)
	}
	return decoded, err
}

// readJSONInput reads a stack export or a log.
func (c *converter) readJSONInput(stream *jsonStream) (input, error) {
	value, at, err := stream.readValue()
	if errors.Is(err, io.EOF) {
		return nil, at.errorf("the JSON array is empty")
	}
	if err != nil {
		return nil, err
	}
	header, err := decodeJSON[struct {
		Method string `json:"method"`
		stackExport
	}](value, at)
	switch {
	case err != nil:
		return nil, err
	case strings.HasPrefix(header.Method, "/"):
		return c.readLog(stream, value, at)
	case header.getDeployment() == nil:
		return nil, at.errorf("this JSON is neither the output of `pulumi stack export` nor a PULUMI_DEBUG_GRPC log")
	}
	if _, next, err := stream.readValue(); !errors.Is(err, io.EOF) {
		return nil, next.errorf("unexpected text after the stack export")
	}
	return c.readExport(position{file: stream.path}, header.getDeployment()), nil
}
