package expr

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"strings"

	"github.com/weirdb/weir/sql/types"
)

// samples holds texts of each type, everyday ones and edge cases, separated by "¦".
var samples = map[string]string{
	"bool":   "t¦f",
	"int2":   "0¦1¦-1¦2¦7¦-12¦181¦32767¦-32768",
	"int4":   "0¦1¦1¦-1¦2¦2¦3¦-2¦5¦12¦-7¦31¦59¦2024¦2147483647¦-2147483648",
	"int8":   "0¦1¦-1¦3¦10¦-25¦4294967296¦3037000500¦9223372036854775807¦-9223372036854775808",
	"float4": "0¦-0¦1¦-2.5¦0.1¦1234.567¦3e38¦1e-40¦NaN¦Infinity¦-Infinity",
	"float8": "0¦-0¦1¦-1¦0.5¦2.5¦-3.5¦0.1¦2¦27¦30¦45¦60¦90¦-135¦1000¦59.9999996¦1234.5678¦1700000000.25¦1e308¦1e-320¦NaN¦Infinity¦-Infinity",
	"numeric": "0¦0.00¦1¦-1¦2¦3.0¦0.5¦-2.50¦10¦1.05¦0.999¦12.345¦-0.001¦100¦1234.567¦99999.995¦0.00000001234¦" +
		"123456789012345678901234567890.123¦NaN¦Infinity¦-Infinity",
	"text":        `¦ ¦a¦b¦abc¦Hello World¦  pad  ¦a,b,,c¦,¦héllo wörld¦it's¦a\b¦ab_%¦foo.Bar¦"Q x".y¦12¦abcabc¦x`,
	"varchar":     "¦abc¦ab ¦12¦é",
	"bpchar":      "¦a¦abc¦abc  ¦ b ",
	"name":        "¦abc¦Abc¦UTF8",
	"char":        "¦a¦Z",
	"bytea":       `\x¦\x00¦\x61¦\x616263¦\xff005c80¦\x0102030405060708090a`,
	"uuid":        "00000000-0000-0000-0000-000000000000¦a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11¦019535d9-3df7-79fb-b466-fa907fa17f9e¦c232ab00-9414-11ec-b3c8-9f6bdeced846",
	"oid":         "0¦23¦4294967295",
	"oidvector":   "¦23¦23 25",
	"xid":         "0¦5",
	"date":        "2024-02-29¦2021-01-03¦1999-12-31¦2024-03-10¦0001-01-01¦0044-03-15 BC¦5874897-12-31¦infinity¦-infinity",
	"time":        "00:00¦12:34:56.789¦23:59:59.999999¦24:00¦01:02:03",
	"timestamp":   "2024-02-29 13:45:30.123456¦2021-01-03 00:00¦1999-12-31 23:59:59.5¦2024-03-10 02:30¦2024-11-03 01:30¦2001-01-31 12:00¦0044-03-15 10:00 BC¦294276-12-31 23:59:59¦infinity¦-infinity",
	"timestamptz": "2024-02-29 13:45:30.123456+00¦2024-03-10 06:59:59+00¦2024-11-03 05:30+00¦2024-11-03 06:30+00¦2000-01-01 00:00+00¦1850-06-01 12:00+00¦0044-03-15 10:00+00 BC¦infinity¦-infinity",
	"interval":    "0¦1 day¦1 mon¦-1 hour¦15 min¦1 year 2 mons 3 days 04:05:06.789¦-14 mons +45 days -100:30:00.5¦36 hours¦1234 years¦infinity¦-infinity",
	"json":        jsonSamples,
	"jsonb":       jsonSamples,
	"text[]":      `{}¦{a}¦{b,a}¦{a,b}¦{a,1}¦{0}¦{-1}¦{5}¦{x,NULL}¦{a,b,c,"d e"}¦{b,-1,c}`,
	"int4[]":      "{}¦{1}¦{3}¦{1,2,3}¦{3,NULL,1,1}¦{-1,5}",
	"numeric[]":   "{}¦{1.0,2.50}¦{1,NULL,0.5}",
}

const jsonSamples = `null¦1.50¦"a"¦true¦[]¦{}¦[1, "a", null, [2], {"a":1}]¦ {"a": {"b": [1, 2.0]}, "b": [0, {"c": "x\ny"}], "x": null} ¦{"b":1,"a":[5,6],"b":"é"}¦["a","b"]¦{"a":{}}¦[[2]]`

