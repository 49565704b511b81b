// Package rawjson finds the parts of a JSON text without building a tree. Both
// json and jsonb values are held as valid text, so it checks nothing, and a part
// of either is again a value of the same type.
package rawjson
