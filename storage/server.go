package storage

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"
)

// listenDelay is how long a process that found the store unused goes without a socket. Most commands are done with
// the store by then, and any guest that comes meanwhile keeps trying.
const listenDelay = 25 * time.Millisecond

// server answers the guests.
type server struct {
	shared  sharedFolder
	perform func(context.Context, request) (reply, error)

	cancel   context.CancelFunc
	handlers sync.WaitGroup
}

func startServer(
	shared sharedFolder, delay time.Duration, perform func(context.Context, request) (reply, error),
) *server {
	ctx, cancel := context.WithCancel(context.Background())
	s := &server{shared: shared, perform: perform, cancel: cancel}

	s.handlers.Go(func() {
		select {
		case <-time.After(delay):
			s.listen(ctx)
		case <-ctx.Done():
		}
	})

	return s
}

func (s *server) listen(ctx context.Context) {
	listener, err := s.shared.listen()
	if err != nil {
		return // The owner has the store to itself, and others are told that.
	}
	defer s.shared.removeSocket()

	context.AfterFunc(ctx, func() { _ = listener.Close() }) // Guests that it has not accepted try again.

	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // The process may be out of file descriptors for now.
			time.Sleep(lockRetryDelay)
			continue
		}

		s.handlers.Go(func() { s.serve(ctx, conn) })
	}
}

func (s *server) serve(ctx context.Context, conn net.Conn) {
	hangUp := func() { _ = conn.Close() } // A guest repeats what it has had no reply to.
	defer hangUp()

	stop := context.AfterFunc(ctx, hangUp)
	defer stop()

	if _, err := fmt.Fprintf(conn, greetingFormat, protocolVersion, os.Getpid()); err != nil {
		return
	}

	registerOperations()
	requests := gob.NewDecoder(conn)
	replies := gob.NewEncoder(conn)

	for {
		var req request
		if err := requests.Decode(&req); err != nil || req.Operation == nil {
			return
		}

		req.From.isGuest = true
		if err := s.answer(ctx, req, replies); err != nil {
			return
		}
	}
}

// answer writes heartbeats until it has the reply. If the guest has gone, it cancels the operation.
func (s *server) answer(ctx context.Context, req request, replies *gob.Encoder) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	var answer reply
	var err error

	done := make(chan struct{})
	s.handlers.Go(func() {
		defer close(done)
		answer, err = s.perform(ctx, req)
	})

	heartbeats := time.NewTicker(heartbeatInterval)
	defer heartbeats.Stop()

	for {
		select {
		case <-heartbeats.C:
			if err := replies.Encode(reply{IsHeartbeat: true}); err != nil {
				return err
			}
		case <-done:
			if ctx.Err() != nil || errors.Is(err, errOwnerGone) {
				return errOwnerGone // The guest must ask the next owner, rather than take this for a failure.
			}

			answer.Failure = failureOf(err)
			return replies.Encode(&answer)
		}
	}
}

func (s *server) close() {
	s.cancel()
	s.handlers.Wait()
}
