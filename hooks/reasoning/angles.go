package reasoning

import "dsh-repeat-guard/hooks/rule"

const (
	// A turn of phrase is worn once it has come this often. It must make up one part in so many of a paragraph.
	wornPhraseTimes, wornPhraseShare = 8, 7
	// So many such paragraphs are a loop. One that names or works out anything, or has no such phrase, undoes a few.
	anglesLimit, otherParagraphCost = 20, 4
	shortestAngle, mostAngleFigures = 80, 2
)

// anglesRule follows thought that keeps trying another angle in nearly the same words: "Alternatively, maybe it is…,
// but without knowing…, I cannot say." Too much of each paragraph is new for the near-repeat rule.
type anglesRule struct {
	run
	// Of the line being read:
	worn, figures int
	isSpecific    bool // it names something, or fills a template with new numbers
}

func (a *anglesRule) weigh(s *stretch) {
	if s.exact.times >= wornPhraseTimes {
		a.worn += s.size
	}
	a.isSpecific = a.isSpecific || s.names > 0 || s.renumbered()
	a.figures += s.figures
}

// judgeAngles takes the end of a line with text. An answer may well have many paragraphs of one form.
func (d *Detector) judgeAngles() {
	a, size := &d.angles, d.history.size-d.line.position
	isAngle := size >= shortestAngle && a.worn*wornPhraseShare >= size && !a.isSpecific && a.figures <= mostAngleFigures
	a.worn, a.figures, a.isSpecific = 0, 0, false
	if !isAngle || !d.texture.isProse() || d.fence.open() || d.block.Where != rule.Reasoning {
		a.fall(otherParagraphCost)
	} else if a.rise(1, &stretch{from: d.line.start, end: d.history.size, size: size}); a.reaches(anglesLimit * d.scale) {
		d.report(loop{rule: rule.Rewording, run: a.run, from: a.from, end: d.at - 1, unit: size, sampleSize: size, sampleBack: size})
	}
}
