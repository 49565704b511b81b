package settings

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/weirdb/weir/sql"
)

// Values is one state of all settings. It is never changed: With makes another.
type Values struct {
	Identity
	Zone             *time.Location
	ExtraFloatDigits int
	SearchPath       []string // may hold "$user"
	SearchPathText   string
	Isolation        string
	ReadOnly         bool
	RowSecurity      bool
	StaleReads       bool

	// A timeout of zero is none.
	StatementTimeout, LockTimeout, TransactionTimeout time.Duration
	IdleInTransactionTimeout, IdleTimeout             time.Duration

	minMessages string
	shown       []string          // by index in definitions
	custom      map[string]string // the application's own, whose names have a dot
}

var byName = func() map[string]*Definition {
	index := map[string]*Definition{}
	for i, d := range definitions {
		d.index = i
		index[strings.ToLower(d.Name)] = d
	}
	return index
}()

// Definitions returns all built-in settings, in order of name.
func Definitions() []*Definition { return definitions }

// Lookup returns the built-in setting with this name in any letter case, or nil.
func Lookup(name string) *Definition { return byName[strings.ToLower(name)] }

// Defaults returns the settings that nobody has changed.
var Defaults = sync.OnceValue(func() *Values {
	v := &Values{shown: make([]string, len(definitions))}
	for _, d := range definitions {
		if err := v.set(d, d.Default); err != nil {
			panic(err)
		}
	}
	return v
})

func (v *Values) set(d *Definition, value string) (err error) {
	v.shown[d.index], err = d.parse(v, d.Name, value)
	return err
}

// Shown returns a built-in setting as SHOW prints it.
func (v *Values) Shown(d *Definition) string { return v.shown[d.index] }

// Plain returns a built-in setting as pg_settings has it, without a unit.
func (v *Values) Plain(d *Definition) string {
	shown := v.Shown(d)
	if d.Unit == "" {
		return shown
	}
	digits := strings.TrimRight(shown, "dhmins")
	n, _ := strconv.Atoi(digits) // showMilliseconds printed them.
	return strconv.Itoa(n * int(timeUnits[shown[len(digits):]]))
}

// Get returns any setting as SHOW prints it.
func (v *Values) Get(name string) (value string, found bool) {
	if d := Lookup(name); d != nil {
		return v.Shown(d), true
	}
	value, found = v.custom[strings.ToLower(name)]
	return value, found
}

// Shows reports whether the client is sent a message of this severity.
func (v *Values) Shows(severity string) bool {
	level := slices.Index(messageLevels, strings.ToLower(severity))
	return level < 0 || level >= slices.Index(messageLevels, v.minMessages)
}

// With returns the settings after a client has changed one.
func (v *Values) With(name, value string) (*Values, error) {
	d := Lookup(name)
	switch {
	case d == nil:
		return v.withCustom(strings.ToLower(name), value)
	case d.Fixed:
		return nil, sql.Errorf(sql.CantChangeRuntimeParam, "parameter %q cannot be changed", d.Name)
	default:
		return v.Force(d, value)
	}
}

// Force is With for the server, which may also change a fixed setting.
func (v *Values) Force(d *Definition, value string) (*Values, error) {
	if v.Shown(d) == value {
		return v, nil
	}
	changed := *v
	changed.shown = slices.Clone(v.shown)
	if err := changed.set(d, value); err != nil {
		return nil, err
	}
	return &changed, nil
}

var customName = regexp.MustCompile(`^[\pL_][\pL\d_$]*(\.[\pL_][\pL\d_$]*)+$`)

func (v *Values) withCustom(name, value string) (*Values, error) {
	_, known := v.custom[name]
	switch {
	case !strings.Contains(name, ".") || strings.HasPrefix(name, "weir."):
		return nil, Unrecognized(name)
	case !customName.MatchString(name):
		return nil, sql.Errorf(sql.InvalidName, "invalid configuration parameter name %q", name).
			WithDetail("Custom parameter names must be two or more simple identifiers separated by dots.")
	case !known && len(v.custom) >= sql.MaxCustomSettings:
		return nil, sql.Errorf(sql.ProgramLimitExceeded, "a session can have %d custom settings at most", sql.MaxCustomSettings)
	}
	changed := *v
	changed.custom = map[string]string{}
	maps.Copy(changed.custom, v.custom)
	// The clones let go of the query's text.
	changed.custom[strings.Clone(name)] = strings.Clone(value)
	bytes := 0
	for name, value := range changed.custom {
		bytes += len(name) + len(value)
	}
	if bytes > sql.MaxCustomSettingBytes {
		return nil, sql.Errorf(sql.ProgramLimitExceeded, "a session's custom settings can take %d bytes at most", sql.MaxCustomSettingBytes)
	}
	return &changed, nil
}

// lacking matches the settings of PostgreSQL that a session may change and weir lacks.
var lacking = regexp.MustCompile(`(?i)^(enable_|jit|geqo|(max_|min_)?parallel_|tcp_|debug_|temp_)|_(cost|mem|collapse_limit)$|` +
	`^(constraint_exclusion|cursor_tuple_fraction|default_statistics_target|effective_cache_size|hash_mem_multiplier|` +
	`plan_cache_mode|quote_all_identifiers|synchronize_seqscans|timezone_abbreviations|transform_null_equals)$`)

// Unrecognized is the error for a name that is no setting.
func Unrecognized(name string) error {
	if !strings.Contains(name, ".") && lacking.MatchString(name) {
		return sql.Unsupported("the setting %s", name)
	}
	return sql.Errorf(sql.UndefinedObject, "unrecognized configuration parameter %q", name)
}

// Join makes one value of the list that SET was given.
func Join(name string, values []string) (string, error) {
	if d := Lookup(name); d != nil && d.join != nil {
		return d.join(values), nil
	}
	if len(values) > 1 {
		return "", sql.Errorf(sql.InvalidParameterValue, "SET %s takes only one argument", name)
	}
	return values[0], nil
}

// copyFrom returns v with one setting given the value that source has for another.
func (v *Values) copyFrom(source *Values, to, from string) *Values {
	changed, err := v.Force(Lookup(to), source.Shown(Lookup(from)))
	if err != nil {
		panic(err) // The value has passed the same check before.
	}
	return changed
}

// BetweenTransactions returns v with the modes that a new transaction starts in.
func (v *Values) BetweenTransactions() *Values {
	for _, mode := range TransactionModes {
		v = v.copyFrom(v, mode, "default_"+mode)
	}
	return v
}

// ResetTo returns initial with what RESET ALL leaves of v: the role, the
// transaction's modes and key, and the names of custom settings.
func (v *Values) ResetTo(initial *Values) *Values {
	reset := *initial
	reset.Identity = v.Identity
	reset.custom = map[string]string{}
	for name := range v.custom {
		reset.custom[name] = initial.custom[name]
	}
	kept := &reset
	for _, name := range []string{Isolation, ReadOnly, Deferrable, Role, SessionAuthorization, "is_superuser", DedupKey} {
		kept = kept.copyFrom(v, name, name)
	}
	return kept
}
