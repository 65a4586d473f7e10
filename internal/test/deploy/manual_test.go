package deploy

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"disclosegen/internal/test/testenv"
)

// codeBlock matches a block of the page, and the file that the sentence before it names.
var codeBlock = regexp.MustCompile("(?s)(?:this as `([^`]+)`[^`]*)?```(\\w+)\n(.*?)```")

// machine follows docs/deploy.md, with a folder for its root and loopback for every address. It stands in for
// systemd, which a test cannot run: it starts the unit's own command, once for each of the two replicas.
type machine struct {
	t           *testing.T
	root, proxy string
	addrs       []string
	replicas    []*server
	client      *http.Client // set once nginx runs
}

func TestTheDeploymentPage(t *testing.T) {
	db, b := testenv.PostgresDatabase(t), startBackend(t)
	m := &machine{t: t, root: t.TempDir(), proxy: testenv.FreeAddr(t), addrs: []string{testenv.FreeAddr(t), testenv.FreeAddr(t)}}
	m.shell(fmt.Sprintf(`cp %q %q .
		mkdir -p etc/ssl
		openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=gate -addext subjectAltName=IP:127.0.0.1 -keyout etc/ssl/gate.key -out etc/ssl/gate.crt`,
		thisRelease(t), must(filepath.Abs("testdata/disclosure.cue"))))
	page := strings.NewReplacer(
		"/etc/", m.root+"/etc/", "/usr/local/", m.root+"/usr/local/",
		"10.0.0.11:8080", m.addrs[0], "10.0.0.12:8080", m.addrs[1],
		"listen 443", "listen "+m.proxy, "https://gate.example.com", "https://"+m.proxy, "server_name gate.example.com", "server_name gate",
		"https://backend.example.com", b.url, "postgres://gate@db1.example.com,db2.example.com/gate?sslmode=verify-full", db,
	).Replace(string(must(os.ReadFile(filepath.Join(testenv.Root(t), "docs", "deploy.md")))))
	if host := regexp.MustCompile(`\S*(example\.com|10\.0\.0\.)\S*`).FindString(page); host != "" {
		t.Fatalf("the test has no loopback address for %s", host)
	}

	var first reply
	secrets := map[string]bool{}
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		switch file, language, text := block[1], block[2], block[3]; {
		case file != "":
			m.save(file, text)
		case language == "sh":
			m.follow(text)
		}
		if m.client == nil {
			continue
		}
		// From here on, each step of the page must leave a gate that remembers one payment.
		secrets[m.token()], secrets[m.setting("DISCLOSURE_STORE_KEY")] = true, true
		got := m.pay()
		if first == (reply{}) {
			first = got
		} else if want := (reply{Result: "duplicate", Reference: first.Reference}); got != want {
			t.Fatalf("got %+v, want %+v, after\n%s", got, want, block[3])
		}
	}
	if first.Result != "ok" || len(secrets) != 4 {
		t.Errorf("the payment got %+v, under %d tokens and keys", first, len(secrets))
	}
	// Go records the commit in a clone, and not in a linked worktree.
	if git, err := os.Stat(filepath.Join(testenv.Root(t), ".git")); err == nil && git.IsDir() {
		commit := strings.TrimSpace(run(t, exec.Command("git", "rev-parse", "--short=12", "HEAD")))
		if version := m.shell("disclosegen --version"); !strings.Contains(version, "(commit "+commit) {
			t.Errorf("%s does not name %s", version, commit)
		}
	}
}

func (m *machine) save(path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		m.t.Fatal(err)
	}
}

// command has no home and no settings, like a service.
func (m *machine) command(script string) *exec.Cmd {
	cmd := exec.Command("bash", "-euc", script)
	cmd.Dir = m.root
	cmd.Env = []string{"PATH=" + m.root + "/usr/local/bin:" + os.Getenv("PATH"), "CURL_CA_BUNDLE=" + m.root + "/etc/ssl/gate.crt"}
	return cmd
}

func (m *machine) shell(script string) string {
	m.t.Helper()
	return run(m.t, m.command(script))
}

func (m *machine) setting(name string) string {
	return m.shell(`. etc/disclosegen/env; printf %s "$` + name + `"`)
}

// token returns the newest of the gate's tokens.
func (m *machine) token() string {
	token, _, _ := strings.Cut(m.setting("DISCLOSURE_GATE_TOKEN"), ",")
	return token
}

func (m *machine) pay() reply {
	token := m.token()
	send := sender(func(route string, body object) reply {
		return testenv.Post(m.client, "https://"+m.proxy+"/gate/"+route, token, body)
	})
	call, _ := send.ring("100000", rightPIN)
	return send.pay(call, 1)
}

// follow runs a block of commands.
func (m *machine) follow(script string) {
	m.t.Helper()
	for script != "" {
		before, after, _ := strings.Cut(script, "systemctl ")
		m.shell(before)
		var order string
		order, script, _ = strings.Cut(after, "\n")
		m.systemctl(order)
	}
}

func (m *machine) systemctl(order string) {
	m.t.Helper()
	switch order {
	case "":
	case "enable --now disclosegen", "start disclosegen":
		m.replicas = []*server{m.startReplica(0), m.startReplica(1)}
	case "stop disclosegen":
		for _, replica := range m.replicas {
			replica.stop()
		}
	case "restart disclosegen":
		for i, replica := range m.replicas {
			replica.stop()
			m.requireTheProxyToFindAReplica()
			m.replicas[i] = m.startReplica(i)
		}
	case "reload nginx":
		m.startNginx()
	default:
		m.t.Fatalf("the test cannot do systemctl %s", order)
	}
}

func (m *machine) requireTheProxyToFindAReplica() {
	m.t.Helper()
	m.shell("for try in 1 2 3; do curl --fail https://" + m.proxy + "/gate/health; done")
}

func (m *machine) startReplica(i int) *server {
	m.t.Helper()
	path := m.root + "/etc/systemd/system/disclosegen.service"
	// It exits with 0 even if it has warned of a key that it does not know.
	if out := run(m.t, exec.Command(testenv.SystemdAnalyze(m.t), "verify", path)); strings.Contains(out, "disclosegen") {
		m.t.Fatal(out)
	}
	unit := string(must(os.ReadFile(path)))
	key := func(name string) string {
		return regexp.MustCompile(`(?m)^` + name + `=(.*)`).FindStringSubmatch(unit)[1]
	}
	command := strings.Replace(key("ExecStart"), m.addrs[0], m.addrs[i], 1)
	return startServer(m.t, m.addrs[i], m.command("set -af; . "+key("EnvironmentFile")+"; exec "+command)).running()
}

func (m *machine) startNginx() {
	m.t.Helper()
	paths := ""
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		paths += kind + "_temp_path " + kind + "; "
	}
	m.save(m.root+"/nginx.conf", "daemon off; pid nginx.pid; events {} http { access_log off; "+paths+"include etc/nginx/conf.d/*.conf; }")
	startServer(m.t, m.proxy, exec.Command(testenv.Nginx(m.t), "-e", "stderr", "-p", m.root, "-c", "nginx.conf")).running()
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(must(os.ReadFile(m.root + "/etc/ssl/gate.crt")))
	m.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
}
