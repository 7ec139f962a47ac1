package replay

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

const (
	benchSessions = 500
	// A turn is 1 message from the user, 20 from the model and 19 from tools.
	benchTurns, benchStepsPerTurn = 4, 20
)

// BenchmarkScan times the built command on 80,000 generated messages, and on ten times as many, against
// `zstd -dc | jq .type`. Run it with scripts/bench scan.
func BenchmarkScan(b *testing.B) {
	binary, folder := build(b), save(b)
	files, expanded := generateLogs(b, folder)
	b.Logf("1x is %d sessions and %d MB of JSON", len(files), expanded>>20)

	var baseline, once time.Duration
	b.Run("zstd+jq", func(b *testing.B) {
		baseline = zstdAndJQ(b, files)
	})
	scanAll := func(b *testing.B, path string, copies int) time.Duration {
		took, output := measure(b, binary, "scan", "--json", path)
		var totals struct{ Sessions, Messages, LoopChars int }
		if err := json.Unmarshal(output, &totals); err != nil || totals.Messages != copies*80_000 || totals.LoopChars == 0 {
			b.Fatalf("%+v, %v", totals, err)
		}
		return took
	}
	b.Run("1x", func(b *testing.B) {
		once = scanAll(b, filepath.Join(folder, "0"), 1)
		b.ReportMetric(once.Seconds()/baseline.Seconds(), "times-the-cpu")
	})
	b.Run("10x", func(b *testing.B) {
		b.ReportMetric(scanAll(b, folder, 10).Seconds()/once.Seconds(), "times-as-long")
	})
}

func zstdAndJQ(b *testing.B, files []string) time.Duration {
	for _, program := range []string{"sh", "zstd", "jq"} {
		if _, err := exec.LookPath(program); err != nil {
			b.Skip(err)
		}
	}
	cpu, _ := measure(b, "sh", append([]string{"-c", `zstd -dc "$@" | jq .type >/dev/null`, "sh"}, files...)...)
	return cpu
}

// BenchmarkCorpus gives the built command real turns as compressed logs, and real reasoning as rows:
//
//	REPEAT_GUARD_CORPUS=FOLDER go test -run '^$' -bench Corpus -benchtime 10x ./hooks/replay
func BenchmarkCorpus(b *testing.B) {
	corpus := os.Getenv("REPEAT_GUARD_CORPUS")
	if corpus == "" {
		b.Skip("REPEAT_GUARD_CORPUS names no corpus")
	}
	binary, folder := build(b), b.TempDir()
	prepare := exec.Command("sh", "-c", `"$1/as-logs" "$1/turns.jsonl.gz" logs && zstd -q --rm logs/* && gzip -dc "$1/reasoning.jsonl.gz" >rows`, "sh", corpus)
	prepare.Dir = folder
	if output, err := prepare.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	logs, _ := filepath.Glob(filepath.Join(folder, "logs", "*"))
	rows := filepath.Join(folder, "rows")
	var baseline time.Duration
	compare := func(args ...string) func(*testing.B) {
		return func(b *testing.B) {
			cpu, _ := measure(b, binary, args...)
			b.ReportMetric(cpu.Seconds()/baseline.Seconds(), "times-the-cpu")
		}
	}
	b.Run("zstd+jq", func(b *testing.B) { baseline = zstdAndJQ(b, logs) })
	b.Run("scan", compare("scan", "--json", filepath.Join(folder, "logs")))
	b.Run("gzip", func(b *testing.B) { baseline, _ = measure(b, "sh", "-c", `gzip -c "$0" >/dev/null`, rows) })
	b.Run("check", compare("check", "--jsonl", rows))
}

// BenchmarkCheck gives the built command 64 MiB: as a plain text, as rows, and as one row.
func BenchmarkCheck(b *testing.B) {
	binary, random := build(b), rand.New(rand.NewPCG(1, 0))
	var plain, rows bytes.Buffer
	for rows.Len() < 64<<20 {
		block := prose(random, 10_000)
		plain.WriteString(block)
		rows.Write(append(marshal(object{"id": 1, "text": block}), '\n'))
	}
	oneRow := marshal(object{"id": 1, "text": plain.String()[:60<<20]})
	for name, input := range map[string][]byte{"text": plain.Bytes(), "rows": rows.Bytes(), "one-row": oneRow} {
		b.Run(name, func(b *testing.B) {
			measure(b, binary, "check", fmt.Sprint("--jsonl=", name != "text"), writeFile(b, filepath.Join(b.TempDir(), name), input))
		})
	}
}

