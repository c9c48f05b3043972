package control

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"battlelab/store"
)

const (
	socketName = "socket"
	// longestPath is macOS's limit, which is the lower.
	longestPath = 103
)

// place is where a user's workbenches keep their sockets, each in a folder named prefix, its pid and a random part.
func place(paths store.Paths) (dir, prefix string) {
	if len(paths.State+"/window-4194304-ABCDEFGH/"+socketName) <= longestPath {
		return paths.State, "window-"
	}
	// Not TMPDIR, which can be as long, and differ between a workbench and a command.
	sum := sha256.Sum256([]byte(paths.State))
	return "/tmp", fmt.Sprintf("battlelab-%x-", sum[:6])
}

// NewSocket chooses the path of a workbench's socket. It does no I/O.
func NewSocket(paths store.Paths) string {
	dir, prefix := place(paths)
	return filepath.Join(dir, fmt.Sprintf("%s%d-%s", prefix, os.Getpid(), rand.Text()[:8]), socketName)
}

// sockets gives the pid behind each workbench's socket, those of killed ones too.
func sockets(paths store.Paths) map[string]int {
	found := map[string]int{}
	dir, prefix := place(paths)
	entries, _ := os.ReadDir(dir) // with no folder, there is no workbench
	for _, entry := range entries {
		rest, ours := strings.CutPrefix(entry.Name(), prefix)
		number, _, _ := strings.Cut(rest, "-")
		if pid, err := strconv.Atoi(number); ours && err == nil && pid > 0 && entry.IsDir() {
			found[filepath.Join(dir, entry.Name(), socketName)] = pid
		}
	}
	return found
}

// sweep removes what killed workbenches left. One in another container has a pid that we cannot see, but answers.
func sweep(ctx context.Context, paths store.Paths) {
	for socket, pid := range sockets(paths) {
		if !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			continue
		}
		if conn, err := dial(ctx, socket); err == nil {
			conn.Close()
		} else if errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, os.ErrNotExist) {
			remove(socket)
		}
	}
}

func remove(socket string) {
	_, _ = os.Remove(socket), os.Remove(filepath.Dir(socket)) // the next start tries again
}

func listen(socket string) (*net.UnixListener, error) {
	folder := filepath.Dir(socket)
	// The folder itself must be new, so that it is ours and has this mode.
	if err := errors.Join(os.MkdirAll(filepath.Dir(folder), 0o700), os.Mkdir(folder, 0o700)); err != nil {
		return nil, err
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(socket, 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

func dial(ctx context.Context, socket string) (*net.UnixConn, error) {
	conn, err := new(net.Dialer).DialUnix(ctx, "unix", nil, &net.UnixAddr{Name: socket})
	if err != nil {
		return nil, err
	}
	if err := checkPeer(conn); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// checkPeer fails unless the other end runs as this user.
func checkPeer(conn *net.UnixConn) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var uid int
	if failed := raw.Control(func(fd uintptr) { uid, err = peerUID(int(fd)) }); failed != nil || err != nil {
		return errors.Join(failed, err)
	}
	if uid != os.Geteuid() {
		return fmt.Errorf("the other end belongs to user %d", uid)
	}
	return nil
}
