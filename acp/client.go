// Package acp is a client for protocol 1 of the Agent Client Protocol. A [Client] is one
// subprocess with one conversation: wire messages come in, and [transcript.Event] values go out,
// in the order in which the harness sent them.
package acp

import (
	"encoding/json"
	"io"
	"sync"

	"battlelab/acp/fault"
	"battlelab/acp/process"
	"battlelab/store/transcript"
)

// Config is what a client needs.
type Config struct {
	Command process.Command
	// Dialect translates a harness's quirks. It may be nil.
	Dialect Dialect
	// Meta is the _meta with which a conversation is opened.
	Meta map[string]json.RawMessage
	// Instructions are added to the system prompt of a harness that takes them so.
	Instructions string
	Servers      []Server
	// Handle is called for each event, from one goroutine. child names the subagent
	// that the event belongs to, or is "" for the conversation itself.
	Handle func(child string, event transcript.Event)
	// Stderr gets the harness's standard error, and Stray the lines of its output that were no use.
	Stderr, Stray io.Writer
}

// Client is a connection to a running harness.
type Client struct {
	config  Config
	process *process.Process
	wire    transport
	ended   chan struct{}
	exit    *Exit
	// agent is set by Initialize.
	agent Agent
	// early holds what arrives before the conversation has an id. Only the pump touches it.
	early []addressed

	mu           sync.Mutex
	conversation string
	settings     settings
	asked        map[int]pending
}

type addressed struct {
	session string
	event   transcript.Event
}

// Start runs a harness. Call [Client.Initialize] next, and [Client.Stop] in the end.
func Start(config Config) (*Client, error) {
	p, err := process.Start(config.Command)
	if err != nil {
		return nil, err
	}
	c := &Client{config: config, process: p, ended: make(chan struct{}), asked: map[int]pending{}}
	c.wire = transport{out: p.Stdin, waiting: map[int]func(json.RawMessage, error){}}
	go c.pump()
	return c, nil
}

// Trace identifies the harness's process.
func (c *Client) Trace() process.Trace { return c.process.Trace() }

// Wait blocks until the harness has gone and its last event has been handled, and says why it went.
func (c *Client) Wait() error {
	<-c.ended
	return c.exit
}

// Stop ends the harness and all that it started, and waits for that.
func (c *Client) Stop() {
	c.process.Stop()
	<-c.ended
}

func (c *Client) pump() {
	var stderr sync.WaitGroup
	stderr.Go(func() {
		if fault.Catch(func() { _, _ = io.Copy(c.config.Stderr, c.process.Stderr) }) != nil {
			_, _ = io.Copy(io.Discard, c.process.Stderr) // or the harness would block on it
		}
	})
	var err error
	if failure := c.confine(func() { err = readLines(c.process.Stdout, c.receive) }); failure != nil {
		err = failure
	}
	c.process.Stdout.Close()
	c.process.Stop()
	stderr.Wait()
	c.process.Stderr.Close()
	c.exit = &Exit{Cause: "it ended with " + c.process.Outcome()}
	if err != nil {
		c.exit.Cause = err.Error()
	}
	_ = c.confine(func() { c.wire.close(c.exit) }) // the session ends anyway
	close(c.ended)
}

// confine keeps a panic to this one session, and puts its stack in the session's log.
func (c *Client) confine(work func()) error {
	p := fault.Catch(work)
	if p == nil {
		return nil
	}
	c.stray([]byte(p.Cause + "\n" + p.Stack))
	return p
}

// emit passes on an event that came for a session id.
func (c *Client) emit(session string, event transcript.Event) {
	conversation := c.Conversation()
	if conversation == "" {
		c.early = append(c.early, addressed{session, event})
		return
	}
	if session == conversation {
		session = ""
	}
	if mode, ok := event.(transcript.ModeChanged); ok && session == "" {
		event = c.change(func(s *settings) { s.chooseMode(string(mode)) })
	}
	c.config.Handle(session, event)
}

// Conversation is the harness's id for the conversation, once it has one.
func (c *Client) Conversation() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.conversation
}
