package reasoning

const (
	// shortSentence is 40 Latin or 15 Chinese characters, spaces aside.
	shortSentence = 40 * latinWidth
	// sentencesBack is how many sentences back a repeat is looked for.
	sentencesBack = 64
	// refrainTimes is how often one sentence must come, so that quoting a list or a verse is no song.
	refrainTimes = 4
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
	keys       [sentencesBack]uint32 // of the latest sentences
	count      int                   // sentences read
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
	key := uint32(scatter(s.hash)>>32) | 1
	current, earlier := g.count, g.find(key)
	var followed uint32
	if earlier >= 0 {
		followed = g.followed[earlier%sentencesBack]
	}
	g.followed[current%sentencesBack] = 0
	g.keys[current%sentencesBack] = key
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
		case s.isShort() && !s.checklist && !s.figures:
			cost = shape.shortCost
		}
		g.songs[i].fall(cost * weight)
	}
}

// find returns the number of the latest sentence with this key, or -1.
func (g *singingRule) find(key uint32) int {
	for i := g.count - 1; i >= max(g.count-sentencesBack, 0); i-- {
		if g.keys[uint(i)%sentencesBack] == key {
			return i
		}
	}
	return -1
}

func (g *singingRule) timesSince(key uint32, first int) (times int) {
	for i := max(first, g.count-sentencesBack); i < g.count; i++ {
		if g.keys[uint(i)%sentencesBack] == key {
			times++
		}
	}
	return times
}
