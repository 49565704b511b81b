package ddl

import (
	"slices"

	"github.com/weirdb/weir/server/auth"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/procedure"
)

func (c *command) createProcedure(s *ast.CreateProcedure) error {
	schema, err := c.creationSchema(s.Name)
	if err != nil {
		return err
	}
	made := &catalog.Procedure{Schema: schema.ID, Name: s.Name.Name, Owner: c.session.User}
	switch old := c.catalog.ProcedureNamed(schema.ID, s.Name.Name); {
	case old == nil:
		made.ID = c.newID()
	case !s.OrReplace:
		return sql.Errorf(sql.DuplicateFunction, `procedure "%s" already exists`, old.Name)
	default:
		if err := c.requireOwner(old.Owner, ast.ProcedureObject, old.Name); err != nil {
			return err
		}
		made.ID, made.Owner, made.Grants = old.ID, old.Owner, old.Grants
	}
	for _, step := range s.Body {
		source, err := c.bindStep(step.Statement)
		if err != nil {
			failure := *sql.AsError(err)
			failure.Position = step.Origin(failure.Position)
			return &failure
		}
		made.Body = append(made.Body, source)
	}
	if err := c.checkPartitions(made, s.Partitions); err != nil {
		return err
	}
	c.put(made)
	if len(s.Allowed) == 0 {
		return nil
	}
	return c.grant(&ast.Grant{Kind: ast.ProcedureObject, Objects: []ast.Name{{Schema: schema.Name, Name: made.Name}}, Grantees: s.Allowed})
}

// bindStep returns the stored form of a statement that the user could run now.
func (c *command) bindStep(statement ast.Statement) (*catalog.Source, error) {
	r, err := c.record(nil)
	if err != nil {
		return nil, err
	}
	r.Authorize = auth.Checker(c.catalog, c.session.User)
	_, err = plan.Build(statement, &r.Context)
	return r.source(statement.SQL()), err
}

// checkPartitions makes sure that a procedure's partitioning names what exists.
// There is one partition, so every call finds its rows and nothing is stored.
func (c *command) checkPartitions(p *catalog.Procedure, partitions []ast.ProcedurePartition) error {
	params, err := procedure.Params(p, c.catalog, &c.session.Env.Format)
	if err != nil {
		return err
	}
	if len(params) > sql.MaxParameters {
		return sql.Errorf(sql.TooManyArguments, "a procedure can have %d parameters at most", sql.MaxParameters)
	}
	for _, partition := range partitions {
		switch found, err := c.find(partition.Relation); {
		case err != nil:
			return err.At(partition.Relation.Position())
		case found.relation.ColumnNamed(partition.Column.Name) < 0:
			return noSuchColumn(found.relation, partition.Column.Name).At(partition.Column.Position())
		case partition.Parameter >= len(params):
			return sql.Errorf(sql.UndefinedParameter, `procedure "%s" has no parameter %d to partition on`, p.Name, partition.Parameter).
				WithHint("PARAMETER counts from 0.").At(partition.Position())
		}
	}
	return nil
}

func (c *command) alterProcedure(s *ast.AlterProcedure) error {
	found, err := c.findProcedure(s.Name)
	if err == nil {
		err = c.requireOwner(found.Owner, ast.ProcedureObject, found.Name)
	}
	if err != nil {
		return err
	}
	return c.checkPartitions(found, s.Partitions)
}

func (c *command) findProcedure(name ast.Name) (*catalog.Procedure, *sql.Error) {
	if err := c.scope().Denied(name.Schema); err != nil {
		return nil, err
	}
	if found := c.scope().FindProcedure(name.Schema, name.Name); found != nil {
		return found, nil
	}
	return nil, sql.Errorf(sql.UndefinedFunction, "procedure %s does not exist", name)
}

// routineToDrop is findToDrop for a procedure, and for a task or a function, of which there are none.
func (c *command) routineToDrop(kind ast.ObjectKind, name ast.Name) (object, *sql.Error) {
	if kind != ast.ProcedureObject {
		return object{}, sql.Errorf(sql.UndefinedFunction, "%s %s does not exist", noun(kind), name)
	}
	found, err := c.findProcedure(name)
	if err != nil {
		return object{}, err
	}
	if !c.catalog.Owns(c.session.User, c.catalog.Schema(found.Schema).Owner) {
		err = c.requireOwner(found.Owner, kind, found.Name)
	}
	return object{kind: procedureObject, id: found.ID}, err
}

func (graph dependencies) addProcedures(c *catalog.Catalog) {
	for p := range c.Procedures() {
		self := object{kind: procedureObject, id: p.ID}
		graph.add(dependent{self, false}, object{kind: schemaObject, id: p.Schema})
		for _, statement := range p.Body {
			graph.addSource(self, statement)
		}
	}
}

func (c *command) describeProcedure(p *catalog.Procedure) string {
	name := parser.QuoteIdent(p.Name)
	if c.scope().FindProcedure("", p.Name) != p {
		name = parser.QuoteIdent(c.catalog.Schema(p.Schema).Name) + "." + name
	}
	return "procedure " + name
}

// checkProcedures refuses a command that has changed a relation so that a procedure can no longer run.
func (c *command) checkProcedures(before *catalog.Catalog) error {
	changed := func(binding catalog.Binding) bool {
		return before.Relation(binding.Relation) != c.catalog.Relation(binding.Relation)
	}
	for p := range c.catalog.Procedures() {
		if !slices.ContainsFunc(p.Body, func(statement *catalog.Source) bool { return slices.ContainsFunc(statement.Bindings, changed) }) {
			continue
		}
		if _, err := procedure.Params(p, c.catalog, &c.session.Env.Format); err != nil {
			return sql.Errorf(sql.DependentObjectsStillExist, "%s would break %s", c.tag, c.describeProcedure(p)).
				WithDetail("It would fail with: %s.", err).WithHint("Drop the procedure first, and create it again afterwards.")
		}
	}
	return nil
}

func (g *granting) onProcedure(name ast.Name) (err error) {
	found, missing := g.findProcedure(name)
	if missing != nil {
		return missing
	}
	changed := *found
	changed.Grants, err = g.apply(found.ACL())
	g.put(&changed)
	return err
}
