package mutation

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// A Condition is the condition of an if statement or of a case in a switch without a tag, an && or || expression, or
// an operand of one.
type Condition struct {
	// File is relative to the bridge's module.
	File string
	// Positions are the LINE:COLUMN names of the condition: its start, or its operator for && and ||, and then any
	// enclosing parentheses.
	Positions []string
	Function  string
	Text      string
}

type insertion struct {
	offset int
	text   string
}

// An instrumenter wraps the conditions of one file.
type instrumenter struct {
	files      *token.FileSet
	name       string
	source     []byte
	function   string
	wrapped    map[ast.Expr]bool
	insertions []insertion
	conditions []Condition
}

// instrumentFile returns source with each condition wrapped in a call of Observe from the package probePath, and
// conditions with those of the file appended. Line numbers are preserved, so that stack traces stay valid.
func instrumentFile(name string, source []byte, probePath string, conditions []Condition) ([]byte, []Condition, error) {
	in := &instrumenter{files: token.NewFileSet(), name: name, source: source, wrapped: map[ast.Expr]bool{}, conditions: conditions}
	file, err := parser.ParseFile(in.files, name, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, nil, err
	}
	for _, declaration := range file.Decls {
		in.function = "init"
		if function, ok := declaration.(*ast.FuncDecl); ok {
			in.function = function.Name.Name
		}
		ast.Inspect(declaration, in.visit)
	}
	if len(in.insertions) > 0 {
		in.insert(file.Name.End(), fmt.Sprintf("; import crosstestprobe %q", probePath))
	}
	// The sort is stable, so an outer call opens before an inner one at the same offset.
	slices.SortStableFunc(in.insertions, func(a, b insertion) int { return cmp.Compare(a.offset, b.offset) })
	var out []byte
	copied := 0
	for _, next := range in.insertions {
		out, copied = append(append(out, source[copied:next.offset]...), next.text...), next.offset
	}
	return append(out, source[copied:]...), in.conditions, nil
}

func isLogical(e ast.Node) bool {
	binary, ok := e.(*ast.BinaryExpr)
	return ok && (binary.Op == token.LAND || binary.Op == token.LOR)
}

func (in *instrumenter) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.GenDecl:
		return node.Tok != token.CONST // A call is not a constant expression.
	case *ast.IfStmt:
		in.wrap(node.Cond)
	case *ast.SwitchStmt:
		for _, clause := range node.Body.List {
			for _, e := range clause.(*ast.CaseClause).List {
				if node.Tag == nil {
					in.wrap(e)
				}
			}
		}
	case *ast.BinaryExpr:
		if isLogical(node) {
			in.wrap(node)
		}
	}
	return true
}

// wrap instruments e and, if it is && or ||, its operands.
func (in *instrumenter) wrap(e ast.Expr) {
	var parentheses []string
	for outer, ok := e.(*ast.ParenExpr); ok; outer, ok = e.(*ast.ParenExpr) {
		parentheses, e = append(parentheses, in.formatPosition(outer.Pos())), outer.X
	}
	if in.wrapped[e] {
		return
	}
	in.wrapped[e] = true
	position := e.Pos()
	if isLogical(e) {
		position = e.(*ast.BinaryExpr).OpPos
	}
	// The conversion accepts a named boolean type, and the comparison gives a result that is assignable to one.
	in.insert(e.Pos(), fmt.Sprintf("(crosstestprobe.Observe(%d, bool(", len(in.conditions)))
	in.insert(e.End(), ")) == true)")
	in.conditions = append(in.conditions, Condition{
		File: in.name, Positions: append([]string{in.formatPosition(position)}, parentheses...), Function: in.function,
		Text: strings.Join(strings.Fields(string(in.source[in.getOffset(e.Pos()):in.getOffset(e.End())])), " "),
	})
	if isLogical(e) {
		in.wrap(e.(*ast.BinaryExpr).X)
		in.wrap(e.(*ast.BinaryExpr).Y)
	}
}

func (in *instrumenter) getOffset(position token.Pos) int {
	return in.files.PositionFor(position, false).Offset
}

func (in *instrumenter) insert(position token.Pos, text string) {
	in.insertions = append(in.insertions, insertion{in.getOffset(position), text})
}

func (in *instrumenter) formatPosition(position token.Pos) string {
	resolved := in.files.PositionFor(position, false)
	return fmt.Sprintf("%d:%d", resolved.Line, resolved.Column)
}
