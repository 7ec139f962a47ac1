package hooks

import (
	"fmt"
	"hash/crc32"
	"strings"

	"dsh-repeat-guard/hooks/rule"

	"github.com/google/uuid"
)

// Verdict is the guard's answer to an event. A finding may have no remedy, as when the notes are spent.
type Verdict struct {
	Finding *rule.Finding `json:"-"`
	Remedy  *Remedy       `json:"remedy,omitempty"`
}

// Remedy is a proposal, whole, so that it can be carried out even if the engine dies right after making it.
type Remedy struct {
	// ID is what a Confirmation names.
	ID     int         `json:"id"`
	Action rule.Action `json:"-"`
	Rung   Rung        `json:"-"`
	// Cut is where the loop began. In observe mode it comes alone, and is only confirmed.
	Cut *Cut `json:"cut,omitempty"`
	// Rewrite ends the reply here, and says how it is stored.
	Rewrite *Rewrite `json:"rewrite,omitempty"`
	// Refusal is the error that a call gets in place of running. With a Rewrite, that is the reply's last call.
	Refusal string  `json:"refusal,omitempty"`
	Notice  *Notice `json:"notice,omitempty"`
	// Hold is the answer so far, for a later reply to complete. The bridge keeps it for the turn, and sends it as StepStart.Held.
	// If the turn's last reply gets no verdict in time, the bridge puts it before that reply.
	Hold string `json:"hold,omitempty"`
	// CompactSteps asks to compact that many of the latest steps before the notice is read.
	CompactSteps int  `json:"compactSteps,omitempty"`
	PauseGoal    bool `json:"pauseGoal,omitempty"`
	// FailRun makes a headless run exit with an error.
	FailRun bool `json:"failRun,omitempty"`
	// YieldsTo lists the sources whose message, if one comes first, overrules CompactSteps and FailRun.
	YieldsTo []string `json:"yieldsTo,omitempty"`
	// Log is the line for stderr.
	Log string `json:"log,omitempty"`
	// Receipt lets a later engine record the remedy, if this one dies before it is confirmed. It is opaque.
	Receipt string `json:"receipt,omitempty"`
	// Memo is the session's memo once the remedy is applied.
	Memo *Memo `json:"memo,omitempty"`
}

// Cut names a point in a block, in code points.
type Cut struct {
	Block int `json:"block"`
	Keep  int `json:"keep"`
}

// Rewrite changes a reply before the agent stores it.
type Rewrite struct {
	// Closing follows what the cut kept.
	Closing string `json:"closing,omitempty"`
	// Answer, if set, stands in place of all the reply's answer text, whatever Cut says.
	Answer string `json:"answer,omitempty"`
	// KeepFinish: the reply still ends as the provider said, such as at the output limit, and not as a plain stop.
	KeepFinish bool `json:"keepFinish,omitempty"`
}

// Notice is a message to the model, shown to the user as a folded row.
type Notice struct {
	ID      string       `json:"id"`
	Parts   []NoticePart `json:"parts"`
	Summary string       `json:"summary"`
}

// NoticePart is one block of a notice.
type NoticePart struct {
	Text string `json:"text"`
	// Recap: the step's reasoning follows Text. The part is left out if there was none.
	Recap bool `json:"recap,omitempty"`
}

// Opened says how a request is to be made and watched. Its remedy ends the turn in place of the request.
type Opened struct {
	Verdict
	// Watch: the guard wants the reply's parts and its end, and the History after ReadUpTo.
	Watch    bool   `json:"watch"`
	ReadUpTo string `json:"readUpTo,omitempty"`
	// SendCleaned keeps earlier cleaning in force. CleanLoops and CleanNotices ask for more, first.
	SendCleaned  bool `json:"sendCleaned,omitempty"`
	CleanLoops   bool `json:"cleanLoops,omitempty"`
	CleanNotices bool `json:"cleanNotices,omitempty"`
	// ThinkingOff and Model apply to this request alone.
	ThinkingOff bool   `json:"thinkingOff,omitempty"`
	Model       string `json:"model,omitempty"`
}

// noticeID is a UUID whose first two groups stand for the rule and the rung. A message's source has no room
// for a field of ours, and this lets scan tell from a log what a notice was for, whatever its words.
func noticeID(ruleID string, rung Rung) string {
	return ruleTag(ruleID) + rungTag(rung) + uuid.NewString()[len("00000000-0000-"):]
}

func rungTag(rung Rung) string { return fmt.Sprintf("%04x-", uint16(crc32.ChecksumIEEE([]byte(rung)))) }

func ruleTag(ruleID string) string { return fmt.Sprintf("%08x-", crc32.ChecksumIEEE([]byte(ruleID))) }

// RuleOfNotice returns the rule that one of the guard's messages answered, if its id tells.
func RuleOfNotice(id string) *rule.Rule {
	for _, r := range rule.All() {
		if strings.HasPrefix(id, ruleTag(r.ID)) {
			return r
		}
	}
	return nil
}

// RungOfNotice returns the rung of one of the guard's messages, if its id tells.
func RungOfNotice(id string) Rung {
	r := RuleOfNotice(id)
	for _, rung := range Rungs {
		if r != nil && strings.HasPrefix(id, ruleTag(r.ID)+rungTag(rung)) {
			return rung
		}
	}
	return ""
}

// IsHousekeeping reports a message of the guard's that is no remedy, but only keeps a request valid.
func IsHousekeeping(id string) bool { return strings.HasPrefix(id, ruleTag("")) }