func build(b *testing.B) (binary string) {
	b.Setenv("DSH_HOME", b.TempDir())
	binary = filepath.Join(b.TempDir(), "dsh-repeat-guard.exe")
	if output, err := exec.Command("go", "build", "-o", binary, "dsh-repeat-guard").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return binary
}

// measure returns and reports a program's CPU time and, on Linux, its peak memory.
func measure(b *testing.B, program string, args ...string) (each time.Duration, output []byte) {
	var cpu time.Duration
	peakKB := 0
	for b.Loop() {
		var stdout bytes.Buffer
		command := exec.Command(program, args...)
		command.Stdout, command.Stderr = &stdout, os.Stderr
		if err := command.Start(); err != nil {
			b.Fatal(err)
		}
		exited := make(chan error)
		go func() { exited <- command.Wait() }()
		// The figure in rusage would include this process's own memory, inherited at the fork.
		for running := true; running; {
			select {
			case err := <-exited:
				if running = false; err != nil {
					b.Fatal(err)
				}
			case <-time.After(2 * time.Millisecond):
				status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
				_, peak, _ := strings.Cut(string(status), "VmHWM:")
				_, _ = fmt.Sscan(peak, &peakKB)
			}
		}
		cpu += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
		output = stdout.Bytes()
	}
	b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s")
	if program != "sh" && peakKB > 0 {
		b.ReportMetric(float64(peakKB)/1024, "peak-MB")
	}
	return cpu / time.Duration(b.N), output
}

// generateLogs writes ten copies of the sessions, under different ids, and describes the first.
func generateLogs(b *testing.B, folder string) (files []string, expanded int) {
	for i := range benchSessions {
		w := generateSession(i)
		expanded += len(w.plain())
		events := w.eventFrames()
		for n := range 10 {
			w.header["id"] = fmt.Sprintf("session-%d-%d", n, i)
			path := filepath.Join(folder, fmt.Sprint(n), w.header["id"].(string), "session.jsonl.zstd")
			if writeFile(b, path, append(frame(w.headerLine()), events...)); n == 0 {
				files = append(files, path)
			}
		}
	}
	return files, expanded
}

// generateSession makes a coding session. A fifth are in format 0, and one step in 200 loops.
func generateSession(seed int) *logWriter {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	w := newLog([]int{0, 4, 4, 4, 4}[seed%5], "").titled(prose(random, 10))
	for range benchTurns {
		w.ask(prose(random, 200))
		for step := range benchStepsPerTurn {
			w.contextTokens += 2500
			s := said{think: prose(random, 1000), toolMilliseconds: 300}
			if random.IntN(200) == 0 {
				s.think += "\n\n" + strings.Repeat([]string{verse, "马上动手。\n\n", passage}[random.IntN(3)], 100)
			}
			if step == benchStepsPerTurn-1 {
				s.say = prose(random, 600)
			} else {
				s.tool = []string{"read", "bash", "bash", "edit", "grep"}[random.IntN(5)]
				s.args = string(marshal(object{"command": prose(random, 150), "description": prose(random, 10)}))
				s.result, s.isError = prose(random, 2500), random.IntN(15) == 0
			}
			w.steps(s)
		}
		w.end("completed")
	}
	return w
}

var proseWords = strings.Fields(thought + passage + "测试 函数 返回 错误 需要 检查 配置 文件 handler.go parse(input) err != nil 404 v2.1 `make`")

// prose has a new name now and then, as real work does.
func prose(random *rand.Rand, meanLength float64) string {
	var text strings.Builder
	for length := int(meanLength*random.ExpFloat64()) + 20; text.Len() < length; {
		if text.WriteString(proseWords[random.IntN(len(proseWords))]); random.IntN(12) == 0 {
			text.WriteString(strconv.FormatInt(random.Int64N(1<<24), 36))
		}
		text.WriteString([]string{".\n\n", ". ", ", ", " "}[min(3, random.IntN(25))])
	}
	return text.String()
}
