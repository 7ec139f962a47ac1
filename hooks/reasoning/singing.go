package reasoning

const (
	// shortSentence is 40 Latin or 15 Chinese characters, spaces aside.
	shortSentence = 40 * latinWidth
	// recentSentences is how many sentences back a repeat is looked for.
	recentSentences = 64
	// refrainTimes is how often one sentence must come, so that quoting a list or a verse is no song.
	refrainTimes = 4
	// figuresCost is the least that a new sentence with figures costs: it is work.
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
	followed   [recentSentences]uint32 // the repeat that came before each; 0 if it was not one itself
	count      int                     // sentences read
	lastRepeat uint32
	songs      [len(tunes)]song
}

type song struct {
	tally
	first          int // the sentence at which it began
	pool, shuffles int
}

// read takes a finished sentence. If that makes a song, it returns the song and how often the
// sentence came in it. Otherwise times is 1 for a new sentence, and 0 for a repeat.
func (g *singingRule) read(s *sentence, size float32, fenced bool, l limits) (found *tally, times int) {
	key := uint32(scatter(s.hash)>>32) | 1
	current, earlier := g.count, g.find(key)
	var followed uint32
	if earlier >= 0 {
		followed = g.followed[earlier%recentSentences]
	}
	g.recent[current%recentSentences], g.followed[current%recentSentences] = key, 0
	g.count++

	weight := float32(proseWeight)
	if fenced {
		weight = dataWeight
	}
	if earlier < 0 || !s.isShort() || s.figures {
		g.interrupt(s, earlier < 0, weight)
		if earlier < 0 {
			times = 1
		}
		return nil, times
	}
	if !s.closed || s.itemish { // more like a line of a log or a form
		weight = dataWeight
	}
	for i := range g.songs {
		song, tune := &g.songs[i], &tunes[i]
		if song.score == 0 {
			song.first, song.pool, song.shuffles = current, 0, 0
		}
		song.rise(weight, size, s.start)
		if followed == 0 || earlier < song.first {
			song.pool++
		}
		if followed != 0 && followed != g.lastRepeat|1 {
			song.shuffles++
		}
		if found == nil && l.met(&song.tally, tune.limit) && song.pool >= tune.pool && song.shuffles >= tune.shuffles {
			if n := g.timesSince(key, song.first); n >= refrainTimes {
				found, times = &song.tally, n
			}
		}
	}
	g.followed[current%recentSentences], g.lastRepeat = g.lastRepeat|1, key
	return found, times
}

// interrupt takes a sentence that is not part of a song.
func (g *singingRule) interrupt(s *sentence, isNew bool, weight float32) {
	for i, tune := range tunes {
		cost := tune.otherCost
		switch {
		case !isNew:
			cost = 1
		case s.figures:
			cost = max(cost, figuresCost)
		case s.isShort() && !s.itemish:
			cost = tune.shortCost
		}
		g.songs[i].fall(cost * weight)
	}
}

// find returns the number of the latest recent sentence with this key, or -1.
func (g *singingRule) find(key uint32) int {
	for i := g.count - 1; i >= max(g.count-recentSentences, 0); i-- {
		if g.recent[uint(i)%recentSentences] == key {
			return i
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
