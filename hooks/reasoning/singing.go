package reasoning

const (
	// shortSentence is 40 Latin or 15 Chinese characters, spaces aside.
	shortSentence = 40 * latinWidth
	// sentencesBack is how many sentences back a repeat is looked for.
	sentencesBack = 64
	// refrainTimes is how often one sentence must come, so that quoting a list or a verse is no song.
	refrainTimes = 4
	// figuresCost is the least that a new sentence with figures costs: it is work.
	figuresCost = 4
)

// songShapes are the ways to recognise singing. A repeated short sentence scores 1.
var songShapes = [...]struct {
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
	recentSentences
	followed   [sentencesBack]uint32 // the repeat that came before each; 0 if it was not one itself
	lastRepeat uint32
	songs      [len(songShapes)]song
}

type song struct {
	run
	first          int // the sentence at which it began
	pool, shuffles int
}

// read takes a finished sentence. If that makes a song, it returns the song and how often the
// sentence came in it. Otherwise times is 1 for a new sentence, and 0 for a repeat.
func (g *singingRule) read(s *sentence, text *stretch, fenced bool, scale float32) (found *run, times int) {
	key := sentenceKey(s.label + s.hash)
	current, earlier := g.count, g.find(key)
	var followed uint32
	if earlier >= 0 {
		followed = g.followed[earlier%sentencesBack]
	}
	g.followed[current%sentencesBack] = 0
	g.add(key)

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
	if !s.closed || s.checklist { // more like a line of a log or a form
		weight = dataWeight
	}
	for i := range g.songs {
		song, shape := &g.songs[i], &songShapes[i]
		if song.score == 0 {
			song.first, song.pool, song.shuffles = current, 0, 0
		}
		song.rise(weight, text)
		if followed == 0 || earlier < song.first {
			song.pool++
		}
		if followed != 0 && followed != g.lastRepeat|1 {
			song.shuffles++
		}
		if found == nil && song.reaches(shape.limit*scale) && song.pool >= shape.pool && song.shuffles >= shape.shuffles {
			if n := g.timesSince(key, song.first); n >= refrainTimes {
				found, times = &song.run, n
			}
		}
	}
	g.followed[current%sentencesBack], g.lastRepeat = g.lastRepeat|1, key
	return found, times
}

// interrupt takes a sentence that is not part of a song.
func (g *singingRule) interrupt(s *sentence, isNew bool, weight float32) {
	for i, shape := range songShapes {
		cost := shape.otherCost
		switch {
		case !isNew:
			cost = 1
		case s.figures:
			cost = max(cost, figuresCost)
		case s.isShort() && !s.checklist:
			cost = shape.shortCost
		}
		g.songs[i].fall(cost * weight)
	}
}

// recentSentences holds the keys of the latest sentences.
type recentSentences struct {
	keys  [sentencesBack]uint32
	count int         // sentences read
	held  [1024]uint8 // how many of the keys begin so, which spares most searches
}

func sentenceKey(hash uint64) uint32 { return uint32(scatter(hash)>>32) | 1 }

func (r *recentSentences) add(key uint32) {
	slot := &r.keys[r.count%sentencesBack]
	if r.count >= sentencesBack {
		r.held[*slot>>22]--
	}
	*slot = key
	r.held[key>>22]++
	r.count++
}

// find returns the number of the latest sentence with this key, or -1.
func (r *recentSentences) find(key uint32) int {
	if r.held[key>>22] == 0 {
		return -1
	}
	for i := r.count - 1; i >= max(r.count-sentencesBack, 0); i-- {
		if r.keys[uint(i)%sentencesBack] == key {
			return i
		}
	}
	return -1
}

func (r *recentSentences) timesSince(key uint32, first int) (times int) {
	for i := max(first, r.count-sentencesBack); i < r.count; i++ {
		if r.keys[i%sentencesBack] == key {
			times++
		}
	}
	return times
}
