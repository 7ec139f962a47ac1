package report

// How sure a kind of finding is to be real spinning.
const (
	High   = "high"
	Medium = "medium"
	Low    = "low"
)

// Kind sums up the findings of one kind.
type Kind struct {
	Kind       string `json:"kind"`
	Confidence string `json:"confidence"`
	Meaning    string `json:"meaning"`
	Findings   int    `json:"findings"`
	Waste
}

// kinds is a plain array so that it costs the live engine nothing at start-up.
var kinds = [...]struct{ name, confidence, meaning string }{
	{"singing", High, "filler lines, over and over"},
	{"cycle", High, "a passage, word for word"},
	{"flood", High, "one character or word"},
	{"near-repeat", Medium, "a passage, with small changes"},
	{"counter", Medium, "only the numbers change"},
	{"answer-loop", Medium, "a repeating answer; may be wanted"},
	{"filler", Low, "a lone filler; no loop followed"},
	{"length", Low, "past maxReasoningChars"},
	{"cut", Medium, "cut live; may have become a loop"},
	{"repeat", High, "same call, same result"},
	{"oscillation", High, "calls going round in a cycle"},
	{"polling", High, "fast polls, same reply"},
	{"futile-retry", Medium, "failing call after failing call"},
	{"no-progress", Medium, "searches that find nothing"},
	{"unfinished", High, "stopped with reasoning only"},
	{"output-limit", High, "reasoned up to the output limit"},
}

// KindNamed returns an empty summary of a kind.
func KindNamed(name string) Kind {
	for _, kind := range kinds {
		if kind.name == name {
			return Kind{Kind: name, Confidence: kind.confidence, Meaning: kind.meaning}
		}
	}
	return Kind{Kind: name, Confidence: Medium}
}
