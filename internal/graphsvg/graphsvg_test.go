package graphsvg_test

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/graphsvg"
	"github.com/crosstest/crosstest/schemas"
)

type figure struct {
	Sides []struct {
		Edges []struct {
			Kind  string `xml:"data-edge,attr"`
			Title string `xml:"title"`
		} `xml:"path"`
		Boxes []string `xml:"g>title"`
	} `xml:"div>div>svg"`
	Caption string `xml:"figcaption"`
}

func draw(t *testing.T, g *compare.Graphs) figure {
	html, err := graphsvg.Draw(g)
	require.NoError(t, err)
	var f figure
	require.NoError(t, xml.NewDecoder(strings.NewReader(string(html))).Decode(&f))
	require.Len(t, f.Sides, 2)
	return f
}

func TestMissingEdgeIsMarkedAndTransitiveEdgesAreOmitted(t *testing.T) {
	const markup = "<script>&"
	f := draw(t, &compare.Graphs{
		Step: 1, From: "b", To: "a", Missing: true,
		Terraform: schemas.Graph{"a": nil, "b": {"a"}, "c": {"a", "b"}, markup: nil},
		Pulumi:    schemas.Graph{"a": nil, "b": nil, "c": {"b"}, markup: {"a"}},
	})
	assert.Equal(t, "[{plain c depends on b} {marked b depends on a}]", fmt.Sprint(f.Sides[0].Edges))
	assert.Equal(t, "[{extra <script>& depends only in Pulumi on a} {plain c depends on b} {missing b lacks its dependency on a}]", fmt.Sprint(f.Sides[1].Edges))
	assert.ElementsMatch(t, []string{"a", "b", "c", markup}, f.Sides[1].Boxes)
}

func TestLargeGraphKeepsEndpointsOfFinding(t *testing.T) {
	g := schemas.Graph{"y": {"z"}, "z": {"y"}} // The two sides may even disagree on the direction.
	for i := range 100 {
		g[fmt.Sprint("n", i)] = nil
	}
	f := draw(t, &compare.Graphs{Terraform: g, Pulumi: g, From: "y", To: "z"})
	assert.Subset(t, f.Sides[0].Boxes, []string{"y", "z"})
	assert.Contains(t, f.Caption, "Resources not drawn: 78.")
}
