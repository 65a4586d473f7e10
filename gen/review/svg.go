package review

import (
	"fmt"
	"html"
	"strings"
)

// The drawing's measures. It is narrow enough to read on a phone.
const (
	drawingWidth = 420
	singleWidth  = 260
	pairWidth    = 180
	framePadding = 14
	boxPadding   = 8
	lineHeight   = 17
	rowGap       = 28
)

// shape is a box with its place on the drawing and its words in lines.
type shape struct {
	row, x, y, width, height int
	title, detail            []string
}

func (s *shape) centre() int { return s.x + s.width/2 }
func (s *shape) middle() int { return s.y + s.height/2 }
func (s *shape) right() int  { return s.x + s.width }
func (s *shape) bottom() int { return s.y + s.height }

// layOut places a row of boxes, and returns where it ends.
func layOut(shapes map[*box]*shape, boxes []*box, row, y int) int {
	width, x := singleWidth, (drawingWidth-singleWidth)/2
	if len(boxes) > 1 {
		width, x = pairWidth, framePadding
	}
	height := 0
	for _, b := range boxes {
		room := width - boxPadding
		s := &shape{row: row, x: x, y: y, width: width, title: inLines(b.title, room)}
		for _, detail := range b.details {
			s.detail = append(s.detail, inLines(detail, room)...)
		}
		height = max(height, 2*boxPadding+lineHeight*(len(s.title)+len(s.detail)))
		shapes[b], x = s, drawingWidth-framePadding-width
	}
	for _, b := range boxes {
		shapes[b].height = height
	}
	return y + height
}

func (d *diagram) html(w *htmlWriter) {
	shapes := map[*box]*shape{}
	y := framePadding - rowGap
	for i, row := range d.rows {
		y = layOut(shapes, row, i, y+rowGap)
	}
	frame := &shape{row: -1, x: 1, y: 1, width: drawingWidth - 2, height: y + framePadding}
	height := layOut(shapes, []*box{d.closed}, 0, frame.bottom()+rowGap) + 1

	fmt.Fprintf(w, `<svg viewBox="0 0 %d %d" role="img" aria-label="The ways through a call. The tables below say the same.">
<marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>
<rect class="frame" x="%d" y="%d" width="%d" height="%d" rx="8"/>
`, drawingWidth, height, frame.x, frame.y, frame.width, frame.height)
	for _, row := range d.rows {
		for _, b := range row {
			w.shape(shapes[b])
		}
	}
	w.shape(shapes[d.closed])
	for _, a := range d.arrows {
		w.arrow(shapes[a.from], shapes[a.to])
	}
	w.arrow(frame, shapes[d.closed])
	w.WriteString("</svg>\n")
}

func (w *htmlWriter) shape(s *shape) {
	fmt.Fprintf(w, `<g><rect x="%d" y="%d" width="%d" height="%d" rx="4"/>`, s.x, s.y, s.width, s.height)
	const ascent = 13
	y := s.middle() - lineHeight*(len(s.title)+len(s.detail))/2 + ascent
	write := func(class string, lines []string) {
		for _, line := range lines {
			fmt.Fprintf(w, `<text class="%s" x="%d" y="%d">%s</text>`, class, s.centre(), y, html.EscapeString(line))
			y += lineHeight
		}
	}
	write("title", s.title)
	write("detail", s.detail)
	w.WriteString("</g>\n")
}

// arrow goes straight to a neighbour, and round the side of any rows between.
func (w *htmlWriter) arrow(from, to *shape) {
	var path string
	switch bulge := min(20+12*(to.row-from.row), 76); {
	case to.row == from.row:
		path = fmt.Sprintf("M%d %dH%d", from.right(), from.middle(), to.x)
	case to.row == from.row+1:
		x := (max(from.x, to.x) + min(from.right(), to.right())) / 2
		path = fmt.Sprintf("M%d %dV%d", x, from.bottom(), to.y)
	case from.x < to.x:
		path = fmt.Sprintf("M%d %dQ%[1]d %[3]d %[4]d %[3]d", from.x+framePadding, from.bottom(), to.middle(), to.x)
	case from.x > to.x:
		path = fmt.Sprintf("M%d %dQ%[1]d %[3]d %[4]d %[3]d", from.right()-framePadding, from.bottom(), to.middle(), to.right())
	default:
		path = fmt.Sprintf("M%d %dC%d %[2]d %[3]d %[4]d %[1]d %[4]d", from.right(), from.middle()+boxPadding, to.right()+bulge, to.middle())
	}
	w.WriteString(`<path d="` + path + `" marker-end="url(#tip)"/>` + "\n")
}

// inLines breaks words into lines that fit a width, since SVG does not.
func inLines(words string, room int) []string {
	var lines []string
	for words != "" {
		end, used := len(words), 0
		for i, r := range words {
			if used += widthOf(r); used > room {
				end = i
				if space := strings.LastIndexByte(words[:i+1], ' '); space > 0 {
					end = space
				}
				break
			}
		}
		lines, words = append(lines, words[:end]), strings.TrimLeft(words[end:], " ")
	}
	return lines
}

// widthOf is a letter's width in a wide bold font, as the reader's is not known.
func widthOf(r rune) int {
	switch r {
	case 'm', 'w':
		return 14
	case ' ', 'i', 'j', 'l', '\'', ',':
		return 5
	case 'f', 'r', 't', '_':
		return 7
	}
	return 9
}
