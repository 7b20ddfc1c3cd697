// Package crosstests puts a Terraform provider through the same steps under the Terraform CLI
// and under Pulumi's bridge, and says where the two differ.
//
// In a test, [Diff], [Create] and [Configure] cover the usual cases of your own [Resource] or
// [Provider], and [Run] takes any steps. [RunText] and [RunFiles] run case files. Each fails
// the test on a difference that is neither known nor expected, and returns the [Result].
//
// A [Runner] does the same with no test to report to.
package crosstests
