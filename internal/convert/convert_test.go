package convert

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/crosstest/crosstest/internal/testutil/reports"
	"github.com/crosstest/crosstest/schemas"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata/reports")

const schemaFile = "testdata/schema.json"

var firstStepPattern = regexp.MustCompile(`(?m)^(bridge|apply|plan|existing) `)

// convertReport returns the notes and the case without its schema.
func convertReport(t *testing.T, report reports.Report) string {
	dir, inputs := report.Extract(t)
	result, err := Convert(inputs, Options{SchemaFile: schemaFile})
	require.NoError(t, err)
	_, err = schemas.Parse("converted.hcl", result.Text)
	require.NoError(t, err)
	var text strings.Builder
	for _, note := range result.Notes {
		fmt.Fprintln(&text, "#", strings.ReplaceAll(note.String(), dir+"/", ""))
	}
	return text.String() + string(result.Text[firstStepPattern.FindIndex(result.Text)[0]:])
}

func TestReportsMatchExpectedOutput(t *testing.T) {
	for _, report := range reports.Load(t, "testdata/reports") {
		t.Run(report.Name, func(t *testing.T) {
			actual, archive := convertReport(t, report), report.Archive
			if *update {
				archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return f.Name == "expected" })
				archive.Files = append(archive.Files, txtar.File{Name: "expected", Data: []byte(actual)})
				require.NoError(t, os.WriteFile(report.Path, txtar.Format(archive), 0o600))
			}
			assert.Equal(t, string(archive.Files[len(archive.Files)-1].Data), actual)
		})
	}
}

func TestWindowsEncodingGivesSameOutput(t *testing.T) {
	for _, report := range reports.Load(t, "testdata/reports") {
		t.Run(report.Name, func(t *testing.T) {
			expected := convertReport(t, report)
			for i, file := range report.Archive.Files {
				if !strings.HasSuffix(file.Name, "policy.json") && !strings.HasSuffix(file.Name, ".tftpl") { // These are data.
					encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
					encoded, err := encoder.Bytes(bytes.ReplaceAll(file.Data, []byte("\n"), []byte("\r\n")))
					require.NoError(t, err)
					report.Archive.Files[i].Data = encoded
				}
			}
			assert.Equal(t, expected, convertReport(t, report))
		})
	}
}

// convertArchive converts the first file of a txtar archive. A file named mapping.json or schema.json is used as such.
func convertArchive(t *testing.T, files string, options Options) (string, error) {
	archive := txtar.Parse([]byte(files))
	archive.Comment = []byte("inputs: " + archive.Files[0].Name)
	dir, inputs := reports.Report{Archive: archive}.Extract(t)
	options.SchemaFile = schemaFile
	for name, option := range map[string]*string{"mapping.json": &options.MappingFile, "schema.json": &options.SchemaFile} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			*option = filepath.Join(dir, name)
		}
	}
	result, err := Convert(inputs, options)
	if err == nil {
		_, parseErr := schemas.Parse("converted.hcl", result.Text)
		require.NoError(t, parseErr)
	}
	return strings.Join(strings.Fields(fmt.Sprint(string(result.Text), result.Notes)), " "), err
}

func newYAML(token, properties string) string {
	return fmt.Sprintf("-- Pulumi.yaml --\nresources:\n  main:\n    type: %s\n    properties: %s\n", token, properties)
}

func newExport(resources ...string) string {
	return "-- stack.json --\n" + `{"version": 3, "deployment": {"resources": [` + strings.Join(resources, ",") + "]}}\n"
}

func newServer(name, inputs, outputs string) string {
	return fmt.Sprintf(`{"urn": "urn:pulumi:s::p::acme:index/server:Server::%s", "custom": true, "id": "id-%[1]s", "inputs": %s, "outputs": %s}`,
		name, inputs, outputs)
}

func newSecret(plaintext string) string {
	return fmt.Sprintf(`{%q: %q, "plaintext": %q}`, signatureKey, secretSignature, `"`+plaintext+`"`)
}

