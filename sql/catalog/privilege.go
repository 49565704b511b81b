package catalog

// A Grant is what one role has given another on an object. An object whose
// grants are nil has the default ones: everything for its owner.
type Grant struct {
	// Grantee is 0 for PUBLIC.
	Grantee ID `json:"grantee"`
	Grantor ID `json:"grantor"`
	// Privileges holds the letters that PostgreSQL prints in an aclitem.
	Privileges string `json:"privileges"`
}
