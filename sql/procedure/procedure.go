package procedure

import (
	"cmp"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// Find returns the procedure that a name of one to three parts means. A default
// procedure has no ID and no owner: it runs with the privileges of its caller.
func Find(scope *catalog.Scope, name []string) (*catalog.Procedure, error) {
	padded := append(make([]string, 3-len(name), 3), name...)
	schema, qualifier, last := padded[0], padded[1], padded[2]
	if found := scope.FindProcedure(qualifier, last); found != nil && (schema == "" || schema == catalog.DatabaseName) {
		if err := scope.Denied(qualifier); err != nil {
			return nil, err
		}
		return found, nil
	}
	if err := scope.Denied(schema); err != nil {
		return nil, err
	}
	missing := sql.Errorf(sql.UndefinedFunction, "procedure %s does not exist", strings.Join(name, "."))
	relation, index := scope.Find(schema, qualifier)
	write := defaults[last]
	switch {
	case relation == nil || index != nil || write == nil:
		return nil, missing
	case relation.Kind != catalog.Table && relation.Kind != catalog.Stream:
		return nil, missing.WithHint("Only tables and streams have default procedures.")
	case last != "insert" && relation.PrimaryKey() == nil:
		return nil, missing.WithHint(`The %s "%s" has no primary key, so its only default procedure is insert.`, relation.Kind, relation.Name)
	}
	body := &catalog.Source{SQL: write(relation), Bindings: []catalog.Binding{{Name: relation.Name, Relation: relation.ID}}}
	return &catalog.Procedure{Schema: relation.Schema, Name: relation.Name + "." + last, Body: []*catalog.Source{body}}, nil
}

// Admit fails unless a role may call a stored procedure.
//
// The caller's policies say which rows the statements see. So the owner must see
// every row, or its statements could keep for it what only the caller may read.
func Admit(procedure *catalog.Procedure, rights *catalog.Catalog, caller catalog.ID) error {
	acl := cmp.Or(rights.Procedure(procedure.ID), procedure).ACL()
	if err := rights.Require(caller, acl, catalog.Execute); err != nil || caller == procedure.Owner {
		return err
	}
	for _, statement := range procedure.Body {
		for _, binding := range statement.Bindings {
			if relation := rights.Relation(binding.Relation); relation != nil && rights.Sight(procedure.Owner, relation) != catalog.SeesAll {
				return acl.Denied().WithDetail(`Policies hide rows of "%s" from its owner, so only the owner may call it.`, relation.Name)
			}
		}
	}
	return nil
}

// Parse returns the tree of one of a procedure's statements.
func Parse(statement *catalog.Source) (ast.Statement, error) {
	trees, err := parser.Parse(statement.SQL)
	if err == nil && len(trees) != 1 {
		err = sql.Errorf(sql.DataCorrupted, "a stored statement of a procedure holds %d statements", len(trees))
	}
	if err != nil {
		return nil, err
	}
	return trees[0], nil
}

// Params returns the types of a procedure's parameters, or why it cannot run in a catalog.
func Params(procedure *catalog.Procedure, in *catalog.Catalog, format *types.Format) (params []types.Type, err error) {
	for _, statement := range procedure.Body {
		tree, err := Parse(statement)
		if err != nil {
			return nil, err
		}
		bound, err := plan.Build(tree, &plan.Context{Scope: in.ProcedureScope(statement), Format: format})
		if err != nil {
			return nil, err
		}
		params = append(params, bound.Params...)
	}
	return params, nil
}
