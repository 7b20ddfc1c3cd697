//go:build unix

package subprocess

import (
	"os/exec"
	"syscall"
)

// A child process that is being killed may still write to the directory, hence the retry.
const cleanupScript = `read -r _; command -p rm -rf -- "$0" || { command -p sleep 1; command -p rm -rf -- "$0"; }`

// startCleanupProcess starts a shell that removes dir when this process closes the shell's standard input.
func startCleanupProcess(dir string) (stop func()) {
	cmd := exec.Command("/bin/sh", "-c", cleanupScript, dir)
	// A separate session keeps it from receiving the signal that terminates this process.
	cmd.SysProcAttr, cmd.Env, cmd.Dir = &syscall.SysProcAttr{Setsid: true}, []string{}, "/"
	if _, err := cmd.StdinPipe(); err != nil || cmd.Start() != nil {
		return func() {} // Cleanup after a kill is best effort.
	}
	return func() {
		_, _ = cmd.Process.Kill(), cmd.Wait() // Wait only reports the kill signal.
	}
}
