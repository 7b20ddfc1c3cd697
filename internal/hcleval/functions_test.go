package hcleval_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/internal/hcleval"
)

// calls covers the functions that are not from cty's standard library, separated by semicolons and line ends.
const calls = `
base64decode("w6k="); base64decode("/w=="); base64encode("é"); urlencode("a b/é"); base64sha256("a"); base64sha512("a")
md5("a"); sha1("a"); sha256("a"); sha512("a"); uuidv5("dns", "a.test"); uuidv5("x", "a")
basename("a/b.txt"); basename(""); dirname("a/b/"); dirname("a"); core::upper("a")
cidrhost("10.0.0.0/16", -2); cidrhost("fd00::/8", pow(2, 70)); cidrhost("10.0.0.0/30", 9); cidrnetmask("10.0.0.0/12")
cidrsubnet("10.1.2.3/16", 8, 3); cidrsubnet("fd00::/8", 40, 5); cidrsubnet("10.0.0.0/16", 1, 2); cidrsubnet("a", 1, 1)
cidrsubnets("10.0.0.0/16", 4, 8, 4); cidrsubnets("10.0.0.0/16")
textencodebase64("é", "UTF-16LE"); textencodebase64("€", "ISO-8859-1"); textdecodebase64("6QA=", "UTF-16LE"); textdecodebase64("", "x")
timecmp("2020-01-01T01:00:00+01:00", "2020-01-01T00:00:00Z"); timecmp("2020-01-01T00:00:00Z", "2021-01-01T00:00:00Z"); timecmp("a", "b")
yamlencode({ a = [1, "on", null], b = "x\ny" }); yamldecode("a: &x [1, yes, 0x1f]\nb: *x"); yamldecode("a: [")
coalesce(1, "a"); coalesce("", null, "a"); coalesce(null, ""); coalesce(sensitive(""), "a")
lookup({ a = 1 }, "a"); lookup({ a = 1 }, "b"); lookup({ a = 1 }, "b", null); lookup(tomap({ a = "x" }), "b", 1); lookup({ 1 = 2 }, 1, 0)
lookup({ a = 1, b = sensitive(2) }, "a", 0); lookup(tomap({ a = 1, b = sensitive(2) }), "b", 0); lookup({ a = 1 }, "a", sensitive(0)); lookup({}, sensitive("a"), 0)
length("é👍🏽"); length({ a = sensitive(1) }); length([sensitive(1)]); length(sensitive([1])); length(null); length(1)
index(["a", 1], 1); index(["a"], "b"); index(toset(["a"]), "a"); one([]); one(toset(["a"])); one([1, 2])
sum([1, "2.5"]); sum([]); sum(toset([1, 2])); alltrue([]); alltrue([true, null]); alltrue(["true"]); anytrue([null, true]); anytrue([])
matchkeys(["a", "b", "c"], [1, 2, 1], ["1"]); matchkeys(["a"], [1], []); matchkeys(["a"], [], [])
transpose({ a = ["x", "y"], b = ["y"] }); transpose({}); transpose({ a = [] })
tolist([1, "a"]); tolist([sensitive(1), 2])[1]; tomap({ a = 1, b = sensitive(2) })["a"]; toset(["b", "a", "b"]); toset([sensitive(1)])
tostring(1.50); tostring(null); tostring([]); tonumber("1e2"); tonumber("a"); tobool("true"); tobool(1); tostring(sensitive(1))
replace("a.b", ".", "-"); replace("a1", "/[0-9]/", "<$0>"); startswith("ab", "a"); endswith("ab", "a"); strcontains("ab", "")
issensitive([sensitive(1)]); nonsensitive(sensitive(1)); upper(sensitive("a"))`

func evaluate(t *testing.T, text string) (cty.Value, hcl.Diagnostics) {
	t.Helper()
	syntax, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	require.Empty(t, diags, text)
	return (&hcleval.Expression{Text: text, Syntax: syntax}).Eval(hcleval.NewContext(nil))
}

func TestFunctionsMatchCLI(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	require.NoError(t, err)
	ciphertext, err := rsa.EncryptPKCS1v15(rand.Reader, &key.PublicKey, []byte("text")) //nolint:staticcheck // Terraform uses this padding.
	require.NoError(t, err)
	texts := append(strings.FieldsFunc(calls, func(r rune) bool { return r == ';' || r == '\n' }),
		fmt.Sprintf("rsadecrypt(%q, %q)", base64.StdEncoding.EncodeToString(ciphertext),
			pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
	var probes []string
	for _, text := range texts {
		probes = append(probes, fmt.Sprintf(`try("${nonsensitive(sensitive(jsonencode(%s)))} ${issensitive(jsonencode(%[1]s))}", "error")`, text))
	}

	cli, err := exec.LookPath("terraform")
	if err != nil {
		cli, err = exec.LookPath("tofu")
	}
	require.NoError(t, err)
	console := exec.CommandContext(t.Context(), cli, "console")
	console.Dir = t.TempDir()
	console.Env = []string{"HOME=" + console.Dir, "CHECKPOINT_DISABLE=1"}
	console.Stdin = strings.NewReader("base64encode(jsonencode([" + strings.Join(probes, ", ") + "]))\n")
	output, err := console.CombinedOutput()
	require.NoError(t, err, "%s", output)
	var encoded []byte
	var expected []string
	require.NoError(t, json.Unmarshal(output, &encoded), "%s", output)
	require.NoError(t, json.Unmarshal(encoded, &expected))

	for i, probe := range probes {
		actual, diags := evaluate(t, probe)
		require.Empty(t, diags, texts[i])
		assert.Equal(t, expected[i], actual.AsString(), texts[i])
	}
}

func TestYAMLAliasExpansionIsLimited(t *testing.T) {
	document := "a0: &a0 [x, x]\n"
	for i := range 40 {
		document += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	_, diags := evaluate(t, fmt.Sprintf("yamldecode(%q)", document))
	assert.ErrorContains(t, diags, "over the limit")
}
