package rasa

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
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
	server.Env = append(os.Environ(), "DISCLOSURE_GATE_TOKEN="+token, "DISCLOSURE_STORE_KEY=a sample store key, for the tests only")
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
	w := &world{project: p, t: t, env: map[string]string{"DISCLOSURE_GATE_URL": serveBank(t), "DISCLOSURE_GATE_TOKEN": token}}
	w.dial(knownNumber).say("Speaking.").hears("Thank you, Jordan.").
		say("Send a new card to 9 Elsewhere Lane, Leeds, LS1 1AA.", newCard(toLeeds)).hears("passphrase").
		say("Blue heron.", gives("Blue heron")).hears("code").
		press("246810#").hears("9 Elsewhere Lane").
		say("Yes.").hears("Your new card is on its way.").
		say("And my balance?", activate("check_balance"), fetch("balance"), speak("That much.")).
		lastPromptHas("$3,418.27", "their Everyday Checking account")
}
