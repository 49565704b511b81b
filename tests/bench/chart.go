package main

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// A bar is a case's ratio divided by its goal.
type bar struct {
	name   string
	share  float64
	missed bool
}

// worstGoal returns the bar of the goal that a case is least ahead of, if it has any.
func worstGoal(name string, rows []result) (worst bar, found bool) {
	worst = bar{name: name, share: math.Inf(1)}
	for _, row := range rows {
		if row.goal == "" {
			continue
		}
		// The goal of a bound is no number, and its ratio is already a share.
		ratio, goal := 0.0, 1.0
		_, _ = fmt.Sscanf(row.ratio, "%g×", &ratio)
		_, _ = fmt.Sscanf(row.goal, "%g×", &goal)
		worst.share, found = min(worst.share, ratio/goal), true
		worst.missed = worst.missed || strings.HasSuffix(row.goal, missedMark)
	}
	return worst, found
}

// chart draws the bars as SVG, the worst first, on a logarithmic scale from half of the goal to four times it.
func chart(bars []bar) string {
	const columns, columnWidth, rowHeight, top, nameWidth, doubling = 3, 290, 14, 34, 125, 40
	slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Compare(a.share, b.share) })
	rows := (len(bars) + columns - 1) / columns
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="11">
<rect width="100%%" height="100%%" fill="white"/>
<text x="10" y="19" font-size="13">Each case's ratio divided by its goal. A bar to the left of the line is a miss.</text>
`, columns*columnWidth, top+rows*rowHeight+10)
	for i, b := range bars {
		left, y := i/rows*columnWidth+nameWidth, top+i%rows*rowHeight
		axis := left + 5 + doubling
		length := int(doubling * math.Log2(min(max(b.share, 0.5), 4)))
		color := map[bool]string{false: "#2b7bba", true: "#d1495b"}[b.missed]
		fmt.Fprintf(&svg, `<text x="%d" y="%d" text-anchor="end">%s</text>`, left, y+10, html.EscapeString(b.name))
		fmt.Fprintf(&svg, `<path d="M%d %dh%d" stroke="%s" stroke-width="10"/><path d="M%[1]d %[5]dv%d" stroke="#444"/>`, axis, y+6, length, color, y, rowHeight)
		fmt.Fprintf(&svg, "<text x=\"%d\" y=\"%d\" fill=\"%s\">%.2f</text>\n", axis+max(length, 0)+4, y+10, color, b.share)
	}
	return svg.String() + "</svg>\n"
}
