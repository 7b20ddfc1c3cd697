package crosstests_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/crosstest/crosstest/crosstests"
)

// printingT stands in for the *testing.T that an example is not given.
type printingT struct{}

func (printingT) Helper()                           {}
func (printingT) Name() string                      { return "TestDisk" }
func (printingT) Logf(string, ...any)               {}
func (printingT) Errorf(format string, args ...any) { fmt.Printf(format+"\n", args...) }
func (printingT) FailNow()                          { panic("the test was stopped") }

func resourceDisk() *schema.Resource {
	return &schema.Resource{Schema: map[string]*schema.Schema{
		"zone": {Type: schema.TypeString, Required: true, ForceNew: true},
		"size": {Type: schema.TypeInt, Optional: true},
	}}
}

func ExampleDiff() {
	var t printingT
	disk := crosstests.SDKv2(resourceDisk())
	result := crosstests.Diff(t, disk, crosstests.Values{"zone": "a"}, crosstests.HCL(`zone = "b"`))

	fmt.Println(result.Verdict, result.Steps[1].Pulumi.Actions[disk.Address()])
	// Output: agree replace
}

func ExampleRun() {
	var t printingT
	disk := crosstests.SDKv2(resourceDisk())
	config := disk.With(crosstests.Values{"zone": "a", "size": 10})
	result := crosstests.Run(t, disk, []crosstests.Step{
		crosstests.Apply(config),
		crosstests.Drift(disk.Address(), crosstests.Values{"size": 20}),
		crosstests.Refresh(),
		crosstests.Plan(config),
	})

	fmt.Println(result.Pulumi[3].Changes[disk.Address()].Paths)
	// Output: [size]
}

func ExampleExpect() {
	var t printingT
	// The two sides agree, so the expectation is stale.
	crosstests.Create(t, crosstests.SDKv2(resourceDisk()), crosstests.Values{"zone": "a"}, crosstests.Expect{Path: "size"})
	// Output: no finding matches crosstests.Expect{Path: "size"}; if the difference is gone, remove the expectation
}

func ExampleRunner_RunSteps() {
	runner, err := crosstests.NewRunner(crosstests.Options{})
	if err != nil {
		log.Fatal(err)
	}
	own := resourceDisk()
	own.Schema["size"].Default = 10
	disk := crosstests.SDKv2(own)
	result := runner.RunSteps(context.Background(), "disk", disk, crosstests.Apply(disk.With(crosstests.Values{"zone": "a"})))

	first := result.Findings[0]
	fmt.Println(result.Verdict, first.Known, first.Path, first.Terraform, first.Pulumi)
	// Output: known default-in-raw-config size null 10
}
