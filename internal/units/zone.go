package units

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // a static binary cannot count on the system's zone files
)

// zoneAliases are Java's three-letter zone names.
var zoneAliases = map[string]string{
	"ACT": "Australia/Darwin", "AET": "Australia/Sydney", "AGT": "America/Argentina/Buenos_Aires", "ART": "Africa/Cairo",
	"AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka", "CAT": "Africa/Harare",
	"CNT": "America/St_Johns", "CST": "America/Chicago", "CTT": "Asia/Shanghai", "EAT": "Africa/Addis_Ababa",
	"ECT": "Europe/Paris", "IET": "America/Indiana/Indianapolis", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo", //nolint:misspell // a zone's name
	"MIT": "Pacific/Apia", "NET": "Asia/Yerevan", "NST": "Pacific/Auckland", "PLT": "Asia/Karachi",
	"PNT": "America/Phoenix", "PRT": "America/Puerto_Rico", "PST": "America/Los_Angeles", "SST": "Pacific/Guadalcanal",
	"VST": "Asia/Ho_Chi_Minh", "EST": "-05:00", "MST": "-07:00", "HST": "-10:00", "Z": "UTC", "UT": "UTC",
}

var (
	zoneOffset = regexp.MustCompile(`^(?:UTC|GMT|UT)?([+-])(?:(\d\d?)(?::(\d\d?)(?::(\d\d))?)?|(\d\d)(\d\d)(\d\d)?)$`)
	// knownZones spares each row the loading of its zone.
	knownZones sync.Map
)

// Zone returns the zone that Spark knows by a name or an offset, or nil.
func Zone(name string) *time.Location {
	cached, _ := knownZones.Load(name)
	if zone, ok := cached.(*time.Location); ok {
		return zone
	}
	name = strings.Clone(name) // it may be part of a whole batch of strings
	zone := loadZone(cmp.Or(zoneAliases[name], name))
	if zone != nil {
		knownZones.Store(name, zone)
	}
	return zone
}

func loadZone(name string) *time.Location {
	parts := zoneOffset.FindStringSubmatch(name)
	if parts == nil {
		zone, err := time.LoadLocation(name)
		if err != nil || name == "Local" || name == "" {
			return nil
		}
		return zone
	}
	hours, _ := strconv.Atoi(parts[2] + parts[5])
	minutes, _ := strconv.Atoi(parts[3] + parts[6])
	seconds, _ := strconv.Atoi(parts[4] + parts[7])
	offset := (hours*60+minutes)*60 + seconds
	if minutes > 59 || seconds > 59 || offset > 18*3600 {
		return nil
	}
	if parts[1] == "-" {
		offset = -offset
	}
	return time.FixedZone(name, offset)
}

// ParseZone is Zone for a setting or an option, which may also be LOCAL, and may have UTC in lower case.
func ParseZone(text string) (*time.Location, error) {
	text = strings.TrimSpace(text)
	switch upper := strings.ToUpper(text); {
	case upper == "LOCAL":
		return time.Local, nil
	case upper == "UTC", upper == "GMT", upper == "UT", upper == "Z":
		return time.UTC, nil
	case zoneOffset.MatchString(upper):
		text = upper
	}
	if zone := Zone(text); zone != nil {
		return zone, nil
	}
	return nil, errors.New("expected a time zone, such as UTC, Europe/Paris or +02:00")
}
