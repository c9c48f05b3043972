package control

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"battlelab/acp/crew/delegate"
	"battlelab/acp/session"
	"battlelab/store/library"
)

const (
	// patience is how long a caller may take to write its request, or to read a line.
	patience    = 10 * time.Second
	acceptAgain = 100 * time.Millisecond
)

// Server answers on a workbench's socket.
type Server struct {
	// Approvals is what agents are waiting for the user to answer.
	Approvals *Approvals

	sessions  *session.Manager
	library   *library.Library
	delegates *delegate.Delegates
	linger    time.Duration
	// ctx ends at Close.
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
	// posting lines up templates, of which a session takes one at a time.
	posting sync.Mutex
	passes  passes
}

// Serve starts answering on the manager's Socket, and returns at once. A failure comes from [Approvals.Next].
func Serve(sessions *session.Manager, lib *library.Library, delegates *delegate.Delegates) *Server {
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{Approvals: NewApprovals(), sessions: sessions, library: lib, delegates: delegates, linger: linger, ctx: ctx, stop: stop}
	s.running.Go(func() {
		defer remove(sessions.Socket)
		listener, err := listen(sessions.Socket)
		if err != nil {
			s.Approvals.failed <- fmt.Errorf("commands cannot reach this window: %w", err)
			return
		}
		context.AfterFunc(ctx, func() { listener.Close() })
		sweep(ctx, sessions.Paths)
		s.accept(ctx, listener)
	})
	return s
}

// Close hangs up on every caller and removes the socket.
func (s *Server) Close() {
	s.stop()
	s.running.Wait()
}

func (s *Server) accept(ctx context.Context, listener *net.UnixListener) {
	for {
		switch conn, err := listener.AcceptUnix(); {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(acceptAgain) // out of descriptors, for now
		default:
			s.running.Go(func() { s.converse(ctx, conn) })
		}
	}
}

func (s *Server) converse(ctx context.Context, conn *net.UnixConn) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if checkPeer(conn) != nil {
		return
	}
	write := func(r response) error {
		return errors.Join(conn.SetWriteDeadline(time.Now().Add(patience)), writeLine(conn, r))
	}

	slow := time.AfterFunc(patience, func() { conn.Close() })
	req, err := readLine[request](lines(conn))
	slow.Stop()
	var result response
	if err == nil {
		wanted, withdraw := context.WithCancel(ctx)
		defer withdraw()
		go func() {
			_, _ = conn.Read(make([]byte, 1)) // a caller says no more, so this returns when it has gone
			withdraw()
		}()
		notify := func(notice string) { _ = write(response{Notice: notice}) } // if it has gone, the read says so
		result, err = (&call{Server: s, request: req, notify: notify}).answer(wanted)
	}
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		result.Error = s.sessions.Redactor.Text(err.Error())
	}
	if err := write(result); errors.Is(err, errTooLarge) {
		_ = write(response{Error: err.Error() + "; `battlelab session show` prints the reply"})
	}
}
