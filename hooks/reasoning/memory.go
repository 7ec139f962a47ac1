package reasoning

import (
	"cmp"
	"math"
	"math/bits"
	"strings"

	"dsh-repeat-guard/hooks/text"
)

// horizon is how far back the loop rules remember, in characters. Real periods reach 10,000.
const horizon = 1 << 14

// history holds the latest text, with each run of white space as one space.
// It grows with the stream, so that a short one costs little.
type history struct {
	ring []rune
	size int // characters ever added; the position of the next one
}

func (h *history) add(r rune) {
	i := h.size & (horizon - 1)
	if i == len(h.ring) {
		ring := make([]rune, max(4*len(h.ring), horizon>>6))
		copy(ring, h.ring)
		h.ring = ring
	}
	h.ring[i] = r
	h.size++
}

// A run of white space is stored as a negative number that holds its length, and its indent if it ends a line.
const indentBits, noIndent, longestSpace = 8, 1<<8 - 1, 1 << 22

func (h *history) addSpace(r rune) {
	h.add(^noIndent)
	h.widenSpace(r)
}

// widenSpace adds a character to the latest run of white space.
func (h *history) widenSpace(r rune) {
	length, indent := h.space(1)
	if isLineEnd(r) {
		indent = 0
	} else if indent < noIndent-1 {
		indent++
	}
	h.ring[uint(h.size-1)%horizon] = ^rune(min(length+1, longestSpace)<<indentBits | indent)
}

// space returns what the nth latest character stands for in the block.
func (h *history) space(n int) (length, indent int) {
	if stored := int(^h.ring[uint(h.size-n)%horizon]); stored >= 0 {
		return stored >> indentBits, stored & noIndent
	}
	return 1, noIndent
}

// back returns the nth latest character, from 1.
func (h *history) back(n int) rune {
	if r := h.ring[uint(h.size-n)%horizon]; r >= 0 {
		return r
	}
	return ' '
}

// latest returns the last n characters, or all that are remembered.
func (h *history) latest(n int) []rune {
	end := make([]rune, min(n, h.size, horizon))
	for i := range end {
		end[i] = h.back(len(end) - i)
	}
	return end
}

// sampleSize is the most characters that a finding quotes.
const sampleSize = 80

// quote returns up to length characters, starting n back.
func (h *history) quote(n, length int) string {
	n = min(n, h.size, horizon)
	length = min(length, n)
	sample := make([]rune, 0, sampleSize)
	for i := range min(length, sampleSize) {
		sample = append(sample, h.back(n-i))
	}
	if length > sampleSize {
		sample[sampleSize-1] = '…'
	}
	return strings.TrimSpace(string(sample))
}

// safeQuote is quote for people's eyes. Half a credential no longer looks like one, so if any is near,
// it quotes the latest whole words, masked.
func (h *history) safeQuote(n, length int) string {
	const margin = 512
	near := string(h.latest(n + margin))
	if text.Mask(near) == near {
		return h.quote(n, length)
	}
	wholeWords := near[:strings.LastIndexByte(near, ' ')+1]
	return cmp.Or(text.ClipStart(strings.TrimSpace(text.Mask(wholeWords)), sampleSize-1), "…")
}

// sighting is what is remembered of a piece of text. The zero value means that it is new.
type sighting struct {
	times int // earlier occurrences
	gap   int // characters since the latest
}

// sightings counts pieces of text by hash. When a bucket is full, its oldest entry goes.
type sightings struct {
	buckets []bucket
	shift   int // a key's top bits choose its bucket
	spare   int // entries to add before growing
}

type bucket [4]struct {
	key   uint32
	stamp uint32 // position above timesBits, times below; 0 if unused
}

const (
	timesBits     = 12
	maxTimes      = 1<<timesBits - 1
	fewestBuckets = 1 << 7
	mostBuckets   = horizon / 2
)

// note records that the text with this hash ends at position, and returns what was known of it.
func (s *sightings) note(hash uint64, position int) sighting {
	if s.spare == 0 {
		s.grow()
	}
	key := uint32(scatter(hash^hash>>32) >> 32)
	b := &s.buckets[key>>s.shift]
	now := uint32(position) << timesBits
	oldest, oldestAge := 0, uint32(0)
	for i := range b {
		entry := &b[i]
		age := (now - entry.stamp&^maxTimes) >> timesBits
		if entry.stamp == 0 {
			oldest = i
			break
		}
		if entry.key == key {
			var known sighting
			if age < horizon {
				known = sighting{times: int(entry.stamp & maxTimes), gap: int(age)}
			}
			entry.stamp = now | uint32(min(known.times+1, maxTimes))
			return known
		}
		if age > oldestAge {
			oldest, oldestAge = i, age
		}
	}
	b[oldest].key, b[oldest].stamp = key, now|1
	s.spare--
	return sighting{}
}

func (s *sightings) grow() {
	old := s.buckets
	s.buckets = make([]bucket, max(4*len(old), fewestBuckets))
	s.shift = 32 - bits.TrailingZeros(uint(len(s.buckets)))
	if s.spare = len(s.buckets) - len(old); len(s.buckets) == mostBuckets {
		s.spare = math.MaxInt
	}
	// A bucket's keys spread over four new ones. Copying all of them to each is quicker than sorting, and the strays age out.
	for i := range 4 * len(old) {
		s.buckets[i] = old[i/4]
	}
}
