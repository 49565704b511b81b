package views

import (
	"fmt"
	"slices"
)

const maxViews = 14

func (r *run) newName(prefix string) string {
	r.names++
	return fmt.Sprint(prefix, r.names)
}

func (r *run) createView() {
	if len(r.views) >= maxViews {
		r.dropView()
		return
	}
	all := slices.Concat(r.sources, those(each(r.views, view.relation), func(r relation) bool { return len(r.columns) > 0 }))
	// The newest view is a likely source, which makes deep chains.
	v := r.view(r.newName("v"), pick(r.dice, append(all, all[0], all[1], all[len(all)-1], all[len(all)-1])...), all)
	if fine := those(r.views, view.canRollUp); len(fine) > 0 && r.oneIn(6) {
		v = r.rollUp(v.name, pick(r.dice, fine...))
	}
	judged := fmt.Sprintf("CREATE VIEW %s AS %s", v.name, v.judgedQuery())
	if len(v.input.streams) > 0 {
		judged = fmt.Sprintf("CREATE TABLE %s_rows AS %s; %s", v.name, v.arrivals(), judged)
	}
	r.do(fmt.Sprintf("CREATE MATERIALIZED VIEW %s AS %s", v.name, v.query()), judged, "")
	r.views = append(slices.Clip(r.views), v)
}

func (r *run) isUnread(v view) bool {
	return !slices.ContainsFunc(r.views, func(other view) bool { return slices.Contains(other.input.reads, v.name) })
}

func (r *run) dropView() {
	if unread := those(r.views, r.isUnread); len(unread) > 0 {
		name := pick(r.dice, unread...).name
		r.both("DROP MATERIALIZED VIEW %s", name)
		r.views = those(r.views, func(v view) bool { return v.name != name })
	}
}

// replaceView adds an aggregate. In a view on a stream it sees only later rows.
func (r *run) replaceView() {
	candidates := those(r.views, func(v view) bool { return v.grouped && len(v.input.columns) > 0 })
	if len(candidates) == 0 {
		return
	}
	v, since := pick(r.dice, candidates...), "true"
	if len(v.input.streams) > 0 {
		last, err := r.send(r.judge, "SELECT nextval('arrivals')", "")
		if err != nil {
			r.fail("judge: %v", err)
		}
		since = fmt.Sprintf("arrival > %s", last.Rows[0][0])
	}
	v.outputs = append(slices.Clip(v.outputs), r.aggregate(v.input, since))
	r.do(fmt.Sprintf("CREATE OR REPLACE MATERIALIZED VIEW %s AS %s", v.name, v.query()), fmt.Sprintf("CREATE OR REPLACE VIEW %s AS %s", v.name, v.judgedQuery()), "")
	r.views = slices.Clone(r.views)
	r.views[slices.IndexFunc(r.views, func(old view) bool { return old.name == v.name })] = v
}

// editView resets groups of a stream view. The judge forgets their rows.
func (r *run) editView() {
	candidates := those(r.views, func(v view) bool { return len(v.input.streams) > 0 && v.having == "" })
	if len(candidates) == 0 {
		return
	}
	v := pick(r.dice, candidates...)
	forget := "DELETE FROM " + v.name + "_rows"
	if v.keys == 0 || r.oneIn(5) {
		r.do(pick(r.dice, "TRUNCATE ", "DELETE FROM ")+v.name, forget, "")
		return
	}
	key := r.IntN(v.keys)
	test := pick(r.dice, " = ", " = ", " > ", " IS DISTINCT FROM ") + r.literal(v.outputs[key].kind)
	r.do(fmt.Sprintf("DELETE FROM %s WHERE c%d%s", v.name, key, test), forget+" WHERE "+flatten(v.outputs[key].judged)+test, "")
}

// alterSource changes how rows are stored or found, but not what any view reads.
func (r *run) alterSource() {
	source, name := pick(r.dice, r.sources...), r.newName("x")
	switch {
	case len(r.undos) > 0 && r.oneIn(3):
		undo := pick(r.dice, r.undos...)
		r.both("%s", undo)
		r.undos = those(r.undos, func(other string) bool { return other != undo })
	case len(r.views) > 0 && r.oneIn(2):
		r.indexView(name)
	case source.isStream || r.oneIn(2):
		r.both("ALTER %s ADD COLUMN %s %s", source.object(), name, pick(r.dice, "int", "text DEFAULT 'new'", "float8 DEFAULT random()"))
		r.undos = append(slices.Clip(r.undos), fmt.Sprintf("ALTER %s DROP COLUMN %s", source.object(), name))
	default:
		r.both("CREATE INDEX %s ON %s (%s)", name, source.name, pick(r.dice, "i", "j", "k", "n", "i, j"))
		r.undos = append(slices.Clip(r.undos), "DROP INDEX "+name)
	}
}

// indexView gives a view an index, which reads of it may then use.
func (r *run) indexView(name string) {
	v := pick(r.dice, r.views...)
	if c := r.IntN(len(v.outputs)); v.outputs[c].kind != opaque && (c < v.keys || v.outputs[c].combines) {
		r.do(fmt.Sprintf("CREATE INDEX %s ON %s (c%d)", name, v.name, c), "SELECT", "")
	}
}
