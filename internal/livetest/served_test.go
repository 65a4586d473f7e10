package livetest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"disclosegen/internal/testenv"
	"disclosegen/spec/spectest"
)

// serveBank runs the example's own server, on the generated package, and returns its gate's URL.
func serveBank(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	binary := filepath.Join(dir, "bank")
	if out, err := exec.Command("go", "build", "-o", binary, filepath.Join(testenv.Root(t), "examples", "bank")).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	server := exec.Command(binary, "serve", "-addr", "127.0.0.1:0", "-db", filepath.Join(dir, "bank.db"))
	server.Env = append(os.Environ(), "DISCLOSURE_GATE_TOKEN="+token)
	log, err := server.StderrPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	line, err := bufio.NewReader(log).ReadString('\n')
	must(t, err)
	_, url, ok := strings.Cut(strings.TrimSpace(line), "DISCLOSURE_GATE_URL=")
	if !ok {
		t.Fatal(line)
	}
	return url
}

func TestTheExampleBankFromGreetingToReference(t *testing.T) {
	p := newProject(t, spectest.Example(t, "bank"), bankAgent(t)).load(t)
	w := &world{project: p, t: t, env: map[string]string{
		"DISCLOSURE_GATE_URL": serveBank(t), "DISCLOSURE_GATE_TOKEN": token, "DISCLOSURE_GATE_TIMEOUT": "8",
	}}
	c := w.dial(knownNumber).
		say("Speaking.", set("answer", "yes")).hears("Thank you, Jordan. You've been a Premier member since 2019. What can I do for you?").
		say("Send card 9931 to 9 Elsewhere Lane, Leeds, LS1 1AA.", activate(reissue), fill(toStated)).hears(readBackStated).
		say("Yes.", set(goAhead, true)).hears(checkFirst, askPassphrase).
		say("Blue heron.", set("secret", "blue heron")).hears(askCode).
		say("246810", set("secret", "246810"))
	if !regexp.MustCompile(`^Your new card is on its way\. The reference is \S+\.$`).MatchString(c.said[0]) {
		c.fatalf("no card was posted")
	}
	c.say("And my balance?", activate("check_balance"), use("disclosure_field", args{"field": "balance"}))
	if last := c.prompts[len(c.prompts)-1].raw; !strings.Contains(last, "$") || !strings.Contains(last, "their Everyday Checking account") {
		c.fatalf("the example's own skill did not get the balance")
	}
}
