package subprocess

import (
	"context"
	"encoding/binary"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"

	"google.golang.org/grpc"
)

// Listen opens a loopback port for a child process that supports no other transport. Where the system reports socket
// owners, as Linux does, connections of other users are closed.
func Listen() (net.Listener, error) { return listenForUser(os.Geteuid()) }

func listenForUser(user int) (net.Listener, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	if findSocketOwner(listener.Addr(), &net.TCPAddr{IP: net.IPv4zero}, listening) == "" {
		return listener, nil
	}
	return privateListener{listener, strconv.Itoa(user)}, nil
}

type privateListener struct {
	net.Listener
	user string
}

func (l privateListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil || findSocketOwner(conn.RemoteAddr(), conn.LocalAddr(), established) == l.user {
			return conn, err
		}
		conn.Close()
	}
}

// Socket states in /proc/net/tcp.
const established, listening = "01", "0A"

// findSocketOwner returns the user ID that owns a socket, or "" if it is unknown.
func findSocketOwner(local, remote net.Addr, state string) string {
	key := fmt.Sprintf(": %s %s %s ", formatTableAddress(local), formatTableAddress(remote), state)
	// The table is not read atomically, so a row can be missed while other sockets open and close.
	for range 3 {
		table, _ := os.ReadFile("/proc/net/tcp") // Without /proc the owner is unknown.
		_, rest, _ := strings.Cut(string(table), key)
		row, _, _ := strings.Cut(rest, "\n")
		if columns := strings.Fields(row); len(columns) > 3 {
			return columns[3]
		}
	}
	return ""
}

func formatTableAddress(address net.Addr) string {
	tcp := address.(*net.TCPAddr)
	return fmt.Sprintf("%08X:%04X", binary.NativeEndian.Uint32(tcp.IP.To4()), tcp.Port)
}

// Serve runs server on listener in the background until ctx is canceled.
func Serve(ctx context.Context, server *grpc.Server, listener net.Listener) {
	go server.Serve(listener) //nolint:errcheck // It returns when the server is stopped.
	context.AfterFunc(ctx, server.Stop)
}
