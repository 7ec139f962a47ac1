package reasoning

import (
	"hash/crc32"
	"math"
	"strings"
	"unicode/utf8"

	"dsh-repeat-guard/hooks/intent"
	"dsh-repeat-guard/hooks/rule"
)

const (
	// Of every so many letters of a message, one gram is kept.
	gramStride = 16
	// So is one for each line of up to this many bytes that could be a listed phrase.
	longestFiller = 40
	// Grams in a generation. Two generations of each kind make under 256 KiB, for the latest 90,000 letters or more.
	userGrams, sourceGrams = 3000, 6000

	// A quotation may run to this many times its source.
	quoteTimes = 3
	// The end of a loop is compared with the sources. It is a quotation if they cover this share of it.
	shortestCompared, longestCompared = 48, 2048
	quotedShare                       = 0.6

	// A count outlasts this many later messages, such as "go on".
	requestLife = 3
)

// Context is what a session's messages hold, as a bounded number of fingerprints. Its zero value is ready.
// It is not safe for concurrent use.
type Context struct {
	// The user's words are kept apart, so that long tool results do not push them out.
	user, sources gramCounts
	// times is the latest count that the user asked for, and timesLife the messages that it will yet outlast.
	times, timesLife int
}

// AddRequest takes a user's message, which may be quoted and may ask for repetition.
func (c *Context) AddRequest(text string) {
	c.user.add(text, userGrams)
	if times := intent.Times(text); times > 0 {
		c.times, c.timesLife = times, requestLife
	} else if c.timesLife--; c.timesLife < 0 {
		c.times = 0
	}
}

func (c *Context) timesAsked() int {
	if c == nil {
		return 0
	}
	return c.times
}

// AddSource takes a tool result or another message that may be quoted. The model's own words are none:
// one loop would excuse the next.
func (c *Context) AddSource(text string) { c.sources.add(text, sourceGrams) }

func (c *Context) count(gram uint32) int {
	return int(c.user.young[gram] + c.user.old[gram] + c.sources.young[gram] + c.sources.old[gram])
}

// quotedAllowance returns how many characters a loop may run because a message holds its text.
func (d *Detector) quotedAllowance(l *loop) int {
	c := d.block.Context
	if c == nil || l.blank {
		return 0
	}
	// A phrase is too short for a gram. One that came only once may well be the user's own "Go."
	if l.rule == rule.Phrase && l.times <= quoteTimes*(c.count(lineGram(d.phrases.phrase))-1) {
		return math.MaxInt
	}
	text := d.history.latest(min(max(l.run.chars, shortestCompared), longestCompared))
	var reader gramReader
	found := map[uint32]int{}
	letters, covered, lastFound := 0, 0, 0
	for _, r := range text {
		gram, ok := reader.read(r)
		if !ok {
			continue
		}
		letters++
		if count := c.count(gram); count > 0 {
			found[gram] = count
			covered += min(letters-lastFound, 2*gramStride)
			lastFound = letters
		}
	}
	if covered == 0 || float64(covered) < quotedShare*float64(letters) {
		return 0
	}
	source := 0
	for _, count := range found {
		source += count * gramStride * len(text) / letters
	}
	return quoteTimes * source
}

// gramReader hashes the latest dozen letters, or five ideographs. It skips the rest, since line numbers,
// bullets and indents differ between a source and its quotation. All long runs with no letter look alike.
type gramReader struct {
	hash  uint64
	signs int // visible characters since a letter
}

func (g *gramReader) read(r rune) (gram uint32, ok bool) {
	const longestPrefix = 8
	switch kindOf(r) {
	case kindSpace:
		return 0, false
	case kindLetter:
		g.hash, g.signs = g.hash<<5+scatter(uint64(r)), 0
	case kindIdeograph:
		g.hash, g.signs = g.hash<<12+scatter(uint64(r)), 0
	default:
		if g.signs++; g.signs <= longestPrefix {
			return 0, false
		}
		g.hash = g.hash<<5 + 1
	}
	return uint32(scatter(g.hash^g.hash>>32) >> 32), true
}

// gramCounts counts the least gram of each stride, which text that repeats yields again and again.
type gramCounts struct{ young, old map[uint32]uint32 }

func lineGram(line string) uint32 { return crc32.ChecksumIEEE([]byte(NormalizePhrase(line))) }

func (g *gramCounts) note(gram uint32, limit int) {
	if g.young == nil || len(g.young) == limit {
		g.old, g.young = g.young, make(map[uint32]uint32, len(g.young))
	}
	g.young[gram]++
}

func (g *gramCounts) add(text string, limit int) {
	var reader gramReader
	least, letters := uint32(math.MaxUint32), 0
	for _, r := range text {
		gram, ok := reader.read(r)
		if !ok {
			continue
		}
		least = min(least, gram)
		if letters++; letters%gramStride == 0 {
			g.note(least, limit)
			least = math.MaxUint32
		}
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if last, _ := utf8.DecodeLastRuneInString(line); len(line) <= longestFiller && kindOf(last) == kindStop {
			g.note(lineGram(strings.TrimLeft(line, "0123456789:|→\t ")), limit)
		}
	}
}
