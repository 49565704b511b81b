package ddl

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// maxTTL keeps the arithmetic on times far from overflow.
const maxTTL = 1000 * 366 * types.MicrosPerDay

var ttlUnits = map[string]int64{"second": types.MicrosPerSecond, "minute": types.MicrosPerMinute, "hour": types.MicrosPerHour, "day": types.MicrosPerDay}

// setViewOptions applies TTL, MIGRATE and WITH. view is nil for an ordinary view, which takes none.
func (d *draft) setViewOptions(s *ast.CreateView, view *plan.View) error {
	switch {
	case s.NoData:
		return sql.Unsupported("WITH NO DATA on a materialized view").WithHint("A materialized view is always up to date.")
	case view == nil && len(s.Options) > 0:
		return sql.Unsupported(`view option "%s"`, s.Options[0].Name).At(s.Options[0].Position())
	case view == nil && (s.TTL != nil || s.MigrateTo.Name != ""):
		return sql.Errorf(sql.InvalidObjectDefinition, "only a materialized view can have a TTL or migrate its rows")
	case view == nil:
		return nil
	}
	if err := d.setTTL(s.TTL, s.MigrateTo); err != nil {
		return err
	}
	if d.TTL != nil && len(view.Streams) == 0 {
		if read := expr.ColumnsOf(view.Outputs[d.Position(d.TTL.Column)]); len(read) == 0 || slices.Max(read) >= len(view.Keys) {
			return sql.Unsupported("a TTL on an aggregate in a view that follows tables or views").At(s.TTL.Column.Position()).
				WithHint("Put the TTL on a column of GROUP BY.")
		}
	}
	options, err := d.setStep(s.Options, view)
	if err != nil {
		return err
	}
	return d.setOnExpire(options, view)
}

// setTTL gives a relation its TTL, which may be nil, and the target of its expired rows.
func (d *draft) setTTL(ttl *ast.TTL, target ast.Ident) error {
	d.TTL = nil
	if err := d.setTarget(target.Name); err != nil {
		return err
	}
	if target.Name != "" && d.ColumnNamed("weir_late") >= 0 {
		return sql.Errorf(sql.DuplicateColumn, `column "weir_late" clashes with the one that migrated rows get`).WithHint("Give it another name.")
	}
	if ttl == nil {
		if target.Name != "" && d.Kind != catalog.Table { // A table's rows can also migrate on demand.
			return sql.Errorf(sql.InvalidObjectDefinition, "MIGRATE TO TARGET needs USING TTL").At(target.Position()).
				WithHint("Rows go to the target when they expire.")
		}
		return nil
	}
	column, err := d.column(ttl.Column.Name)
	switch {
	case err != nil:
		return sql.Locate(err, ttl.Column.Position())
	case !column.Type.Is(types.Timestamptz) && !column.Type.Is(types.Timestamp) && !column.Type.Is(types.Date):
		return sql.Errorf(sql.DatatypeMismatch, `the TTL column "%s" must be a timestamp or a date, not %s`, column.Name, column.Type).At(ttl.Column.Position())
	case ttl.Amount < 0 || ttl.Amount > maxTTL/ttlUnits[ttl.Unit]:
		return sql.Errorf(sql.InvalidParameterValue, "a TTL must be between zero and 1000 years").At(ttl.Position())
	}
	d.TTL = &catalog.TTL{Column: column.ID, Micros: ttl.Amount * ttlUnits[ttl.Unit]}
	return nil
}

// setOnExpire reads what a view does when rows expire from its source, which it has to say.
func (d *draft) setOnExpire(options []ast.Option, view *plan.View) error {
	choice := ""
	for _, option := range options {
		switch {
		case option.Name != "on_expire":
			return sql.Unsupported(`view option "%s"`, option.Name).At(option.Position())
		case choice != "" || option.Value != "keep" && option.Value != "follow":
			return sql.Errorf(sql.InvalidParameterValue, "on_expire must be given once, as 'keep' or 'follow'").At(option.Position())
		}
		choice = option.Value
	}
	d.KeepsExpired = choice == "keep"
	at := slices.IndexFunc(view.Sources, func(source *catalog.Relation) bool { return source.TTL != nil && len(view.Streams) == 0 })
	switch {
	case at < 0 && choice != "":
		return sql.Errorf(sql.InvalidParameterValue, "on_expire is for a view that follows a relation with a TTL")
	case at >= 0 && choice == "" && d.PartOf == 0 && view.Sources[at].Kind == catalog.MaterializedView:
		return sql.Errorf(sql.InvalidObjectDefinition, `groups expire from "%s", so this view must say what becomes of them`, view.Sources[at].Name).
			WithHint("Write WITH (on_expire = 'keep') to go on counting them, or WITH (on_expire = 'follow') to drop them too.")
	case d.KeepsExpired && view.HasJoin():
		return sql.Unsupported("on_expire = 'keep' in a view with a join").WithHint("Keep the groups in a view with no join, and join that.")
	}
	return nil
}
