// Package graphsvg draws the two sides' dependency graphs as inline SVG.
package graphsvg

import (
	_ "embed"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
)

//go:embed graphs.html
var source string

var figure = template.Must(template.New("graphs").Parse(source))

// Dimensions are in pixels, for a 12-pixel monospaced font.
const (
	characterWidth, padding = 7.3, 10
	boxHeight, rowHeight    = 38, 76
	gap, margin             = 18, 8
	// edgeOffset is the horizontal offset of an edge that passes a row.
	edgeOffset = 24
	// These limits keep the graph of an unminimized case legible.
	maxBoxCount, maxLabelWidth = 24, 32
)

type box struct {
	Address, Module, Name string
	X, Y, Width           float64
	Marked                bool
	row                   int
}

func (b *box) CenterX() float64 { return b.X + b.Width/2 }

type edge struct{ Path, Kind, Title string }

type side struct {
	Name  string
	Edges []edge
}

type drawing struct {
	*compare.Graphs
	Boxes         []*box
	Sides         []side
	Width, Height float64
	// OmittedCount counts the resources that are not drawn.
	OmittedCount int
}

// Draw returns a figure with both graphs, in which each resource has the same position and the finding's edge is marked.
// It needs no style sheet, and inherits the page's text color.
func Draw(g *compare.Graphs) (template.HTML, error) {
	d := &drawing{Graphs: g}
	boxes := d.layOutBoxes()
	d.Sides = []side{{"Terraform", d.buildEdges(g.Terraform, boxes, false)}, {"Pulumi", d.buildEdges(g.Pulumi, boxes, g.Missing)}}
	var out strings.Builder
	err := figure.Execute(&out, d)
	return template.HTML(out.String()), err //nolint:gosec // The template has escaped it.
}

// selectAddresses returns the addresses to draw, preferring those near the finding's edge.
func (d *drawing) selectAddresses(union schemas.Graph) []string {
	below := union.Reach(d.From)
	distance := func(address string) int {
		switch {
		case address == d.From || address == d.To:
			return 0
		case below[address] || union.Reach(address)[d.To]:
			return 1
		default:
			return 2
		}
	}
	addresses := slices.Sorted(maps.Keys(union))
	slices.SortStableFunc(addresses, func(a, b string) int { return distance(a) - distance(b) })
	d.OmittedCount = max(0, len(addresses)-maxBoxCount)
	return slices.Sorted(slices.Values(addresses[:len(addresses)-d.OmittedCount]))
}

// layOutBoxes puts each resource in the row above the highest of its dependencies.
func (d *drawing) layOutBoxes() map[string]*box {
	union := schemas.Graph{d.From: {d.To}, d.To: nil}
	for _, g := range []schemas.Graph{d.Terraform, d.Pulumi} {
		for address, targets := range g {
			union[address] = append(union[address], targets...)
		}
	}
	boxes := map[string]*box{}
	for _, address := range d.selectAddresses(union) {
		parsed := schemas.ParseAddress(address)
		module, _ := parsed.Parent()
		b := &box{
			Address: address, Module: truncateLabel(module.String()), Name: truncateLabel(parsed.WithoutModule().String()),
			Marked: address == d.From || address == d.To,
		}
		b.Width = float64(max(runewidth.StringWidth(b.Module), runewidth.StringWidth(b.Name)))*characterWidth + 2*padding
		boxes[address], d.Boxes = b, append(d.Boxes, b)
	}
	// A dependency has a smaller transitive closure than its dependent, so it is positioned first.
	slices.SortStableFunc(d.Boxes, func(a, b *box) int { return len(union.Reach(a.Address)) - len(union.Reach(b.Address)) })
	widths := map[int]float64{}
	for _, b := range d.Boxes {
		for target := range union.Reach(b.Address) {
			if below := boxes[target]; below != nil && !union.Reach(target)[b.Address] {
				b.row = max(b.row, below.row+1)
			}
		}
		b.X, widths[b.row] = widths[b.row], widths[b.row]+b.Width+gap
	}
	rows := slices.Max(slices.Collect(maps.Keys(widths))) + 1
	d.Width = slices.Max(slices.Collect(maps.Values(widths))) - gap + 2*(margin+edgeOffset)
	d.Height = float64((rows-1)*rowHeight + boxHeight + 2*margin)
	for _, b := range d.Boxes {
		b.X, b.Y = b.X+(d.Width-widths[b.row]+gap)/2, float64(margin+(rows-1-b.row)*rowHeight)
	}
	return boxes
}

func truncateLabel(text string) string { return runewidth.Truncate(text, maxLabelWidth, "…") }

// buildEdges omits transitive edges, which Terraform also stores. The finding's edge is last, so that it is drawn on
// top.
func (d *drawing) buildEdges(g schemas.Graph, boxes map[string]*box, missing bool) []edge {
	var edges []edge
	for _, from := range d.Boxes {
		for _, target := range slices.Compact(slices.Sorted(slices.Values(g[from.Address]))) {
			drawn := slices.DeleteFunc(slices.Clone(g[from.Address]), func(other string) bool { return boxes[other] == nil })
			if boxes[target] == nil || g.Reach(drawn...)[target] || from.Address == d.From && target == d.To {
				continue
			}
			e := d.routeEdge(from, boxes[target], "plain", "depends on")
			if !d.Terraform.Reach(from.Address)[target] {
				e = d.routeEdge(from, boxes[target], "extra", "depends only in Pulumi on")
			}
			edges = append(edges, e)
		}
	}
	if missing {
		return append(edges, d.routeEdge(boxes[d.From], boxes[d.To], "missing", "lacks its dependency on"))
	}
	return append(edges, d.routeEdge(boxes[d.From], boxes[d.To], "marked", "depends on"))
}

// routeEdge routes an edge around the rows between two boxes, on the nearer side.
func (d *drawing) routeEdge(from, to *box, kind, verb string) edge {
	x1, y1, x2, y2 := from.CenterX(), from.Y+boxHeight, to.CenterX(), to.Y-2
	const bend = (rowHeight - boxHeight) / 2
	path := fmt.Sprintf("M%.0f %.0f", x1, y1)
	curveTo := func(x, y float64) {
		path += fmt.Sprintf("C%.0f %.0f %.0f %.0f %.0f %.0f", x1, y1+bend, x, y-bend, x, y)
		x1, y1 = x, y
	}
	left, right := d.Width, 0.0
	for _, b := range d.Boxes {
		if b.row < from.row && b.row > to.row {
			left, right = min(left, b.X), max(right, b.X+b.Width)
		}
	}
	if right > 0 {
		x := right + edgeOffset/2
		if x1+x2 < left+right {
			x = left - edgeOffset/2
		}
		curveTo(x, y1+2*bend)
		y1 = y2 - 2*bend
		path += fmt.Sprintf("V%.0f", y1)
	}
	curveTo(x2, y2)
	return edge{Path: path, Kind: kind, Title: fmt.Sprintf("%s %s %s", from.Address, verb, to.Address)}
}
