package types

import (
	"slices"
	"strings"
	"time"
)

// calendarWords gives each month its number, and each day of the week 0.
var calendarWords = func() map[string]int64 {
	words := map[string]int64{"sept": 9, "tues": 0, "weds": 0, "thur": 0, "thurs": 0}
	add := func(name string, number int64) {
		words[strings.ToLower(name)], words[strings.ToLower(name[:3])] = number, number
	}
	for month := time.January; month <= time.December; month++ {
		add(month.String(), int64(month))
	}
	for day := time.Sunday; day <= time.Saturday; day++ {
		add(day.String(), 0)
	}
	return words
}()

var (
	timeWords = strings.Fields("ad allballs am at bc dst epoch infinity j jd julian now on pm t today tomorrow yesterday d h m mm s y")
	dayWords  = map[string]int64{"yesterday": -1, "today": 0, "tomorrow": 1}
)

func isTimeKeyword(word string) bool {
	_, known := calendarWords[word]
	return known || slices.Contains(timeWords, word)
}

// word reads a word, and returns the parts that it gives.
func (p *timeParser) word(word string, next []timeToken) (timeParts, error) {
	if minutes, known := abbreviations[word]; known {
		p.offset = int64(minutes) * 60
		return zonePart, nil
	}
	if month, known := calendarWords[word]; known && !p.clockOnly {
		return p.calendarWord(month), nil
	}
	if days, known := dayWords[word]; known && !p.clockOnly {
		today, _ := SplitTimestamp(p.localNow())
		p.setDate(today + days)
		return dateParts, nil
	}
	switch word {
	case "at", "on":
		return 0, nil
	case "am", "pm":
		p.meridiem = word
		return meridiemPart, nil
	case "ad", "bc":
		p.beforeChrist = word == "bc"
		return eraPart, nil
	case "allballs":
		return clockPart | zonePart, nil
	case "now":
		date, micros := SplitTimestamp(p.localNow())
		p.setDate(date)
		p.setClock(micros)
		p.offset = (p.localNow() - p.format.Now) / MicrosPerSecond
		return dateParts | clockPart | zonePart, nil
	case "epoch", "infinity", "+infinity", "-infinity":
		if p.special = word; p.clockOnly {
			return 0, errTimeSyntax
		}
		return dateParts | clockPart | zonePart, nil
	case "t", "j", "jd", "julian":
		if p.label != 0 || len(next) == 0 || word == "t" && !p.clockOnly && !p.has(dateParts) {
			return 0, errTimeSyntax
		}
		p.label = word[0]
		return 0, nil
	}
	if p.zone = namedZone(word); p.zone == nil {
		return 0, errTimeSyntax
	}
	return zonePart, nil
}

func (p *timeParser) calendarWord(month int64) timeParts {
	if month == 0 {
		return weekdayPart
	}
	given := monthPart
	// A number that was taken for the month, as in "4 Jan", is the day.
	if p.has(monthPart) && !p.namedMonth && !p.has(dayPart) && p.month >= 1 && p.month <= 31 {
		p.day, given = p.month, dayPart
	}
	p.month, p.namedMonth = month, true
	return given
}

func (p *timeParser) localNow() int64 { return (&WallClock{Zone: p.format.Zone}).Local(p.format.Now) }
