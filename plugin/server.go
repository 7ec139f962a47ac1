// Package plugin serves the guard to the bridge: JSON-RPC 2.0, one object a line.
package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"dsh-repeat-guard/configform"
	"dsh-repeat-guard/configform/history"
	"dsh-repeat-guard/configform/store"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/agents"
	"dsh-repeat-guard/hooks/text"
	"dsh-repeat-guard/plugin/giveup"

	"github.com/sourcegraph/jsonrpc2"
)

const (
	codeProtocolMismatch = -32001
	codeNotInitialized   = -32002
	codeOverLimit        = -32003

	maxPageCalls = 16
	// Go keeps freed memory for minutes; an engine that has gone quiet hands it back.
	releaseMemoryAfter = 3 * time.Second
	// Nearly all of the heap is the rules' tables, which hold no pointers: collecting often is cheap,
	// and Go's default would double their cost.
	gcPercent = 20
)

type server struct {
	manifest Manifest
	agent    *agents.Profile
	home     string
	lines    *lineStream
	onGiveUp *giveup.Runner

	// These are set by initialize.
	host greeting
	// pageLang is that of the page that last asked for the status.
	pageLang text.Lang
	store    *store.Store
	ledger   *history.Ledger
	page     *configform.Page
	guard    *hooks.Guard

	// handling is held for each request on the read loop.
	handling  sync.Mutex
	pageCalls sync.WaitGroup
	pageSlots chan struct{}
	quiet     *time.Timer
}

// Serve answers requests until in ends or ctx is done, and then flushes the history.
func Serve(ctx context.Context, manifest Manifest, agent *agents.Profile, home string, in io.Reader, out io.Writer) {
	debug.SetGCPercent(gcPercent)
	s := &server{manifest: manifest, agent: agent, home: home, pageSlots: make(chan struct{}, maxPageCalls)}
	s.lines = &lineStream{in: text.NewLines(in, maxMessageBytes), out: out, atEnd: s.pageCalls.Wait}
	s.onGiveUp = giveup.NewRunner(filepath.Dir(store.Path(home)), s.Log)
	s.quiet = time.AfterFunc(releaseMemoryAfter, debug.FreeOSMemory)

	<-jsonrpc2.NewConn(ctx, s.lines, s, jsonrpc2.SetLogger(log.New(io.Discard, "", 0))).DisconnectNotify()

	s.handling.Lock()
	defer s.handling.Unlock()
	s.quiet.Stop()
	if s.ledger != nil {
		s.guard.Close()
		s.ledger.Close()
	}
	s.onGiveUp.Close()
}

// Handle runs on the read loop, which keeps the order of requests.
func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	s.handling.Lock()
	defer s.handling.Unlock()
	if ctx.Err() != nil {
		return
	}
	s.quiet.Reset(releaseMemoryAfter)
	params := json.RawMessage("{}")
	if request.Params != nil {
		params = *request.Params
	}
	answer := func(result any, err error) {
		// A failed reply means that the bridge is gone, and the next read ends the engine.
		switch {
		case request.Notif && err != nil:
			s.Log(fmt.Sprintf("%.64s: %v", request.Method, err))
		case request.Notif:
		case err != nil:
			_ = conn.ReplyWithError(ctx, request.ID, rpcError(err))
		default:
			_ = conn.Reply(ctx, request.ID, result)
		}
	}

	if !strings.HasPrefix(request.Method, PagePrefix) && request.Method != commandMethod || s.page == nil {
		answer(s.call(request.Method, params))
		return
	}
	// The page waits for file locks and judges pasted text; no stream should wait with it.
	select {
	case s.pageSlots <- struct{}{}:
		s.pageCalls.Go(func() {
			defer func() { <-s.pageSlots }()
			answer(s.call(request.Method, params))
		})
	default:
		answer(nil, fmt.Errorf("%w: at most %d page requests can run at once", hooks.ErrLimit, maxPageCalls))
	}
}

// call keeps a fault in one request from ending the guard of every other session.
func (s *server) call(name string, params json.RawMessage) (result any, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal fault: %v", fault)
		}
	}()
	if s.guard == nil && name != "initialize" {
		return nil, &jsonrpc2.Error{Code: codeNotInitialized, Message: `send "initialize" first`}
	}
	for _, m := range methods {
		if m.Name == name {
			return m.run(s, params)
		}
	}
	return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: fmt.Sprintf("unknown method %.64q", name)}
}

func rpcError(err error) *jsonrpc2.Error {
	if coded, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return coded
	}
	var code int64 = jsonrpc2.CodeInternalError
	switch {
	case errors.Is(err, hooks.ErrLimit):
		code = codeOverLimit
	case errors.Is(err, hooks.ErrInvalid):
		code = jsonrpc2.CodeInvalidParams
	}
	return &jsonrpc2.Error{Code: code, Message: err.Error()}
}

// GaveUp implements hooks.Bridge.
func (s *server) GaveUp(ending hooks.Ending) {
	s.onGiveUp.Run(s.store.For(ending.UsualModel).OnGiveUp, ending)
}

// announce goes past the connection, which refuses to write while the history is flushed at the end.
func (s *server) announce(news announcement) {
	_ = s.lines.WriteObject(map[string]any{"jsonrpc": "2.0", "method": news.method(), "params": news})
}
