package livekit

import (
	"flag"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"disclosegen/internal/test/testenv"
)

const insideVariable = "DISCLOSEGEN_IN_PRIVATE_NETWORK"

// inPrivateNetwork reports whether this process is in a network namespace of the test's own.
// If it is not, it first runs the test again in a new one, from which no packet can leave.
func inPrivateNetwork(t *testing.T) bool {
	t.Helper()
	if os.Getenv(insideVariable) == "" {
		cmd := exec.CommandContext(t.Context(), "unshare", "--map-root-user", "--net",
			must(os.Executable()), "-test.v", "-test.timeout=15m", "-test.run="+runPattern(t))
		cmd.Env = append(os.Environ(), insideVariable+"=1")
		out, err := cmd.CombinedOutput()
		if t.Logf("in its own network:\n%s", out); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()+"/") {
			t.Fatal("it did not pass:", err)
		}
		return false
	}
	if interfaces := must(net.Interfaces()); len(must(net.InterfaceAddrs())) > 0 {
		t.Fatalf("this network is not a new one: it has %v", interfaces)
	}
	// WebRTC passes over lo, so the loopback address is also on a cable that leads nowhere.
	ip := exec.Command("ip", "-batch", "-")
	ip.Stdin = strings.NewReader(`link set lo up
		link add eth0 type veth peer name eth1
		address add 127.0.0.1/32 dev eth0
		link set eth0 up
		link set eth1 up
	`)
	if out, err := ip.CombinedOutput(); err != nil {
		t.Fatalf("ip: %v\n%s", err, out)
	}
	return true
}

// runPattern selects this test, and those of its subtests that -run does.
func runPattern(t *testing.T) string {
	_, subtests, _ := strings.Cut(flag.Lookup("test.run").Value.String(), "/")
	return "^" + t.Name() + "$/" + subtests
}

const (
	serverAddress = "127.0.0.1:7880" // the network is private, so the port is free
	serverKey     = "sample"
	serverSecret  = "a-sample-secret-for-the-tests-only"
)

// With no stun_servers at all, the server would name public ones to its clients. Nothing listens at this one.
const serverConfig = `
port: 7880
bind_addresses: [127.0.0.1]
keys: {` + serverKey + `: ` + serverSecret + `}
logging: {level: warn}
rtc:
  node_ip: 127.0.0.1
  udp_port: 7882
  interfaces: {includes: [eth0]}
  tcp_port: 0
  use_external_ip: false
  enable_loopback_candidate: true
  stun_servers: ["127.0.0.1:3478"]
`

// startServer runs livekit-server, and returns the environment of its clients.
func startServer(t *testing.T) []string {
	t.Helper()
	start(t, exec.Command(testenv.LiveKitServer(t), "--config-body", serverConfig))
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		conn, err := net.Dial("tcp", serverAddress)
		if err == nil {
			conn.Close()
			break
		}
		if time.Now().After(deadline) {
			t.Fatal("livekit-server did not start:", err)
		}
	}
	return []string{"LIVEKIT_URL=ws://" + serverAddress, "LIVEKIT_API_KEY=" + serverKey, "LIVEKIT_API_SECRET=" + serverSecret}
}

// start runs a program until the test ends, and shows its log if the test fails.
func start(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	log := must(os.Create(filepath.Join(t.TempDir(), "log")))
	defer log.Close()
	cmd.Stderr = log
	if cmd.Stdout == nil {
		cmd.Stdout = log
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_, _ = cmd.Process.Kill(), cmd.Wait()
		if t.Failed() {
			t.Logf("the log of %s:\n%s", filepath.Base(cmd.Path), must(os.ReadFile(log.Name())))
		}
	})
}
