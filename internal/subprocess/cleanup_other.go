//go:build !unix

package subprocess

func startCleanupProcess(string) (stop func()) { return func() {} }
