package reasoning

import "math/bits"

const (
	// shortSentence is 40 Latin or 15 Chinese characters, spaces aside.
	shortSentence = 40 * latinWidth
	// recentSentences is how many sentences back a repeat is looked for.
	recentSentences = 64
	// refrainTimes is how often one sentence must come, so that quoting a list or a verse is no song.
	refrainTimes = 4
	// bareWeight is what a repeat counts for in a fence or with no stop, like the lines of a log.
	bareWeight = 1.0 / 8
	// figuresCost is the least that a new sentence with numbers or symbols costs: it is work.
	figuresCost = 4
)

// tunes are the ways to recognise singing. A repeated short sentence scores 1.
var tunes = [...]struct {
	shortCost, otherCost float32 // of a new sentence
	limit                float32
	pool, shuffles       int // the least different sentences, and changes in their order
}{
	{shortCost: 8, otherCost: 8, limit: 16},                        // almost nothing but repeats
	{shortCost: 0.5, otherCost: 4, limit: 8, pool: 4, shuffles: 3}, // a pool that new fillers keep joining
	{shortCost: 1, otherCost: 1, limit: 60, pool: 2, shuffles: 15}, // fillers that outnumber the thought between them
}

// singingRule follows a small pool of short sentences that come back in any order.
// Order matters because a checklist repeats its stock lines too, but always in the same one.
type singingRule struct {
	recent     [recentSentences]uint32
	followed   [recentSentences]uint32 // the repeat that each followed; 0 if it was new
	count      int                     // sentences read
	lastRepeat uint32
	songs      [len(tunes)]song
}

type song struct {
	tally
	first    int    // the sentence at which it began
	pool     uint64 // one bit for each sentence, by hash
	shuffles int
}

// read takes a finished sentence. If that makes a song, it returns the song and how often the
// sentence came in it. Otherwise times is 1 for a new sentence, and 0 for a repeat.
func (g *singingRule) read(s *sentence, size float32, fenced bool, l limits) (found *tally, times int) {
	key := uint32(scatter(s.hash)>>32) | 1
	short := s.worded && s.width <= shortSentence
	slot, latest := g.count%recentSentences, g.find(key)
	shuffled := latest >= 0 && g.followed[latest] != 0 && g.followed[latest] != g.lastRepeat
	g.recent[slot], g.followed[slot] = key, 0
	g.count++
	costWeight := float32(1)
	if fenced {
		costWeight = bareWeight
	}
	if latest < 0 {
		g.readNew(s, short, costWeight)
		return nil, 1
	}
	if !short || s.figures {
		for i := range g.songs {
			g.songs[i].fall(costWeight)
		}
		return nil, 0
	}
	g.followed[slot], g.lastRepeat = g.lastRepeat, key
	weight := float32(1)
	if fenced || !s.closed || s.itemish {
		weight = bareWeight
	}
	for i := range g.songs {
		song, tune := &g.songs[i], &tunes[i]
		if song.score == 0 {
			song.first, song.pool, song.shuffles = g.count-1, 0, 0
		}
		song.rise(weight, size, s.start)
		song.pool |= 1 << (key >> 26)
		if shuffled {
			song.shuffles++
		}
		if found == nil && l.met(&song.tally, tune.limit) && bits.OnesCount64(song.pool) >= tune.pool && song.shuffles >= tune.shuffles {
			if n := g.timesSince(key, song.first); n >= refrainTimes {
				found, times = &song.tally, n
			}
		}
	}
	return found, times
}

func (g *singingRule) readNew(s *sentence, short bool, weight float32) {
	for i := range g.songs {
		switch {
		case s.figures:
			g.songs[i].fall(weight * max(tunes[i].otherCost, figuresCost))
		case short && !s.itemish:
			g.songs[i].fall(weight * tunes[i].shortCost)
		default:
			g.songs[i].fall(weight * tunes[i].otherCost)
		}
	}
}

// find returns the slot of the latest recent sentence with this key, or -1.
func (g *singingRule) find(key uint32) int {
	for back := 1; back <= recentSentences; back++ {
		if slot := uint(g.count-back) % recentSentences; g.recent[slot] == key {
			return int(slot)
		}
	}
	return -1
}

func (g *singingRule) timesSince(key uint32, first int) (times int) {
	for i := max(first, g.count-recentSentences); i < g.count; i++ {
		if g.recent[i%recentSentences] == key {
			times++
		}
	}
	return times
}
