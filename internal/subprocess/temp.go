package subprocess

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
)

// cleanupProcesses maps each temporary directory to the function that stops its cleanup process.
var cleanupProcesses sync.Map

// MkdirTemp creates a directory with mode 0700 and returns its absolute path. It is removed by [RemoveTemp], or else
// when this process exits for any reason: a library cannot handle the SIGINT or the timeout that ends a test binary.
func MkdirTemp() (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(parent, "crosstest-")
	if err == nil {
		cleanupProcesses.Store(dir, startCleanupProcess(dir))
	}
	return dir, err
}

// RemoveTemp removes a directory created by [MkdirTemp].
func RemoveTemp(dir string) error {
	if stop, ok := cleanupProcesses.LoadAndDelete(dir); ok {
		defer stop.(func())()
	}
	return os.RemoveAll(dir)
}

// CheckDiskSpace returns an error if 16 KiB cannot be written to dir. Call it after a child process fails there: on a
// full disk the CLIs truncate their files and then report parse errors.
func CheckDiskSpace(dir string) error {
	probe, err := os.CreateTemp(dir, "probe-")
	if err == nil {
		_, err = probe.Write(make([]byte, 16<<10))
		err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
	}
	if err != nil {
		return fmt.Errorf("write to temporary directory %s: %w", dir, err)
	}
	return nil
}
