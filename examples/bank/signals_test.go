//go:build unix

package main

import (
	"io"
	"net"
	"net/url"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"
)

func (g *gateProcess) signal(s syscall.Signal) {
	g.t.Helper()
	if err := g.Cmd.Process.Signal(s); err != nil {
		g.t.Fatal(err)
	}
}

func TestASignalLetsARunningActionFinish(t *testing.T) {
	// Under nohup the gate would inherit an ignored SIGHUP, unless this process handles it.
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)
	for name, signals := range map[string][]syscall.Signal{"SIGTERM": {syscall.SIGTERM}, "SIGHUP twice": {syscall.SIGHUP, syscall.SIGHUP}} {
		t.Run(name, func(t *testing.T) {
			b := startPython(t)
			gate := startServe(t, sqliteFile(t), "--backend", b.URL)
			outcome, release := b.holdReissue(gate)
			for _, s := range signals {
				gate.signal(s)
				gate.await("new calls to be refused", func() bool { return gate.post("begin", "late", object{}).Error != "" })
			}
			release()
			if got, err := <-outcome, gate.Wait(); got != posted || err != nil {
				t.Errorf("the caller got %+v, and the process ended with %v", got, err)
			}
		})
	}
}

func TestAClientThatStopsReadingCannotKeepServeAlive(t *testing.T) {
	t.Parallel()
	gate := startServe(t, sqliteFile(t), "--sample", "sample.yml")
	conn := must(net.Dial("tcp", must(url.Parse(gate.url)).Host))
	defer conn.Close()
	// The replies fill the connection, and the server is then stuck in writing one.
	for err := error(nil); err == nil; {
		_ = conn.SetWriteDeadline(time.Now().Add(time.Second))
		_, err = io.WriteString(conn, strings.Repeat("GET /metrics HTTP/1.1\r\nHost: gate\r\n\r\n", 1000))
	}
	gate.signal(syscall.SIGTERM)
	defer time.AfterFunc(time.Minute, func() { _ = gate.Cmd.Process.Kill() }).Stop()
	if err := gate.Wait(); err != nil {
		t.Errorf("the process ended with %v", err)
	}
}