const (
	bridgeMappingFile = `-- mapping.json --
{"name": "acme", "resources": {"acme_server": {"tok": "acme:vm/machine:Machine", "fields": {
  "user_data": {"name": "script"}, "disk": {"maxItemsOne": true, "element": {"fields": {"size_gb": {"name": "capacity"}}}}}}},
 "provider": {"resources": {"acme_server": {"size": {"type": 2, "forceNew": true}}}}}
`
	pulumiSchemaFile = `-- mapping.json --
{"name": "acme", "resources": {"acme:blob/container:Container": {"inputProperties": {
  "bucketName": {"type": "string", "willReplaceOnChanges": true}, "policy": {"type": "string"}, "url": {"type": "string"},
  "allowedOrigin": {"type": "string"}, "versionings": {"type": "array", "items": {"$ref": "#/types/acme:blob%2FV:V"}}}}},
 "types": {"acme:blob/V:V": {"properties": {"enabled": {"type": "boolean"}}}}}
`
	requiredConfigSchema = `-- schema.json --
{"provider_schemas": {"x/y/google": {
  "provider": {"block": {"attributes": {"project": {"type": "string", "required": true}},
    "block_types": {"features": {"nesting_mode": "list", "min_items": 1, "block": {}}}}},
  "resource_schemas": {"google_compute_disk": {"block": {"attributes": {
    "key_1": {"type": "string", "optional": true}, "key1": {"type": "string", "optional": true}}}}}}}}
`
)