const (
	unitSamples  = "microseconds¦ms¦second¦minute¦hour¦day¦week¦Month¦quarter¦year¦decade¦century¦millennium¦epoch¦dow¦isodow¦doy¦isoyear¦julian¦timezone¦timezone_hour¦timezone_minute¦bogus"
	zoneSamples  = "UTC¦America/New_York¦Asia/Kathmandu¦PST¦UTC+3¦+05:30¦Nowhere"
	likeSamples  = `¦%¦_¦a%¦%c¦%b%¦a_c¦h_llo%¦%L_o%D¦ab\_\%¦a\\b¦%a%b%c¦ab\¦%_,_%`
	regexSamples = `¦a¦b*¦^a¦c$¦(a)(b)?¦[a-c]+¦[^a-c,]¦\w+¦\s*¦(.)(.*?)(c+)¦.*?c¦(?i)HEL+O¦\mw¦l\M¦a|ab|abc¦(l{1,2})o¦[[:upper:]]¦\yb¦,¦(¦a{2,1}¦[z-a]¦*¦\q¦ö.`
	flagSamples  = "¦¦¦i¦g¦gi¦n¦x¦q¦z"
	timeFormats  = `¦YYYY-MM-DD HH24:MI:SS.US¦FMDay, FMDDth FMMonth YYYY BC¦Dy DY dy Mon MONTH month¦HH12:MI am P.M.¦IYYY-IW-ID IDDD IY¦` +
		`CC Q WW W D DDD J RM rm¦Y,YYY YYY YY Y¦SSSS MS FF1 FF5¦TZ tz OF TZH:TZM¦"at" HH \"x\" FMMM/FMDD DDTH`
	numberFormats = `¦9999.99¦0000000.0¦FM99999.9999¦FM0999.9900¦9,999,999.9¦S99999¦99999.9S¦MI99999¦99999PL¦SG99999¦99999PR¦FM99999PR¦L99999¦$9G999D99¦` +
		`9.9¦99999th¦RN¦FMrn¦9999V99¦9.99EEEE¦.99¦"x"9999"y"¦FM9,999,999.¦90999¦FM9990.99¦9.9.9`
)

// textSamples holds, by function and position, the samples for text arguments
// that have a language of their own.
var textSamples = map[string][]string{
	"date_trunc": {unitSamples, "", zoneSamples}, "extract": {unitSamples}, "date_part": {unitSamples},
	"timezone": {zoneSamples}, "date_add": {2: zoneSamples}, "date_subtract": {2: zoneSamples},
	"make_timestamptz": {6: zoneSamples}, "generate_series": {3: zoneSamples},
	"~~": {1: likeSamples}, "!~~": {1: likeSamples}, "~~*": {1: likeSamples}, "!~~*": {1: likeSamples},
	"like_escape": {likeSamples, `¦a¦\¦_¦ab`}, "similar_to_escape": {`a%b_¦(a|b)*.¦[]%]\"x\"¦#"a#"`, `¦#¦\¦ab`},
	"~": {1: regexSamples}, "!~": {1: regexSamples}, "~*": {1: regexSamples}, "!~*": {1: regexSamples},
	"substring": {1: `a¦(b)c¦%#"b_#"%¦%#"[a-z]+#"_¦#"%#"¦l+`, 2: "#"},
	"encode":    {1: "hex¦base64¦escape¦x"}, "decode": {`¦6162¦YWJj¦YQ==¦YQ¦a\000\\¦6g¦Y!==`, "hex¦base64¦escape¦x"},
	"format":    {`%s¦%s and %L¦%I.%I¦%2$s %1$s %s¦%5s|%-5s|¦%*s¦100%%¦%¦%d¦%0$s`},
	"to_number": {"1234.5¦-12¦ 1,234.56¦12-¦<12>¦$1,234.50¦+7¦x12y¦12th¦MCMXCIV¦.5", numberFormats},
	"to_date":   readTimeSamples, "to_timestamp": readTimeSamples,
	"jsonb_set_lax": {4: "use_json_null¦delete_key¦return_target¦raise_exception¦x"},
}

var readTimeSamples = []string{
	"2024-02-29¦2024-02-29 13:45:30.25¦20240229¦2023/2/30¦05 Dec 2000¦2024-11-03 01:30:00 -05¦ 24  3 9¦2024 60¦11:30 PM¦2459000",
	"YYYY-MM-DD¦YYYY-MM-DD HH24:MI:SS.MS¦YYYYMMDD¦DD Mon YYYY¦YYYY-MM-DD HH:MI:SS TZH¦YY MM DD¦YYYY DDD¦IYYY IW ID¦HH12:MI AM¦J¦FXYYYY MM DD¦YYYY-MM-DD HH24:MI:SS.FF1¦CC YY¦YYYY WW",
}

