// Package child starts the copy of this program that evaluates a spec. It does without os/exec
// and all else above package os, so that it is initialised before any library.
package child

import (
	"errors"
	"io"
	"os"
	"runtime"
)

const argument = "--evaluate-cue-for-parent"

// IsThisProcess reports whether this process was started by [Start].
func IsThisProcess() bool { return len(os.Args) == 2 && os.Args[1] == argument }

// Process is a child that is waiting for its input.
type Process struct {
	In, Out *os.File
	process *os.Process
	stderr  chan []byte
}

var prepared = make(chan *Process, 1)

// Prepare starts a child for the next [Start] to return. One that is never used ends with its parent.
// Call it at most once.
func Prepare() {
	if p, err := start(); err == nil { // Start will meet the error again, and report it
		prepared <- p
	}
}

// Start returns a child that has not been used.
func Start() (*Process, error) {
	select {
	case p := <-prepared:
		return p, nil
	default:
		return start()
	}
}

func start() (p *Process, err error) {
	self := "/proc/self/exe" // still this program after an upgrade has replaced its file
	if runtime.GOOS != "linux" {
		if self, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	childIn, in, inErr := os.Pipe()
	out, childOut, outErr := os.Pipe()
	stderr, childStderr, stderrErr := os.Pipe()
	defer closeAll(childIn, childOut, childStderr)
	p = &Process{In: in, Out: out, stderr: make(chan []byte, 1)}
	if err = errors.Join(inErr, outErr, stderrErr); err == nil {
		p.process, err = os.StartProcess(self, []string{os.Args[0], argument}, &os.ProcAttr{
			// Under ulimit -v, a malloc arena for each thread would use up the address space.
			// With this GOGC, a small spec needs no collection at all. The first setting of a name wins.
			Env:   append([]string{"MALLOC_ARENA_MAX=1", "GOGC=300"}, os.Environ()...),
			Files: []*os.File{childIn, childOut, childStderr},
		})
	}
	if err != nil {
		closeAll(in, out, stderr)
		return nil, err
	}
	go func() {
		defer closeAll(stderr)
		text, _ := io.ReadAll(stderr)
		p.stderr <- text
	}()
	return p, nil
}

// Wait closes the child's input, and returns how it ended and what it wrote to standard error.
func (p *Process) Wait() (ended *os.ProcessState, stderr string) {
	closeAll(p.In)
	defer closeAll(p.Out)
	ended, _ = p.process.Wait() // only the reply tells whether it succeeded
	return ended, string(<-p.stderr)
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}