func TestConvert(t *testing.T) {
	for _, test := range []struct {
		name, files        string
		options            Options
		expected, excluded []string
	}{
		{
			name: "outputs become computed values, IDs and normalization",
			files: newExport(
				newServer("a", `{"name": "a", "userData": "X", "disks": [{"sizeGb": 1}]}`,
					`{"name": "a", "userData": "x", "address": "10.0.0.1", "disks": [{"sizeGb": 1, "device": "sda"}]}`),
				newServer("b", `{"name": "b"}`, `{"name": "b", "address": "10.0.0.2"}`)),
			expected: []string{
				`id = try({ "a" = "id-a" "b" = "id-b" }[self.name]`, `value = try({ "a" = "10.0.0.1" "b" = "10.0.0.2" }[self.name]`,
				`normalize = try({ "X" = "x" }[tostring(value)], value)`, `value = "sda"`,
			},
		},
		{
			name:     "IDs that the inputs do not determine are dropped",
			files:    newExport(newServer("a", `{"size": 1}`, `{"size": 1}`), newServer("b", `{"size": 1}`, `{"size": 1}`)),
			expected: []string{"dropped the IDs of acme_server"}, excluded: []string{"id-a"},
		},
		{
			name:     "an applied default moves to the schema",
			files:    newExport(newServer("a", `{"__defaults": ["size"], "size": 7}`, `{"size": 7}`)),
			expected: []string{"default = 7"}, excluded: []string{"size = 7"},
		},
		{
			name: "equal secrets share a placeholder, also where they are unmarked",
			files: newExport(newServer("a", `{"userData": "login hunter2hunter2", "password": `+newSecret("hunter2hunter2")+`}`, "{}"),
				newServer("b", `{"name": "hunter2hunter2", "zoneId": `+newSecret("xyz")+`}`, "{}")),
			expected: []string{
				`password = sensitive("secret-placeholder-1") user_data = "login secret-placeholder-1"`,
				`name = "secret-placeholder-1" zone_id = sensitive("secret-placeholder-2")`,
			},
			excluded: []string{"hunter2", "xyz"},
		},
		{
			name: "secrets in Terraform expressions",
			files: `-- main.tf --
variable "key" {
  sensitive = true
  default   = "abc"
}
locals { token = "from-a-local" }
provider "acme" {
  alias     = "test"
  api_token = local.token
}
resource "acme_server" "test" {
  provider  = acme.test
  password  = "test"
  name      = sensitive("marked-value")
  user_data = <<-EOT
    export TOKEN=from-a-local ${var.key}
  EOT
}
resource "acme_server" "other" { password = "hunter2-${acme_server.test.id}" }`,
			expected: []string{`alias = "test"`, `resource "acme_server" "test"`, "export TOKEN=secret-placeholder-2"},
			excluded: []string{"abc", "from-a-local", "marked-value", "hunter2", `password = "test"`},
		},
		{
			name: "file() does not leave the input's directory",
			files: `-- project/main.tf --
resource "acme_server" "a" { user_data = file("../outside.txt") }
-- outside.txt --
private content`,
			expected: []string{`replaced file("../outside.txt") with a placeholder`}, excluded: []string{"private content"},
		},
		{
			name: "a placeholder inside a collection keeps the other elements",
			files: `-- main.tf --
resource "acme_server" "a" {
  for_each = { small = { size = 1, zone = var.zone }, large = { size = 8, zone = "b" } }
  size     = each.value.size
}`,
			expected: []string{`zone = "var-zone"`, "large = { size = 8", "size = each.value.size"},
		},
		{
			name: "a computed attribute that is parsed gets a valid value",
			files: `-- main.tf --
data "acme_zone" "a" {}
output "a" { value = jsondecode(data.acme_zone.a.zone_id) }`,
			expected: []string{`value = "{}"`},
		},
		{
			name: "a versioned token, and an asset without a field", files: newYAML("acme:storage:BucketV2", "{bucket: a, code: {'fn::fileArchive': a}}"),
			expected: []string{"assumed that acme:storage:BucketV2 is acme_storage_bucket", "dropped the property code"},
		},
		{
			name:     "YAML that is indented with no-break spaces",
			files:    "-- a.yaml --\nresources:\n\u00a0 a:\n\u00a0 \u00a0 type:\u00a0acme:Server\n\u00a0 \u00a0 properties: {name: a\u00a0b}",
			expected: []string{`name = "a\u00a0b"`},
		},
		{
			name: "credentials in variable files",
			files: `-- main.tf --
variable "dns" {}
variable "admin_password" {}
locals { login = var.dns }
provider "dns" { login = local.login }
resource "acme_server" "a" { user_data = "${var.admin_password} ${var.undeclared}" }
-- terraform.tfvars --
dns            = "other-provider-credential"
admin_password = "correct-horse"
undeclared     = "x"`,
			expected: []string{"dropped var.dns, which is unused", `default = "secret-placeholder-1"`},
			excluded: []string{"other-provider-credential", "correct-horse"},
		},
		{
			name:     "text stays text",
			files:    newExport(newServer("a", `{"userData": "${x} %{y} \"\n", "tags": {"for": "a", "a.b": "b"}}`, "{}")),
			expected: []string{`user_data = "$${x} %%{y} \"\n"`, `{ "a.b" = "b", "for" = "a" }`},
		},
		{
			name:  "a bridge mapping gives exact names and settings",
			files: newYAML("acme:vm:Machine", "{script: x, size: 1, disk: {capacity: 5}}") + bridgeMappingFile,
			expected: []string{
				`user_data = "x"`, "disk { size_gb = 5 }", `field "disk" { max_items_one = true }`, `field "disk.size_gb" { name = "capacity" }`,
				`attribute "size" { type = number integer = true force_new = true }`,
			},
		},
		{
			name:  "a Pulumi schema identifies a renamed type and field",
			files: newYAML("acme:blob:Container", "{bucketName: b, versionings: [{enabled: true}]}") + pulumiSchemaFile,
			expected: []string{
				`resource "acme_storage_bucket" "main" { bucket = "b" versioning { enabled = true }`, `field "bucket" { name = "bucketName" }`,
				`field "allowed_origin" { max_items_one = true }`, `field "versioning" { max_items_one = false }`, "force_new = true",
			},
		},
		{
			name: "properties select among similar types", files: newYAML("acme:redis:Instance", "{name: a, nodeCount: 1}"),
			expected: []string{"assumed that acme:redis:Instance is acme_cache_instance"},
		},
		{
			name: "an explicit type resolves an ambiguous token", files: newYAML("acme:redis:Instance", "{name: a}"),
			options:  Options{Types: map[string]string{"acme:redis/instance:Instance": "acme_db_instance"}},
			expected: []string{`resource "acme_db_instance" "main"`},
		},
		{
			name: "a package with another name, and required provider settings", files: newYAML("gcp:compute:Disk", "{}") + requiredConfigSchema,
			expected: []string{`provider "crosstest" { project = "placeholder-project" features {} }`, `resource "google_compute_disk"`},
		},
		{
			name: "an explicit provider", files: "-- a.tf --\nresource \"random_pet\" \"a\" {}\nresource \"acme_server\" \"a\" {}",
			options: Options{Provider: "random"}, expected: []string{`resource "random_pet"`, "dropped acme_server.a"},
		},
		{
			name: "a truncated log",
			files: `-- log.json --
{"method": "/pulumirpc.ResourceProvider/Check", "request": {"urn": "urn:pulumi:s::p::acme:index/server:Server::a", "news": {"size": 3}}}
{"method": "/pulumirpc.ResourceProvider/Diff",`,
			expected: []string{"size = 3", "dropped the last entry"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			actual, err := convertArchive(t, test.files, test.options)
			require.NoError(t, err)
			for _, text := range test.expected {
				assert.Contains(t, actual, text)
			}
			for _, text := range test.excluded {
				assert.NotContains(t, actual, text)
			}
		})
	}
}

