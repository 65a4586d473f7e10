package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/textproto"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"time"
)

// server is a process on loopback, with the requests to send it and what each
// reply must hold.
type server struct {
	name, addr        string
	cmd               *exec.Cmd
	requests, answers [][]byte
}

func (s *server) stop() {
	_ = s.cmd.Process.Kill() // it may have ended by itself
	_ = s.cmd.Wait()
}

// load keeps each client's connection busy, and returns the requests per second
// and the 99th percentile in milliseconds.
func (s *server) load(clients int, duration time.Duration) (rate, p99 float64) {
	latencies, errs := make([][]time.Duration, clients), make([]error, clients)
	var wg sync.WaitGroup
	start := time.Now()
	for c := range clients {
		wg.Go(func() { latencies[c], errs[c] = s.client(c*len(s.requests)/clients, start.Add(duration)) })
	}
	wg.Wait()
	elapsed := time.Since(start)
	check(errors.Join(errs...))
	all := slices.Concat(latencies...)
	slices.Sort(all)
	return float64(len(all)) / elapsed.Seconds(), all[len(all)*99/100].Seconds() * 1000
}

// client writes ready-made requests on a bare connection. It shares the cores
// with the server, and net/http's client would take half of them.
func (s *server) client(next int, until time.Time) (latencies []time.Duration, err error) {
	conn, err := net.Dial("tcp", s.addr)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if err := conn.SetDeadline(until.Add(time.Minute)); err != nil {
		return nil, err
	}
	replies, buffer := bufio.NewReader(conn), make([]byte, 4096)
	for sent := time.Now(); sent.Before(until); sent, next = time.Now(), (next+1)%len(s.requests) {
		if _, err := conn.Write(s.requests[next]); err != nil {
			return nil, err
		}
		body, err := readBody(replies, buffer)
		if err != nil || !bytes.Contains(body, s.answers[next]) {
			return nil, errors.Join(err, fmt.Errorf("%s answered %s, want %s", s.name, body, s.answers[next]))
		}
		latencies = append(latencies, time.Since(sent))
	}
	return latencies, nil
}

func readBody(replies *bufio.Reader, buffer []byte) ([]byte, error) {
	length := 0
	for {
		line, err := replies.ReadSlice('\n')
		if err != nil {
			return nil, err
		}
		if line = textproto.TrimBytes(line); len(line) == 0 {
			_, err := io.ReadFull(replies, buffer[:length])
			return buffer[:length], err
		}
		if digits, ok := bytes.CutPrefix(line, []byte("Content-Length: ")); ok {
			if length, err = strconv.Atoi(string(digits)); err != nil {
				return nil, err
			}
		}
	}
}
