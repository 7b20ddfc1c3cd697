// Package subprocess runs programs in an isolated environment, and terminates them when this process exits.
package subprocess

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"
)

// inheritedVariables are the only environment variables that a child process inherits.
var inheritedVariables = []string{"PATH", "SYSTEMROOT"}

// Environment returns the complete environment of a child process, with its home and temporary directories set to dir.
func Environment(dir string, extra ...string) []string {
	env := []string{"HOME=" + dir, "USERPROFILE=" + dir, "TMPDIR=" + dir}
	for _, name := range inheritedVariables {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return slices.Concat(env, extra)
}

// Command returns a command that is killed, with its descendants, when ctx is canceled.
func Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = 5 * time.Second
	configureProcessGroup(cmd)
	return cmd
}

// Run runs a command made by [Command] and waits for it.
func Run(cmd *exec.Cmd) error {
	// Pdeathsig fires when the thread that started the child exits.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer killOrphans(cmd)
	return cmd.Run()
}
