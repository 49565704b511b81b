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
		verdicts := describe(b.bounds(ours))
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

// ratio is how many times as fast as the other side weir is.
func (b benchmark) ratio(ours, theirs sample) float64 {
	if b.unit == seconds {
		return theirs.figure / ours.figure
	}
	return ours.figure / theirs.figure
}

func (b benchmark) comparison(ours, theirs sample, goal float64) string {
	ratio := b.ratio(ours, theirs)
	text := fmt.Sprintf("weir is %.2f× this", ratio)
	if goal > 0 {
		text += fmt.Sprintf("; goal %s %s", times(goal), verdict(ratio >= goal))
	}
	return text
}

func times(ratio float64) string { return short(ratio) + "×" }

// A bound is a goal that needs no peer. Its room is the limit divided by the value, or 0 if that is unknown.
type bound struct {
	value, limit string
	room         float64
}

func (b bound) met() bool { return b.room > 1 }

func (b benchmark) bounds(ours sample) (all []bound) {
	add := func(value, limit float64, format func(float64) string) {
		if limit == 0 {
			return
		}
		next := bound{value: format(value), limit: format(limit)}
		if value > 0 {
			next.room = limit / value
		}
		all = append(all, next)
	}
	add(ours.figure, b.under.figure, func(x float64) string { return short(x) + " " + string(b.unit) })
	add(float64(ours.memory), float64(b.under.memory), func(x float64) string { return mebibytes(int64(x)) + " memory" })
	add(float64(ours.disk), float64(b.under.disk), func(x float64) string { return mebibytes(int64(x)) + " disk" })
	return all
}

func describe(bounds []bound) string {
	var texts []string
	for _, b := range bounds {
		texts = append(texts, fmt.Sprintf("goal under %s %s", b.limit, verdict(b.met())))
	}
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