// A sample is an argument, with its type's name and its text, which is "NULL" for NULL.
type sample struct{ typeName, text string }

func (s sample) typ() types.Type { return parseSlot(s.typeName).Type }

// A sampler draws arguments for one function, always the same ones.
type sampler struct {
	*rand.Rand
	f *Function
}

func newSampler(f *Function) sampler {
	hash := fnv.New64()
	hash.Write([]byte(f.String()))
	return sampler{rand.New(rand.NewPCG(hash.Sum64(), 0)), f}
}

func (s sampler) pick(list string) string {
	items := strings.Split(list, "¦")
	return items[s.IntN(len(items))]
}

// types chooses the number of arguments and their types. It reports false if
// there are no samples of one.
func (s sampler) types() (names []string, ok bool) {
	params, element := s.f.Params, s.pick("int4¦text¦numeric")
	for len(params) > 0 && params[len(params)-1].Optional && s.IntN(2) == 0 {
		params = params[:len(params)-1]
	}
	for s.f.Variadic && s.IntN(3) > 0 {
		params = append(params[:len(params):len(params)], params[len(params)-1])
	}
	for _, param := range params {
		name := element
		switch param.Pattern {
		case Concrete:
			name = param.Type.Element().InternalName() + strings.Repeat("[]", int(types.BoolInt(param.Type.Array)))
			if param.Type.Is(types.OIDVector) {
				name = "oidvector"
			}
		case Any:
			name = s.pick("int4¦text¦text¦bool¦numeric¦float8¦timestamptz¦timestamp¦date¦jsonb¦int4[]")
		case AnyArray, AnyCompatibleArray:
			name += "[]"
		}
		if names = append(names, name); samples[name] == "" {
			return nil, false
		}
	}
	return names, true
}

func (s sampler) arguments(typeNames []string) []sample {
	args := make([]sample, len(typeNames))
	for k, name := range typeNames {
		args[k] = sample{name, s.pick(s.choices(typeNames, k))}
		if s.IntN(3) == 0 {
			args[k].text = cmp.Or(s.invent(name), args[k].text)
		}
		if s.IntN(20) == 0 {
			args[k].text = "NULL"
		}
	}
	return args
}

// invent returns a random value of a numeric or temporal type, or "" for another.
func (s sampler) invent(typeName string) string {
	date := fmt.Sprintf("%d-%d-%d", 1960+s.IntN(100), 1+s.IntN(12), 1+s.IntN(28))
	clock := fmt.Sprintf("%d:%d:%d.%d", s.IntN(24), s.IntN(60), s.IntN(60), s.IntN(1_000_000))
	switch typeName {
	case "numeric", "float8", "float4":
		return fmt.Sprintf("%de%d", s.IntN(120_000)-20_000, s.IntN(9)-7)
	case "date":
		return date
	case "time":
		return clock
	case "timestamp", "timestamptz":
		return date + " " + clock
	case "interval":
		return fmt.Sprintf("%d mons %d days %s", (s.IntN(60)-30)*s.IntN(2), s.IntN(90)-30, clock)
	}
	return ""
}

func (s sampler) choices(typeNames []string, k int) string {
	name, special := s.f.Name, textSamples[s.f.Name]
	switch isRegexp := strings.HasPrefix(name, "regexp_"); {
	case typeNames[k] == "int4" && (isRegexp || strings.HasPrefix(name, "make_")) && s.IntN(8) > 0:
		return "1¦1¦1¦2¦3"
	case typeNames[k] == "int4" && (name == "array_fill" || strings.HasSuffix(name, "pad") || name == "repeat"):
		return "-1¦0¦1¦4¦12"
	case name == "array_fill" && k == 1:
		return "{}¦{0}¦{3}¦{-1}¦{NULL}"
	case strings.HasPrefix(name, "convert_") && k == 1:
		return "UTF8¦utf-8"
	case typeNames[k] != "text":
	case name == "to_char" && parseSlot(typeNames[0]).Type.Category() == 'N':
		return numberFormats
	case name == "to_char":
		return timeFormats
	case isRegexp && s.f.Params[k].Name != "string":
		return map[string]string{"pattern": regexSamples, "flags": flagSamples, "replacement": `¦X¦<\&>¦\2\1¦\\\x`}[s.f.Params[k].Name]
	case k < len(special) && special[k] != "":
		return special[k]
	}
	return samples[typeNames[k]]
}
