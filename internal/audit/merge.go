package audit

import (
	"bufio"
	"bytes"
	"container/heap"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"time"

	"disclosegen/guard/evidence"
	"disclosegen/spec"
)

// Log is one file of log lines.
type Log struct {
	Name string
	io.Reader
}

const (
	batchBytes = 64 << 10
	// maxLineBytes is several times the entry of a call that puts the most fields that a spec can have in memory.
	maxLineBytes = 8 << 20
)

// stream is a log that is being decoded ahead of its reader, in batches, on all cores.
type stream struct {
	batches chan chan []line
	lines   []line // What is left of the current batch.
	err     error  // It is set before batches is closed.
}

func newStream(ctx context.Context, log Log, keys []*evidence.Key, ahead int) *stream {
	s := &stream{batches: make(chan chan []line, ahead)}
	go func() {
		defer close(s.batches)
		if err := s.read(ctx, log, keys); err != nil {
			s.err = fmt.Errorf("%s: %w", log.Name, err)
		}
	}()
	return s
}

func (s *stream) read(ctx context.Context, log Log, keys []*evidence.Key) error {
	plain, err := plainText(log)
	if err != nil {
		return err
	}
	scanner := bufio.NewScanner(plain)
	scanner.Buffer(make([]byte, batchBytes), maxLineBytes)
	scanner.Split(wholeLines)
	pos := spec.Pos{File: log.Name, Line: 1}
	for scanner.Scan() {
		text, start, decoded := bytes.Clone(scanner.Bytes()), pos, make(chan []line, 1)
		select {
		case s.batches <- decoded:
		case <-ctx.Done():
			return ctx.Err()
		}
		go func() { decoded <- readLines(text, start, keys) }()
		pos.Line += bytes.Count(text, []byte("\n"))
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than %d MiB, so this is not a gate's log", pos.Line, maxLineBytes>>20)
	}
	return scanner.Err()
}

// wholeLines is a [bufio.SplitFunc] that takes all the lines that have been read so far. It skips zero
// bytes before them, since a log that was truncated under a running gate has as many as it had text.
func wholeLines(data []byte, atEOF bool) (advance int, token []byte, err error) {
	start := len(data) - len(bytes.TrimLeft(data, "\x00"))
	end := max(start, bytes.LastIndexByte(data, '\n')+1)
	if atEOF {
		end = len(data)
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[start:end], nil
}

func readLines(text []byte, pos spec.Pos, keys []*evidence.Key) []line {
	lines := make([]line, 0, bytes.Count(text, []byte("\n"))+1)
	for one := range bytes.Lines(text) {
		if len(bytes.TrimSpace(one)) > 0 {
			lines = appendLine(lines, one, pos, keys)
		}
		pos.Line++
	}
	return lines
}

// fill reports whether the stream has a next line, and waits for it if need be.
func (s *stream) fill() bool {
	for len(s.lines) == 0 {
		batch, more := <-s.batches
		if !more {
			return false
		}
		s.lines = <-batch
	}
	return true
}

// next returns the time of the stream's next line. A line that is no entry has none, so it goes first.
func (s *stream) next() time.Time {
	if s.lines[0].Entry == nil {
		return time.Time{}
	}
	return s.lines[0].At
}

// merge visits the lines of all the logs in the order of time, and stops at the first error. A call
// that moved between replicas is then finished, and forgotten, soon after it began.
func merge(logs []Log, keys []*evidence.Key, visit func(line) error) error {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	var open byTime
	for _, log := range logs {
		s := newStream(ctx, log, keys, 4*runtime.GOMAXPROCS(0)/len(logs))
		if s.fill() {
			heap.Push(&open, s)
		} else if s.err != nil {
			return s.err
		}
	}
	for len(open) > 0 {
		s := open[0]
		if err := visit(s.lines[0]); err != nil {
			return err
		}
		s.lines = s.lines[1:]
		switch {
		case s.fill():
			heap.Fix(&open, 0)
		case s.err != nil:
			return s.err
		default:
			heap.Pop(&open)
		}
	}
	return nil
}

// byTime is a heap of streams, with the earliest next line on top.
type byTime []*stream

func (h byTime) Len() int           { return len(h) }
func (h byTime) Less(i, j int) bool { return h[i].next().Before(h[j].next()) }
func (h byTime) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *byTime) Push(s any)        { *h = append(*h, s.(*stream)) }

func (h *byTime) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
