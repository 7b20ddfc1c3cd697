package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"
)

var updateScripts = flag.Bool("update-scripts", false, "rewrite the files that scripts compare output with")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"crosstest": main}) }

// TestScripts runs the command as a user would. In a script $CASES is the directory of bundled
// cases, and $TERRAFORM the real CLI.
func TestScripts(t *testing.T) {
	terraform, err := exec.LookPath("terraform")
	if err != nil {
		terraform, err = exec.LookPath("tofu")
	}
	require.NoError(t, err)
	workingDirectory, err := os.Getwd()
	require.NoError(t, err)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true, UpdateScripts: *updateScripts,
		Setup: func(env *testscript.Env) error {
			env.Setenv("CASES", workingDirectory+"/../../fixtures/cases")
			env.Setenv("TERRAFORM", terraform)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": expectStatus, "await": awaitFile, "gone": expectGone, "empty": expectEmpty,
		},
	})
}

// expectStatus is "status N PROGRAM ARG...".
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d", status)
	}
}

func waitUntil(ts *testscript.TestScript, failure string, condition func() bool) {
	for deadline := time.Now().Add(2 * time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("%s", failure)
		}
	}
}

// awaitFile is "await FILE": it waits until the file has content.
func awaitFile(ts *testscript.TestScript, _ bool, args []string) {
	waitUntil(ts, "timed out waiting for the file", func() bool {
		stat, err := os.Stat(ts.MkAbs(args[0]))
		return err == nil && stat.Size() > 0
	})
}

// expectGone is "gone FILE": the processes whose ids are in the file have ended.
func expectGone(ts *testscript.TestScript, _ bool, args []string) {
	for pid := range strings.FieldsSeq(ts.ReadFile(args[0])) {
		waitUntil(ts, "process "+pid+" is still running", func() bool {
			arguments, _ := os.ReadFile("/proc/" + pid + "/cmdline")
			return len(arguments) == 0
		})
	}
}

// expectEmpty is "empty DIR".
func expectEmpty(ts *testscript.TestScript, _ bool, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	if ts.Check(err); len(entries) > 0 {
		ts.Fatalf("the directory contains %v", entries)
	}
}
