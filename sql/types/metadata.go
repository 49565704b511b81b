package types

// A description is what pg_type says about a kind.
type description struct {
	internal string // pg_type.typname
	name     string // as format_type prints it
	oid      uint32
	arrayOID uint32 // 0 if the kind has no arrays
	size     int16
	category byte
}

var descriptions = [...]description{
	Unknown:      {"unknown", "unknown", 705, 0, -2, 'X'},
	Bool:         {"bool", "boolean", 16, 1000, 1, 'B'},
	Int2:         {"int2", "smallint", 21, 1005, 2, 'N'},
	Int4:         {"int4", "integer", 23, 1007, 4, 'N'},
	Int8:         {"int8", "bigint", 20, 1016, 8, 'N'},
	Float4:       {"float4", "real", 700, 1021, 4, 'N'},
	Float8:       {"float8", "double precision", 701, 1022, 8, 'N'},
	Numeric:      {"numeric", "numeric", 1700, 1231, -1, 'N'},
	Text:         {"text", "text", 25, 1009, -1, 'S'},
	Varchar:      {"varchar", "character varying", 1043, 1015, -1, 'S'},
	Char:         {"bpchar", "character", 1042, 1014, -1, 'S'},
	Bytea:        {"bytea", "bytea", 17, 1001, -1, 'U'},
	UUID:         {"uuid", "uuid", 2950, 2951, 16, 'U'},
	JSON:         {"json", "json", 114, 199, -1, 'U'},
	JSONB:        {"jsonb", "jsonb", 3802, 3807, -1, 'U'},
	Date:         {"date", "date", 1082, 1182, 4, 'D'},
	Time:         {"time", "time without time zone", 1083, 1183, 8, 'D'},
	Timestamp:    {"timestamp", "timestamp without time zone", 1114, 1115, 8, 'D'},
	Timestamptz:  {"timestamptz", "timestamp with time zone", 1184, 1185, 8, 'D'},
	Interval:     {"interval", "interval", 1186, 1187, 16, 'T'},
	Record:       {"record", "record", 2249, 2287, -1, 'P'},
	Void:         {"void", "void", 2278, 0, 4, 'P'},
	OID:          {"oid", "oid", 26, 1028, 4, 'N'},
	Name:         {"name", "name", 19, 1003, 64, 'S'},
	InternalChar: {"char", `"char"`, 18, 1002, 1, 'Z'},
	RegClass:     {"regclass", "regclass", 2205, 2210, 4, 'N'},
	RegType:      {"regtype", "regtype", 2206, 2211, 4, 'N'},
	RegProc:      {"regproc", "regproc", 24, 1008, 4, 'N'},
	RegNamespace: {"regnamespace", "regnamespace", 4089, 4090, 4, 'N'},
	RegRole:      {"regrole", "regrole", 4096, 4097, 4, 'N'},
	XID:          {"xid", "xid", 28, 1011, 4, 'U'},
	Int2Vector:   {"int2vector", "int2vector", 22, 1006, -1, 'A'},
	OIDVector:    {"oidvector", "oidvector", 30, 1013, -1, 'A'},
	NodeTree:     {"pg_node_tree", "pg_node_tree", 194, 0, -1, 'Z'},
	ACLItem:      {"aclitem", "aclitem", 1033, 1034, 16, 'U'},
}

var byOID, byName = indexTypes()

func indexTypes() (map[uint32]Type, map[string]Type) {
	oids, names := map[uint32]Type{}, map[string]Type{}
	for _, t := range All() {
		oids[t.OID()], names[t.InternalName()] = t, t
	}
	return oids, names
}

// All returns every type, each scalar followed by its array type if it has one.
func All() []Type {
	var all []Type
	for k := range Kind(len(descriptions)) {
		all = append(all, k.Type())
		if k.HasArrays() {
			all = append(all, k.ArrayType())
		}
	}
	return all
}

// HasArrays reports whether there is an array type of this kind.
func (k Kind) HasArrays() bool { return descriptions[k].arrayOID != 0 }

// String returns the SQL name of the kind.
func (k Kind) String() string { return descriptions[k].name }

// OID returns the number that PostgreSQL gives the type.
func (t Type) OID() uint32 {
	if t.Array {
		return descriptions[t.Kind].arrayOID
	}
	return descriptions[t.Kind].oid
}

// FromOID returns the type with the given number.
func FromOID(oid uint32) (Type, bool) {
	t, ok := byOID[oid]
	return t, ok
}

// InternalName returns the name in pg_type, such as int4 or _int4.
func (t Type) InternalName() string {
	if t.Array {
		return "_" + descriptions[t.Kind].internal
	}
	return descriptions[t.Kind].internal
}

// Size returns pg_type.typlen: the width in bytes, or a negative number if it varies.
func (t Type) Size() int16 {
	if t.Array {
		return -1
	}
	return descriptions[t.Kind].size
}

// Category returns pg_type.typcategory, such as 'N' for numbers.
func (t Type) Category() byte {
	if t.Array && t.Kind != Record {
		return 'A'
	}
	return descriptions[t.Kind].category
}

// IsList reports whether t's values are packed arrays: it is an array,
// int2vector or oidvector.
func (t Type) IsList() bool { return t.Array || t.Kind == Int2Vector || t.Kind == OIDVector }

// Element returns the type of the elements of a list, with its modifier.
func (t Type) Element() Type {
	switch {
	case t.Is(Int2Vector):
		return Int2.Type()
	case t.Is(OIDVector):
		return OID.Type()
	default:
		return Type{Kind: t.Kind, Mod: t.Mod}
	}
}

// String returns the name as format_type prints it, modifier included.
func (t Type) String() string {
	switch {
	case t.Array:
		return t.Element().String() + "[]"
	case t.Mod == 0:
		return t.Kind.String()
	default:
		return t.modifiedName()
	}
}
