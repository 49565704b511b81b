package pgcatalog

import (
	"strings"

	"github.com/weirdb/weir/sql/catalog"
)

// AlertsView is the ID of weir_alerts, which needs State.Raised.
const AlertsView catalog.ID = 15010

// A RaisedRow is a row of an alert.
type RaisedRow struct {
	Alert *catalog.Relation
	At    int64
	JSON  string
}

func init() {
	define(AlertsView, "weir_alerts", `schema:name name:name at:timestamptz payload:json`, func(s *State, emit func(row)) {
		for _, raised := range s.Raised {
			emit(row{"schema": s.schemaName(raised.Alert), "name": raised.Alert.Name, "at": raised.At, "payload": raised.JSON})
		}
	})
}

// streamKind says where a stream's rows come from.
func streamKind(stream *catalog.Relation) string {
	switch derivation := stream.Derivation; {
	case derivation == nil:
		return "plain"
	case derivation.Alert:
		return "alert"
	case derivation.Follows != 0:
		return "changes"
	case derivation.Window != nil:
		return "window"
	}
	return "derived"
}

// derivationText returns what follows AS in the definition of a derived stream.
func (s *State) derivationText(stream *catalog.Relation) string {
	if source := s.Catalog.Relation(stream.Derivation.Follows); source != nil && !stream.IsAlert() {
		return "CHANGES OF " + s.shortName(source, source.Name)
	}
	text := s.queryText(stream.Query)
	if window := stream.Derivation.Window; window != nil {
		text += " WINDOW"
		for _, clause := range [][2]string{{"OPEN", window.Open}, {"EMIT", window.Emit}, {"CLOSE", window.Close}} {
			if clause[1] != "" {
				text += " " + clause[0] + " WHEN " + clause[1]
			}
		}
	}
	return text
}

// sourceNames lists what a view or a derived stream reads.
func (s *State) sourceNames(relation *catalog.Relation) string {
	var names []string
	for _, source := range s.Catalog.Sources(relation) {
		names = append(names, source.Name)
	}
	return strings.Join(names, ", ")
}
