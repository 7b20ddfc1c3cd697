package schemas

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDocumentationCoversGrammar(t *testing.T) {
	page, err := os.ReadFile("../docs/case-format.md")
	require.NoError(t, err)
	nodes := []node{
		&Case{}, &Binary{}, &Known{}, &Match{}, &Type{}, &Field{}, &Field{Nesting: List}, &Upgrader{}, &Importer{}, &Outcome{},
		&PlanRule{}, &Function{}, &Parameter{}, &Bridge{}, &BridgedResource{}, &BridgedField{}, &BridgedProvider{}, &Naming{}, &BridgedDefault{},
		&Step{Kind: Drift}, &Step{Kind: Get}, &Module{}, &ProviderConfig{}, &Resource{}, &Block{ForEach: &Expr{}},
		&Variable{}, &Output{}, &Import{}, &Move{}, &Schedule{}, (&Resource{}).grammar().children[0].open(nil),
	}
	names := sortedKeys(unsupportedFeatures)
	for _, n := range nodes {
		for _, s := range n.grammar().settings {
			names = append(names, s.name)
		}
		for _, c := range n.grammar().children {
			names = slices.Concat(names, c.blockTypes)
		}
	}
	for _, name := range names {
		assert.True(t, regexp.MustCompile("`"+name+"[` ]").Match(page), "docs/case-format.md does not name %s", name)
	}
}
