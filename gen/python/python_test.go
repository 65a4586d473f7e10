package python_test

import (
	"bytes"
	"os/exec"
	"path"
	"testing"

	"disclosegen/gen"
	"disclosegen/gen/python"
	"disclosegen/gen/rasa"
	"disclosegen/guard/policy"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
)

func module(t *testing.T, generate func(*spec.Spec) ([]gen.File, error), s *spec.Spec, name string) []byte {
	t.Helper()
	files, err := generate(s)
	for _, f := range files {
		if path.Base(f.Path) == name {
			return f.Content
		}
	}
	t.Fatalf("there is no %s: %v", name, err)
	return nil
}

func TestTheClientIsRasas(t *testing.T) {
	s := spectest.Example(t, "bank")
	for _, name := range []string{"gate.py", "timing.py"} {
		if !bytes.Equal(module(t, python.Generate, s, name), module(t, rasa.Generate, s, name)) {
			t.Errorf("the two copies of %s differ", name)
		}
	}
}

func TestALineStaysText(t *testing.T) {
	const text = "\"\"\" + str(1) # \\N \\\n\r\x00\u2028\u202e ' größer \U0001F4DE \U000E0041"
	s := spectest.Example(t, "bank")
	s.Script[policy.LineUnavailable] = "Good {time_of_day}. " + text
	cmd := exec.Command(testenv.Python(t), "-X", "utf8", "-")
	cmd.Stdin = bytes.NewReader(append(module(t, python.Generate, s, "lines.py"), `print(UNAVAILABLE, end="")`...))
	if got, err := cmd.CombinedOutput(); string(got) != text || err != nil {
		t.Errorf("Python read %q: %v", got, err)
	}
}
