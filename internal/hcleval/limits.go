package hcleval

import (
	"bytes"
	"strconv"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// The limits on HCL source. They are far above real use, and reject unbounded input quickly.
const (
	// MaxTokens is the maximum number of words, punctuation marks and line ends. HCL's lexer keeps all its tokens in memory.
	MaxTokens = 2_000_000
	// MaxNesting is the maximum depth of blocks, brackets and strings.
	MaxNesting = 128
	// MaxOperators is the maximum number of operators above one node of an expression.
	MaxOperators = 1000
	// MaxExponent bounds numbers to about ten to this power, and to its inverse.
	MaxExponent = 1000
	// MaxCost is the maximum cost of one evaluation of an expression. Each value that a function,
	// a template or a for expression consumes or produces costs 1 per element and per 16 bytes of text.
	MaxCost = 1_000_000
)

// CheckLimits rejects source that is too long for HCL's lexer, or too deep for its parser, which recurses without a limit.
func CheckLimits(source []byte, filename string) hcl.Diagnostics {
	if len(source) < MaxNesting && !hasExponent(source) {
		return nil
	}
	if diags := CheckTokenCount(source, filename); diags != nil {
		return diags
	}
	tokens, _ := hclsyntax.LexConfig(source, filename, hcl.InitialPos) // The parser reports these errors.
	type level struct {
		// operators counts those in the current item, and in the items around it.
		operators, inherited int
		// multiline is set where a newline does not end an item.
		multiline bool
	}
	levels := []level{{}}
	for _, token := range tokens {
		top := &levels[len(levels)-1]
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenOQuote,
			hclsyntax.TokenOHeredoc, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			if token.Type == hclsyntax.TokenTemplateControl || token.Type == hclsyntax.TokenOBrack {
				top.operators++ // Directives nest, and so do indexes and splats.
			}
			levels = append(levels, level{top.operators, top.operators, token.Type != hclsyntax.TokenOBrace})
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenCQuote,
			hclsyntax.TokenCHeredoc, hclsyntax.TokenTemplateSeqEnd:
			levels = levels[:max(len(levels)-1, 1)]
		case hclsyntax.TokenComma:
			top.operators = top.inherited
		case hclsyntax.TokenNewline, hclsyntax.TokenComment:
			if !top.multiline && bytes.HasSuffix(token.Bytes, []byte("\n")) {
				top.operators = top.inherited
			}
		case hclsyntax.TokenIdent:
			top.multiline = top.multiline || string(token.Bytes) == "for"
		case hclsyntax.TokenNumberLit:
			if isExponentTooLarge(token.Bytes) {
				return newDiagnostics(token.Range, "the exponent of a number is over the limit of %d", MaxExponent)
			}
		case hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit, hclsyntax.TokenEqual:
		default:
			top.operators++
		}
		if len(levels) > MaxNesting {
			return newDiagnostics(token.Range, "the nesting here is over the limit of %d levels", MaxNesting)
		}
		if top.operators > MaxOperators {
			return newDiagnostics(token.Range, "this expression is over the limit of %d operators", MaxOperators)
		}
	}
	return nil
}

// CheckTokenCount rejects source that may have more than [MaxTokens] tokens, without lexing it.
func CheckTokenCount(source []byte, filename string) hcl.Diagnostics {
	if len(source) <= MaxTokens {
		return nil
	}
	count, line, inWord := 0, 1, false
	for _, r := range string(source) {
		isWordRune := r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
		if r != ' ' && r != '\t' && (!isWordRune || !inWord) {
			count++
		}
		if count > MaxTokens {
			return newDiagnostics(hcl.Range{Filename: filename, Start: hcl.Pos{Line: line, Column: 1}},
				"the file is over the limit of %d words, punctuation marks and line ends", MaxTokens)
		}
		if inWord = isWordRune; r == '\n' {
			line++
		}
	}
	return nil
}

// hasExponent reports whether a digit or a point is followed by an e.
func hasExponent(source []byte) bool {
	for i := 1; i < len(source); i++ {
		if before := source[i-1]; (source[i] == 'e' || source[i] == 'E') && (before == '.' || before >= '0' && before <= '9') {
			return true
		}
	}
	return false
}

func isExponentTooLarge(number []byte) bool {
	digits, exponent, _ := bytes.Cut(bytes.ToLower(number), []byte("e"))
	n, _ := strconv.Atoi(string(exponent)) // On overflow this is the largest int.
	return len(digits) > MaxExponent || n > MaxExponent || n < -MaxExponent
}
