// Package human writes and reads ages as kubectl does. It writes their units in the person's language.
package human

import (
	"strconv"
	"strings"
	"sync"
	"time"

	"berth/internal/i18n"
)

const (
	day  = 24 * time.Hour
	year = 365 * day
)

var units = map[time.Duration]string{time.Second: "s", time.Minute: "m", time.Hour: "h", day: "d", year: "y"}

// unitNames are worked out once, since a table asks for each of its rows.
var unitNames = sync.OnceValue(func() map[time.Duration]string {
	names := map[time.Duration]string{}
	for unit, letter := range units {
		names[unit] = i18n.M("{unit, select, s {s} m {m} h {h} d {d} other {y}}", "unit", letter).String()
	}
	return names
})

// scales gives the units for a span below each bound, as kubectl chooses them.
var scales = []struct{ below, major, minor time.Duration }{
	{2 * time.Minute, time.Second, 0},
	{10 * time.Minute, time.Minute, time.Second},
	{3 * time.Hour, time.Minute, 0},
	{8 * time.Hour, time.Hour, time.Minute},
	{2 * day, time.Hour, 0},
	{8 * day, day, time.Hour},
	{2 * year, day, 0},
	{8 * year, year, day},
}

// Duration writes a span as kubectl writes an age: "45s", "3m20s", "5d2h".
func Duration(d time.Duration) string {
	d = max(d, 0)
	major, minor := year, time.Duration(0)
	for _, s := range scales {
		if d < s.below {
			major, minor = s.major, s.minor
			break
		}
	}
	text := strconv.FormatInt(int64(d/major), 10) + unitNames()[major]
	if minor > 0 && d%major >= minor {
		text += strconv.FormatInt(int64(d%major/minor), 10) + unitNames()[minor]
	}
	return text
}

// ParseDuration reads what kubectl writes, as Duration does in English.
func ParseDuration(text string) (span time.Duration, ok bool) {
	for text != "" {
		end := strings.IndexAny(text, "smhdy")
		count, err := strconv.ParseUint(text[:max(end, 0)], 10, 16)
		if err != nil {
			return 0, false
		}
		for unit, letter := range units {
			if letter == text[end:end+1] {
				span += time.Duration(count) * unit
			}
		}
		text, ok = text[end+1:], true
	}
	return span, ok
}

// Ago says how long before now something happened, in one unit of a minute or more: "5m ago".
func Ago(t, now time.Time) i18n.Message {
	span := now.Sub(t)
	for _, unit := range []time.Duration{year, day, time.Hour, time.Minute} {
		if span >= unit {
			return i18n.M("{age} ago", "age", strconv.FormatInt(int64(span/unit), 10)+unitNames()[unit])
		}
	}
	return i18n.M("just now")
}

// Age is the Duration since t, or empty for the zero time.
func Age(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return Duration(time.Since(t))
}
