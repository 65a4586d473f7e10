package audit

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
)

// packings has the first bytes of the other forms in which logs are kept. Read as text,
// such a file would be only lines of some other program, and its calls would go unchecked.
var packings = map[string]string{
	"\x28\xb5\x2f\xfd": "zstd",
	"\xfd7zXZ\x00":     "xz",
	"BZh":              "bzip2",
	"\x04\x22\x4d\x18": "lz4",
	"PK\x03\x04":       "zip",
	"LPKSHHRH":         "systemd journal",
}

// plainText returns a log as UTF-8. Rotated logs are often gzipped, and PowerShell writes UTF-16.
func plainText(log io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(log)
	head, err := buffered.Peek(8)
	if err != nil && err != io.EOF {
		return nil, err
	}
	startsWith := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case startsWith("\x1f\x8b"):
		unpacked, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		return plainText(unpacked)
	case startsWith("\xff\xfe"), startsWith("\xfe\xff"):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Reader(buffered), nil
	}
	for magic, name := range packings {
		if startsWith(magic) {
			return nil, fmt.Errorf("this file is in the %s format; give its text, in a file or on standard input", name)
		}
	}
	return buffered, nil
}
