package settings

import "fmt"

// Fingerprint is the same for two states under which a query gives the same rows, whatever settings it or a policy reads.
func (v *Values) Fingerprint() string { return fmt.Sprintf("%v %q %q", v.Identity, v.shown, v.custom) }
