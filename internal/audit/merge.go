package audit

import (
	"bufio"
	"bytes"
	"container/heap"
	"errors"
	"fmt"
	"io"
	"runtime"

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

func newStream(log Log, keys []*evidence.Key, ahead int) *stream {
	s := &stream{batches: make(chan chan []line, ahead)}
	go func() {
		defer close(s.batches)
		scanner := bufio.NewScanner(log)
		scanner.Buffer(make([]byte, batchBytes), maxLineBytes)
		scanner.Split(wholeLines)
		pos := spec.Pos{File: log.Name, Line: 1}
		for scanner.Scan() {
			text, start, decoded := bytes.Clone(scanner.Bytes()), pos, make(chan []line, 1)
			s.batches <- decoded
			go func() { decoded <- readLines(text, start, keys) }()
			pos.Line += bytes.Count(text, []byte("\n"))
		}
		if s.err = scanner.Err(); errors.Is(s.err, bufio.ErrTooLong) {
			s.err = fmt.Errorf("%s:%d: the line is longer than %d MiB, so this is not a gate's log", log.Name, pos.Line, maxLineBytes>>20)
		}
	}()
	return s
}

// wholeLines is a [bufio.SplitFunc] that takes all the lines that have been read so far.
func wholeLines(data []byte, atEOF bool) (advance int, token []byte, err error) {
	end := bytes.LastIndexByte(data, '\n') + 1
	if atEOF {
		end = len(data)
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

func readLines(text []byte, pos spec.Pos, keys []*evidence.Key) []line {
	lines := make([]line, 0, bytes.Count(text, []byte("\n"))+1)
	for one := range bytes.Lines(text) {
		if len(bytes.TrimSpace(one)) > 0 {
			lines = append(lines, readLine(one, pos, keys))
		}
		pos.Line++
	}
	return lines
}

// toNextEntry visits lines until the stream's first is an entry, and reports whether there is one.
func (s *stream) toNextEntry(visit func(line)) bool {
	for {
		for ; len(s.lines) > 0; s.lines = s.lines[1:] {
			if s.lines[0].Entry != nil {
				return true
			}
			visit(s.lines[0])
		}
		batch, more := <-s.batches
		if !more {
			return false
		}
		s.lines = <-batch
	}
}

// merge visits the lines of all the logs in the order of time. A call that moved between
// replicas is then finished, and forgotten, soon after it began.
func merge(logs []Log, keys []*evidence.Key, visit func(line)) error {
	var all, open byTime
	for _, log := range logs {
		all = append(all, newStream(log, keys, 4*runtime.GOMAXPROCS(0)/len(logs)))
	}
	for _, s := range all {
		if s.toNextEntry(visit) {
			heap.Push(&open, s)
		}
	}
	for len(open) > 0 {
		s := open[0]
		visit(s.lines[0])
		if s.lines = s.lines[1:]; s.toNextEntry(visit) {
			heap.Fix(&open, 0)
		} else {
			heap.Pop(&open)
		}
	}
	var err error
	for _, s := range all {
		err = errors.Join(err, s.err)
	}
	return err
}

// byTime is a heap of streams, with the earliest next entry on top.
type byTime []*stream

func (h byTime) Len() int           { return len(h) }
func (h byTime) Less(i, j int) bool { return h[i].lines[0].At.Before(h[j].lines[0].At) }
func (h byTime) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *byTime) Push(s any)        { *h = append(*h, s.(*stream)) }

func (h *byTime) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