func TestInvalidInputIsRejected(t *testing.T) {
	expansion := "-- Pulumi.yaml --\nvariables:\n  v0: [a, a]\n"
	for i := range 40 {
		expansion += fmt.Sprintf("  v%d: [\"${v%d}\", \"${v%[2]d}\"]\n", i+1, i)
	}
	for _, test := range []struct{ files, expected string }{
		{newYAML("acme:redis:Instance", "{name: a}"), "Pulumi.yaml:3: main: the token acme:redis:Instance is ambiguous; the candidates are acme_cache_instance, acme_db_instance"},
		{newYAML("gcp:compute:Disk", "{key1: a}") + requiredConfigSchema, `the property "key1" is ambiguous; the candidates are key1, key_1`},
		{newYAML("acme:Nothing", "{}"), "no Terraform type matches the token acme:Nothing"},
		{newYAML("acme:Server", "{sise: 1}"), `Pulumi.yaml:4: acme_server.main: the property "sise" matches no Terraform field`},
		{newYAML("acme:Server", "{size: [1]}"), "Pulumi.yaml:4: acme_server.main.size: expected a value of the type number"},
		{newYAML("acme:Server", "{size: 1, size: 2}"), `the key "size" is already defined`},
		{newYAML("acme:Server", "&a {tags: *a}"), "nested more than 128 levels"},
		{newYAML("other:Thing", "{}"), "the inputs have no resource or data source of example.com/acme/acme or"},
		{"-- a.tf --\n```hcl\n```", "Markdown code fence"},
		{"-- a.yaml --\nresources:\n\ta: {}", "does not allow tabs"},
		{"-- Pulumi.yaml --\nvariables: {a: '${b}', b: '${a}'}", "Pulumi.yaml:1: this value refers to itself"},
		{expansion + "resources: {a: {type: 'acme:Server', properties: {userData: {'fn::toJSON': '${v40}'}}}}", "expand to more than"},
		{"-- Pulumi.yaml --\nname: a\nruntime: nodejs", `the runtime "nodejs" cannot be converted`},
		{"-- a.json --\n{\n\"deployment\": {\n,}}", "a.json:3: invalid JSON"},
		{"-- a.json --\n{\"deployment\": {\"resources\": [\n{\"urn\": 1}]}}", `a.json:2: the JSON value at "/deployment/resources/0/urn" has the wrong type`},
		{"-- a.json --\n{}", "neither the output of `pulumi stack export` nor"},
		{"-- a.json --\n{\"method\": \"/pulumirpc.Engine/Log\"}\nwarning: text", "a.json:2: invalid JSON"},
		{"-- a.txt --\n", "the file is empty"},
		{"-- a.tfvars --\na = 1", "pass it with --var-file"},
		{"-- a.tf --\nresource \"acme_server\" \"a\" {}\nresource \"acme_srver\" \"a\" {}", `a.tf:2: the schema has no resource type "acme_srver"; did you mean "acme_server"?`},
		{"-- a.tf --\nterraform {\n}\nresource \"acme_server\" \"a\" {\n  sise = 1\n}", `a.tf:4:3: the schema has no attribute or block "sise"`},
		{"-- a.tf --\nmodule \"a\" { source = \"./\" }", "more than 1000 module calls"},
	} {
		t.Run(test.expected, func(t *testing.T) {
			_, err := convertArchive(t, test.files, Options{})
			assert.ErrorContains(t, err, test.expected)
		})
	}
}

// BenchmarkLog converts logs that repeat a recorded session, and reports the process's peak heap size.
func BenchmarkLog(b *testing.B) {
	all := reports.Load(b, "testdata/reports")
	log := all[slices.IndexFunc(all, func(r reports.Report) bool { return r.Name == "grpc-log" })].Archive.Files[0].Data
	for _, megabytes := range []int{5, 50} {
		b.Run(fmt.Sprintf("%dMB", megabytes), func(b *testing.B) {
			file, err := os.Create(filepath.Join(b.TempDir(), "grpc.json"))
			require.NoError(b, err)
			for range megabytes * 1e6 / len(log) {
				_, err := file.Write(log)
				require.NoError(b, err)
			}
			require.NoError(b, file.Close())
			b.SetBytes(int64(megabytes) * 1e6)
			for b.Loop() {
				_, err := Convert([]string{file.Name()}, Options{SchemaFile: schemaFile})
				require.NoError(b, err)
			}
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			b.ReportMetric(float64(stats.HeapSys)/1e6, "peak-heap-MB")
		})
	}
}
