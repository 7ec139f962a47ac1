package configform

import (
	"cmp"
	"context"
	"sync"
	"time"

	"dsh-repeat-guard/hooks/agents"
	"dsh-repeat-guard/hooks/replay"
	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/text"
)

const shownSessions, shownProblems = 5, 3

// pastScan is the one scan that may run at a time. It can outlast any request, so the page starts it and polls.
type pastScan struct {
	mu          sync.Mutex
	stop        context.CancelFunc // nil unless it is running
	done, total int
	report      *report.Report
}

type scanResult struct {
	Running bool        `json:"running"`
	Done    int         `json:"done"`
	Total   int         `json:"total"`
	Report  *pastReport `json:"report,omitempty"`
}

type pastReport struct {
	report.Waste
	Sessions int           `json:"sessions"`
	Worst    []pastSession `json:"worst"`
	Phrases  []offer       `json:"phrases"`
	Problems []text.Text   `json:"problems"`
}

type pastSession struct {
	report.Waste
	ID       string    `json:"id"` // of the session to resume
	Title    string    `json:"title"`
	Time     time.Time `json:"time,omitzero"`
	Findings int       `json:"findings"`
}

// StartScan begins to scan dsh's sessions, unless that is under way.
func (p *Page) StartScan(struct{}) (result, error) {
	s := &p.scan
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stop != nil {
		return result{}, nil
	}
	options := replay.Options{Agent: agents.Dsh, Home: p.home, Settings: p.store.For, Progress: func(done, total int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.done, s.total = done, total
	}}
	ctx, stop := context.WithCancel(context.Background())
	s.stop, s.done, s.total, s.report = stop, 0, 0, nil
	go func() {
		defer stop()
		found, _ := replay.Scan(ctx, options) // it fails only when stopped
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stop, s.report = nil, found
	}()
	return result{}, nil
}

// StopScan abandons the scan, if one is running.
func (p *Page) StopScan(struct{}) (result, error) {
	p.scan.mu.Lock()
	defer p.scan.mu.Unlock()
	if p.scan.stop != nil {
		p.scan.stop()
	}
	return result{}, nil
}

// Scan returns how far the scan has come, and at its end what it found.
func (p *Page) Scan(struct{}) (scanResult, error) {
	p.scan.mu.Lock()
	defer p.scan.mu.Unlock()
	reply := scanResult{Running: p.scan.stop != nil, Done: p.scan.done, Total: p.scan.total}
	if p.scan.report != nil {
		reply.Report = p.brief(p.scan.report)
	}
	return reply, nil
}

func (p *Page) brief(found *report.Report) *pastReport {
	shown := &pastReport{found.Waste, found.Sessions, []pastSession{}, []offer{}, []text.Text{}}
	for _, s := range found.WorstSessions[:min(shownSessions, len(found.WorstSessions))] {
		shown.Worst = append(shown.Worst, pastSession{s.Waste, cmp.Or(s.Parent, s.ID), s.Title, s.Time, s.FindingCount})
	}
	for _, suggested := range found.SuggestedPhrases {
		shown.Phrases = append(shown.Phrases, p.adding(suggested.Phrase, suggested.Times))
	}
	for _, problem := range found.Problems[:min(shownProblems, len(found.Problems))] {
		shown.Problems = append(shown.Problems, text.New("%s: %s", "%s：%s", problem.File, problem.Cause.Text))
	}
	if more := len(found.Problems) - shownProblems; more > 0 {
		shown.Problems = append(shown.Problems, text.New("Other files that could not be read whole: %d.", "另有 %d 个文件未能完整读取。", more))
	}
	return shown
}
