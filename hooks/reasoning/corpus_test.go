package reasoning

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"dsh-repeat-guard/hooks/rule"
)

type corpusRow struct {
	ID, Label, Kind, Text, Context string
	Where                          rule.Where
	Onset                          int
}

func readCorpus(t *testing.T, name string) (rows []corpusRow) {
	t.Helper()
	folder := os.Getenv("REPEAT_GUARD_CORPUS")
	if folder == "" {
		t.Skip("REPEAT_GUARD_CORPUS is not set")
	}
	file, err := os.Open(filepath.Join(folder, name+".jsonl.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	lines, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var row corpusRow
		if err := decoder.Decode(&row); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	return rows
}

// accuracy counts a loop as caught unless the cut came well before its labelled onset.
func accuracy(rows []corpusRow, where rule.Where) (delays []int, missed, wronglyCut []string) {
	rules := Compile(defaults())
	for _, row := range rows {
		block := Block{Where: cmp.Or(where, row.Where), Context: &Context{}}
		block.Context.AddRequest(row.Context)
		earliest := row.Onset - cmp.Or(map[string]int{"near": 4000}[row.Kind], 1000)
		switch f := rules.Detector(block).Feed(row.Text); {
		case row.Label == "healthy" && f != nil:
			wronglyCut = append(wronglyCut, row.ID+":"+f.Rule.ID)
		case row.Label != "loop":
		case f == nil || f.At < earliest:
			missed = append(missed, row.ID)
		default:
			delays = append(delays, max(f.At-row.Onset, 0))
		}
	}
	slices.Sort(delays)
	return delays, missed, wronglyCut
}

func TestCorpusAccuracy(t *testing.T) {
	for _, want := range []struct {
		file                  string
		where                 rule.Where
		caught, wrong, median int
	}{
		{"reasoning", "", 93, 1, 843},
		{"reasoning", rule.Answer, 88, 2, 1300},
		{"runaways", "", 25, 0, 1100},
		{"runaways", rule.Answer, 24, 0, 1700},
		{"shapes", "", 16, 0, 600},
		{"reports", "", 19, 0, 2700},
	} {
		delays, missed, wronglyCut := accuracy(readCorpus(t, want.file), want.where)
		if len(delays) == 0 {
			t.Fatalf("%s: no loop was caught", want.file)
		}
		median := delays[(len(delays)-1)/2]
		t.Logf("%s %s: %d caught, median delay %d, p90 %d; missed %v; healthy cut %v",
			want.file, want.where, len(delays), median, delays[(len(delays)-1)*9/10], missed, wronglyCut)
		if len(delays) < want.caught || len(wronglyCut) > want.wrong || median > want.median {
			t.Errorf("want %+v", want)
		}
	}
}
