package deploy

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// Describe returns a line for each thing that the file sets. It shows no secret, and so no URL.
func (d *Deployment) Describe() []string {
	var lines []string
	add := func(set bool, name, value string) {
		if set {
			lines = append(lines, name+": "+value)
		}
	}
	add(d.Listen != "", "listen", d.Listen)
	add(d.HTTP != "", "http", d.HTTP)
	add(d.Data != "", "data", d.Data)
	add(d.Memory != 0, "memory", humanize.IBytes(uint64(d.Memory)))
	add(d.TLS != nil, "tls", "on")
	add(len(d.ConsoleHosts) > 0, "console hosts", strings.Join(d.ConsoleHosts, ", "))
	if c := d.Cluster; c != nil {
		add(true, "cluster", fmt.Sprintf("topics %s and %s at %s", c.Topic, c.SnapshotTopic(), strings.Join(c.Brokers, ", ")))
	}
	for _, name := range slices.Sorted(maps.Keys(d.Export)) {
		add(true, fmt.Sprintf("target %q", name), d.Export[name].describe())
	}
	for _, name := range slices.Sorted(maps.Keys(d.Import)) {
		add(true, fmt.Sprintf("importer %q", name), d.Import[name].describe())
	}
	add(len(d.Unused) > 0, "does not apply", strings.Join(d.Unused, ", "))
	add(len(lines) == 0, "nothing is set", "the defaults apply, and there is no target")
	return lines
}

func (t Target) describe() string {
	text := t.Type
	switch {
	case t.HTTP != nil:
		text += fmt.Sprintf(", %s of %s", strings.ToUpper(t.HTTP.Method), t.HTTP.Format)
	case t.Postgres != nil:
		text += fmt.Sprintf(", table %s in %s", t.Postgres.Table, cmp.Or(t.Postgres.Schema, "the current schema"))
	case t.Kafka != nil:
		text += fmt.Sprintf(", %s to the topic %s", t.Kafka.Format, t.Kafka.Topic)
	case t.Dir != "":
		text += " files in " + t.Dir
	}
	if t.Compress != "" && t.Compress != "none" {
		text += ", " + t.Compress
	}
	if t.Volt != nil {
		text += ", in Volt's format"
	}
	return text
}

// FixedChanges returns the keys that differ in a later file, of those that a reload does not take over.
func (d *Deployment) FixedChanges(later *Deployment) (keys []string) {
	for key, same := range map[string]bool{
		"listen": d.Listen == later.Listen, "http": d.HTTP == later.HTTP, "data": d.Data == later.Data,
		"memory": d.Memory == later.Memory, "tls": reflect.DeepEqual(chainOf(d.TLS), chainOf(later.TLS)),
		"console": slices.Equal(d.ConsoleHosts, later.ConsoleHosts),
		"cluster": reflect.DeepEqual(d.Cluster, later.Cluster),
	} {
		if !same {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func chainOf(certificate *tls.Certificate) [][]byte {
	return cmp.Or(certificate, &tls.Certificate{}).Certificate
}
