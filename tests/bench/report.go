package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

// report prints a line for each side: the median figure, its range, the peaks, and how weir compares.
func report(out io.Writer, b benchmark, samples [][]sample) {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	defer table.Flush()
	ours, _, _ := summarize(samples[0])
	for i, s := range b.sides {
		summary, low, high := summarize(samples[i])
		verdicts := b.bounds(ours)
		if i > 0 {
			verdicts = b.comparison(ours, summary, s.goal)
		}
		fmt.Fprintf(table, "  %s\t%s %s\t(%s to %s)\t%s\t%s\n",
			s.label(), short(summary.figure), b.unit, short(low), short(high), peaks(summary), verdicts)
	}
}

// summarize returns the median figure with the highest peaks, and the range of the figures.
func summarize(samples []sample) (summary sample, low, high float64) {
	var figures []float64
	for _, s := range samples {
		figures = append(figures, s.figure)
		summary.memory, summary.disk = max(summary.memory, s.memory), max(summary.disk, s.disk)
	}
	slices.Sort(figures)
	n := len(figures)
	summary.figure = (figures[(n-1)/2] + figures[n/2]) / 2
	return summary, figures[0], figures[n-1]
}

func (b benchmark) comparison(ours, theirs sample, goal float64) string {
	ratio := ours.figure / theirs.figure
	if b.unit == seconds {
		ratio = 1 / ratio
	}
	text := fmt.Sprintf("weir is %.2f× this", ratio)
	if goal > 0 {
		text += fmt.Sprintf("; goal %g× %s", goal, verdict(ratio >= goal))
	}
	return text
}

func (b benchmark) bounds(ours sample) string {
	var texts []string
	bound := func(name string, value, limit float64) {
		if limit > 0 {
			texts = append(texts, fmt.Sprintf("goal under %s %s", name, verdict(value > 0 && value < limit)))
		}
	}
	bound(fmt.Sprintf("%g %s", b.under.figure, b.unit), ours.figure, b.under.figure)
	bound(mebibytes(b.under.memory)+" memory", float64(ours.memory), float64(b.under.memory))
	bound(mebibytes(b.under.disk)+" disk", float64(ours.disk), float64(b.under.disk))
	return strings.Join(texts, "; ")
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}

func peaks(s sample) string {
	var texts []string
	if s.memory > 0 {
		texts = append(texts, mebibytes(s.memory)+" memory")
	}
	if s.disk > 0 {
		texts = append(texts, mebibytes(s.disk)+" disk")
	}
	return strings.Join(texts, ", ")
}

func mebibytes(n int64) string {
	if n < 10<<20 {
		return fmt.Sprintf("%.1f MiB", float64(n)/(1<<20))
	}
	return fmt.Sprintf("%d MiB", n>>20)
}

// short prints a number with three digits, such as 15.2M.
func short(x float64) string {
	switch {
	case x >= 999.5e3:
		return fmt.Sprintf("%.3gM", x/1e6)
	case x >= 999.5:
		return fmt.Sprintf("%.3gk", x/1e3)
	}
	return fmt.Sprintf("%.3g", x)
}
