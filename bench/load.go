package main

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net"
	"net/http/httputil"
	"net/textproto"
	"slices"
	"strconv"
	"sync"
	"time"
)

// client writes requests on a bare connection. It shares the cores with the
// server, and net/http's client would take half of them.
type client struct {
	conn           net.Conn
	replies        *bufio.Reader
	request, reply bytes.Buffer
	latencies      []time.Duration
}

func dial(addr string) *client {
	conn := must(net.Dial("tcp", addr))
	return &client{conn: conn, replies: bufio.NewReader(conn)}
}

// post returns the reply's body, which must hold want, and is good until the next post.
func (c *client) post(path string, body, want []byte) ([]byte, error) {
	c.request.Reset()
	fmt.Fprintf(&c.request, "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n"+
		"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", path, token, len(body), body)
	sent := time.Now()
	if _, err := c.conn.Write(c.request.Bytes()); err != nil {
		return nil, err
	}
	if err := c.readReply(); err != nil {
		return nil, err
	}
	c.latencies = append(c.latencies, time.Since(sent))
	if !bytes.Contains(c.reply.Bytes(), want) {
		return nil, fmt.Errorf("%s got %.500s, want %s", body, c.reply.Bytes(), want)
	}
	return c.reply.Bytes(), nil
}

func (c *client) readReply() error {
	c.reply.Reset()
	length := -1
	for {
		line, err := c.replies.ReadSlice('\n')
		if err != nil {
			return err
		}
		if line = textproto.TrimBytes(line); len(line) == 0 {
			break
		}
		if digits, ok := bytes.CutPrefix(line, []byte("Content-Length: ")); ok {
			length = must(strconv.Atoi(string(digits)))
		}
	}
	if length >= 0 {
		_, err := io.CopyN(&c.reply, c.replies, int64(length))
		return err
	}
	if _, err := c.reply.ReadFrom(httputil.NewChunkedReader(c.replies)); err != nil {
		return err
	}
	_, err := c.replies.Discard(len("\r\n"))
	return err
}

// scenario is what a client does over and over: one request, or a whole call.
type scenario func(c *client, n int) error

// load keeps each client busy, and returns the scenarios done per second and the
// 99th percentile of their requests in milliseconds.
func (s *server) load(clients int, do scenario) (rate, p99 float64) {
	const duration, spacing = 2 * time.Second, 61 // clients start at different scenarios
	latencies, errs, done := make([][]time.Duration, clients), make([]error, clients), make([]int, clients)
	var wg sync.WaitGroup
	start := time.Now()
	for i := range clients {
		wg.Go(func() {
			c := dial(s.addr)
			defer c.conn.Close()
			check(c.conn.SetDeadline(start.Add(time.Minute)))
			for ; errs[i] == nil && time.Since(start) < duration; done[i]++ {
				errs[i] = do(c, i*spacing+done[i])
			}
			latencies[i] = c.latencies
		})
	}
	wg.Wait()
	elapsed, total := time.Since(start), 0
	if err := cmp.Or(errs...); err != nil {
		check(fmt.Errorf("%s: %w", s.name, err))
	}
	for _, n := range done {
		total += n
	}
	all := slices.Concat(latencies...)
	slices.Sort(all)
	return float64(total) / elapsed.Seconds(), all[len(all)*99/100].Seconds() * 1000
}

// entrant is a server, and the scenario that it is measured on.
type entrant struct {
	*server
	do scenario
}

// race loads the servers in turn, stops them, and prints a row for each against the first.
func race(clients int, entrants ...entrant) {
	rates, tails := make([][]float64, len(entrants)), make([][]float64, len(entrants))
	for _, e := range entrants {
		defer e.stop()
	}
	for range 5 {
		for i, e := range entrants {
			rate, p99 := e.load(clients, e.do)
			rates[i], tails[i] = append(rates[i], rate), append(tails[i], p99)
		}
	}
	for i, e := range entrants {
		rate := median(rates[i])
		row(e.name, fmt.Sprintf("%.0f", rate), ratio(rate, median(rates[0])), fmt.Sprintf("%.1f ms", median(tails[i])))
	}
}
