package types

import (
	"strings"
	"time"
)

// A part is something that the text of a date or time can say, but only once.
type part uint16

const (
	yearPart part = 1 << iota
	monthPart
	dayPart
	dayOfYearPart
	clockPart
	zonePart
	weekdayPart
	meridiemPart
	eraPart
	daylightPart
	specialPart

	dateParts = yearPart | monthPart | dayPart
)

var monthNumbers, weekdayNames = calendarNames()

func calendarNames() (months map[string]int64, weekdays map[string]bool) {
	months = map[string]int64{"sept": 9}
	weekdays = map[string]bool{"tues": true, "weds": true, "thur": true, "thurs": true}
	for month := time.January; month <= time.December; month++ {
		name := strings.ToLower(month.String())
		months[name], months[name[:3]] = int64(month), int64(month)
	}
	for day := time.Sunday; day <= time.Saturday; day++ {
		name := strings.ToLower(day.String())
		weekdays[name], weekdays[name[:3]] = true, true
	}
	return months, weekdays
}

// isKeyword reports whether digits may follow word directly without making it a zone's name.
func isKeyword(word string) bool {
	switch word {
	case "t", "j", "jd", "julian", "y", "m", "d", "h", "mm", "s", "am", "pm", "ad", "bc", "at", "on", "dst",
		"now", "today", "tomorrow", "yesterday", "epoch", "infinity", "allballs", "dow", "doy", "isodow", "isoyear":
		return true
	default:
		return monthNumbers[word] != 0 || weekdayNames[word]
	}
}

// word reads a name, or a keyword.
func (p *dateTimeParser) word(word string) fault {
	if zone := LocalAbbreviation(p.format.Zone, word); zone != nil {
		_, seconds := time.Time{}.In(zone).Zone()
		p.offset, p.abbreviation = int64(seconds), word
		return p.claim(zonePart)
	}
	if minutes, ok := abbreviations[word]; ok {
		p.offset, p.abbreviation = 60*int64(minutes), word
		return p.claim(zonePart)
	}
	switch word {
	case "at", "on":
		return noFault
	case "am", "pm":
		p.afternoon = word == "pm"
		return p.claim(meridiemPart)
	case "ad", "bc":
		p.beforeChrist = word == "bc"
		return p.claim(eraPart)
	case "dst":
		return p.claim(daylightPart)
	case "t", "j", "jd", "julian":
		return p.announce(word[0])
	case "now", "allballs":
		return p.relative(word)
	}
	if !p.timeOnly && isKeyword(word) {
		return p.dateWord(word)
	}
	if p.zone = namedZone(word); p.zone == nil {
		return badSyntax
	}
	return p.claim(zonePart)
}

func (p *dateTimeParser) dateWord(word string) fault {
	switch {
	case monthNumbers[word] != 0:
		return p.monthName(monthNumbers[word])
	case weekdayNames[word]:
		return p.claim(weekdayPart)
	case word == "today" || word == "tomorrow" || word == "yesterday":
		return p.relative(word)
	case word == "epoch" || word == "infinity":
		return p.constant(word)
	default:
		return badSyntax
	}
}

// constant reads epoch or an infinity, beside which nothing else may stand.
func (p *dateTimeParser) constant(word string) fault {
	p.special = word
	return p.claim(specialPart | dateParts | clockPart | zonePart)
}

func (p *dateTimeParser) monthName(month int64) fault {
	if p.seen&(monthPart|dayPart) == monthPart && !p.namedMonth && p.month >= 1 && p.month <= 31 {
		// The number that was taken for the month is the day, as in 8 January.
		p.day, p.seen = p.month, p.seen&^monthPart|dayPart
	}
	p.month, p.namedMonth = month, true
	return p.claim(monthPart)
}

// announce notes a T or J, which says how to read the next token.
func (p *dateTimeParser) announce(letter byte) fault {
	if p.announced != 0 || letter == 't' && !p.timeOnly && !p.has(dateParts) {
		return badSyntax
	}
	p.announced = letter
	return noFault
}

// relative reads a word that depends on the present, or midnight in UTC.
func (p *dateTimeParser) relative(word string) fault {
	if word == "allballs" {
		return p.claim(clockPart | zonePart)
	}
	if p.format.Now == 0 {
		return noClock
	}
	clock := WallClock{Zone: p.format.Zone}
	date, micros := SplitTimestamp(clock.Local(p.format.Now))
	switch word {
	case "now":
		p.setClock(micros)
		if p.timeOnly {
			return p.claim(clockPart)
		}
		p.setDate(date)
		p.offset = clock.Offset(p.format.Now) / MicrosPerSecond
		return p.claim(dateParts | clockPart | zonePart)
	case "tomorrow":
		date++
	case "yesterday":
		date--
	}
	p.setDate(date)
	return p.claim(dateParts)
}

// localOffset returns what the abbreviation means in the session's zone in the
// parsed year, which outranks its usual meaning: CST in Shanghai is not Chicago's.
func (p *dateTimeParser) localOffset(date int64) (int64, bool) {
	if p.abbreviation == "" || p.format.Zone == nil || p.format.Zone == time.UTC {
		return 0, false
	}
	for _, days := range [...]int64{0, -182, 182} {
		name, seconds := ToTime((date + days) * MicrosPerDay).In(p.format.Zone).Zone()
		if strings.EqualFold(name, p.abbreviation) {
			return int64(seconds), true
		}
	}
	return 0, false
}
