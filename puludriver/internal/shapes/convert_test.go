package shapes

import (
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

func newTestShape() *Shape {
	text := &typeSpec{Type: "string"}
	return &Shape{
		Type: cty.Object(map[string]cty.Type{
			"disk_size": cty.Number, "big": cty.Number, "port": cty.Set(cty.String), "tags": cty.Map(cty.String), "old": cty.String,
			"zone": cty.List(cty.Object(map[string]cty.Type{"zone_name": cty.String})), "pair": cty.Tuple([]cty.Type{cty.String, cty.Bool}),
		}),
		renames: map[string]string{"old": "renamed"},
		spec: &typeSpec{Properties: map[string]*typeSpec{
			"diskSize": {Type: "number"}, "big": text, "ports": {Type: "array", Items: text}, "renamed": text, "pair": {},
			"tags": {Type: "object", AdditionalProperties: text}, "zone": {Properties: map[string]*typeSpec{"zoneName": text}},
		}},
	}
}

func evalTestValue(t *testing.T, text string, ty cty.Type) trace.Value {
	t.Helper()
	e, err := schemas.ParseExpr(text)
	require.NoError(t, err)
	v, err := e.EvalAs(schemas.Context(nil), ty)
	require.NoError(t, err)
	return v
}

func TestValuesRoundTrip(t *testing.T) {
	for terraform, pulumi := range map[string]string{
		`{ disk_size = 1.5 }`:              `{ diskSize = 1.5 }`,
		`{ big = 9007199254740993 }`:       `{ big = "9007199254740993" }`,
		`{ port = ["a"] }`:                 `{ ports = ["a"] }`,
		`{ old = sensitive("a") }`:         `{ renamed = sensitive("a") }`,
		`{ tags = { a_b = "" } }`:          `{ tags = { a_b = "" } }`,
		`{ zone = [{ zone_name = "a" }] }`: `{ zone = { zoneName = "a" } }`,
		`{ pair = ["a", true] }`:           `{ pair = { t0 = "a", t1 = true } }`,
	} {
		shape := newTestShape()
		original := evalTestValue(t, terraform, shape.Type)
		converted, err := shape.ToPulumi(original, nil)
		require.NoError(t, err)
		assert.Equal(t, evalTestValue(t, pulumi, cty.DynamicPseudoType).String(), converted.String())
		name := strings.Fields(terraform)[1]
		assert.Equal(t, original.Get(name).String(), shape.FromPulumi(FromProperty(ToProperty(converted))).Get(name).String())
	}
}

func TestFlattenedListRejectsTwoElements(t *testing.T) {
	shape := newTestShape()
	_, err := shape.ToPulumi(evalTestValue(t, `{ zone = [{ zone_name = "a" }, { zone_name = "b" }] }`, shape.Type), nil)
	assert.EqualError(t, err, "zone takes one element in Pulumi, and was given 2")
}

func TestPathsRoundTrip(t *testing.T) {
	root := trace.Path{}
	for pulumi, terraform := range map[string]trace.Path{
		"diskSize":      root.Attr("disk_size"),
		"renamed":       root.Attr("old"),
		`tags["a.b"]`:   root.Attr("tags").Key("a.b"),
		"zone.zoneName": root.Attr("zone").Index(0).Attr("zone_name"),
		"pair.t1":       root.Attr("pair").Index(1),
	} {
		translated, _ := newTestShape().ToPulumiPath(terraform)
		assert.Equal(t, pulumi, FormatPath(translated))
		assert.Equal(t, terraform, newTestShape().ToTerraformPath(pulumi))
	}
	assert.Equal(t, `tags[""].a`, FormatPath(resource.PropertyPath{"tags", "", "a"}))
}

func TestFromStoredDecodesSecrets(t *testing.T) {
	secret := map[string]any{resource.SigKey: resource.SecretSig, "plaintext": `"a"`}
	assert.Equal(t, `sensitive("a")`, FromStored(secret).String())
	delete(secret, "plaintext")
	assert.Equal(t, `sensitive("b")`, RevealSecrets(FromStored(secret), trace.StringValue("b")).String())
}

func TestToCamelCase(t *testing.T) {
	for name, expected := range map[string]string{"a_b": "aB", "_a__b_": "_aB_", "a_1": "a1", "__": "__", "a_é": "aé"} {
		assert.Equal(t, expected, ToCamelCase(name))
	}
}
