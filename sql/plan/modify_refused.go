package plan

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

func (b *binder) bindInsert(*ast.Insert, *scope) (*query, error) {
	return nil, sql.Unsupported("INSERT")
}
func (b *binder) bindUpdate(*ast.Update, *scope) (*query, error) {
	return nil, sql.Unsupported("UPDATE")
}
func (b *binder) bindDelete(*ast.Delete, *scope) (*query, error) {
	return nil, sql.Unsupported("DELETE")
}
