package deploy

// A Secret is a value that may hold a password or a token. However it is
// printed or logged, it shows as [hidden]; a conversion to string reveals it.
type Secret string

// Hidden stands in the place of a secret.
const Hidden = "[hidden]"

func (Secret) String() string { return Hidden }

// GoString implements fmt.GoStringer.
func (Secret) GoString() string { return Hidden }

// MarshalText implements encoding.TextMarshaler.
func (Secret) MarshalText() ([]byte, error) { return []byte(Hidden), nil }

func parseSecret(text string) (Secret, error) { return Secret(text), nil }
