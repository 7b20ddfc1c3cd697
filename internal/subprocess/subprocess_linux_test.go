package subprocess

import (
	"bufio"
	"context"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const waitTimeout, pollInterval = 30 * time.Second, 10 * time.Millisecond

func TestCancelKillsPluginInSeparateProcessGroup(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cmd := Command(ctx, "bash", "-c", "set -m; sleep 600 >/dev/null & echo $!; wait")
	output, stdout := io.Pipe()
	cmd.Stdout = stdout
	ended := make(chan error)
	go func() { ended <- Run(cmd) }()
	pid, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)

	cancel()

	require.Error(t, <-ended)
	assert.Eventually(t, func() bool {
		arguments, _ := os.ReadFile("/proc/" + strings.TrimSpace(pid) + "/cmdline")
		return len(arguments) == 0
	}, waitTimeout, pollInterval)
}

func TestTemporaryDirectoryIsRemovedAfterSIGKILL(t *testing.T) {
	const childVariable = "CROSSTEST_TEST_CHILD"
	if os.Getenv(childVariable) != "" {
		dir, err := MkdirTemp()
		require.NoError(t, err)
		_, _ = os.Stdout.WriteString(dir + "\n")
		time.Sleep(waitTimeout)
		return
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childVariable+"=1", "TMPDIR="+t.TempDir())
	stdout, err := child.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, child.Start())
	dir, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	dir = strings.TrimSpace(dir)
	stat, err := os.Stat(dir)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o700), stat.Mode().Perm())

	require.NoError(t, child.Process.Kill())
	require.Error(t, child.Wait())

	assert.Eventually(t, func() bool { _, err := os.Stat(dir); return os.IsNotExist(err) }, waitTimeout, pollInterval)
}

func TestListenerAcceptsOnlyItsUser(t *testing.T) {
	for user, expected := range map[int]string{os.Geteuid(): "hello", os.Geteuid() + 1: ""} {
		listener, err := listenForUser(user)
		require.NoError(t, err)
		defer listener.Close()
		go func() {
			if conn, err := listener.Accept(); err == nil {
				_, _ = io.WriteString(conn, "hello")
				conn.Close()
			}
		}()
		conn, err := net.Dial("tcp", listener.Addr().String())
		require.NoError(t, err)
		defer conn.Close()
		response, err := io.ReadAll(conn)
		require.NoError(t, err)
		assert.Equal(t, expected, string(response))
	}
}
