package subprocess

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

func configureProcessGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// killOrphans kills the descendants of a command that failed or was killed. Pulumi starts each plugin in a separate
// process group, so they are found by session ID.
func killOrphans(cmd *exec.Cmd) {
	if cmd.ProcessState == nil || cmd.ProcessState.Success() {
		return
	}
	entries, _ := os.ReadDir("/proc") // Without /proc, processes cannot be listed.
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if session, err := unix.Getsid(pid); err == nil && session == cmd.Process.Pid {
				_ = syscall.Kill(pid, syscall.SIGKILL) // It may have exited already.
			}
		}
	}
}
