package toolcalls

const (
	ruleOscillation = "oscillation"
	cycleRounds     = 3
	longestCycle    = 16
)

// cycles finds a sequence of calls and results that comes round again and again.
type cycles struct {
	recent [longestCycle]struct{ call, result uint64 } // the latest first
	// echoes[i] counts the latest calls that each equal the call i+1 before them.
	echoes [longestCycle]int
}

func (c *cycles) add(now observation) {
	for i, earlier := range c.recent {
		if earlier.call == now.call && earlier.result == now.result {
			c.echoes[i]++
		} else {
			c.echoes[i] = 0
		}
	}
	copy(c.recent[1:], c.recent[:])
	c.recent[0].call, c.recent[0].result = now.call, now.result
}

// current returns the length of the shortest cycle that has gone round often enough, or 0.
func (c *cycles) current() (period, rounds int) {
	for period = 2; period <= longestCycle; period++ {
		rounds = 1 + c.echoes[period-1]/period
		oneCallOnly := c.echoes[0] >= period-1
		if rounds >= cycleRounds && !oneCallOnly {
			return period, rounds
		}
	}
	return 0, 0
}

// roundsBegun includes the round in progress, and so is how often the latest call has run.
func (c *cycles) roundsBegun(period int) int { return 2 + (c.echoes[period-1]-1)/period }
