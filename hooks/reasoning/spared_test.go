package reasoning

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math/bits"
	"strings"
	"testing"
)

func goCode(w *writer, functions int) string {
	return times(functions, func(int) string {
		return fmt.Sprintf("func load_%s(ctx context.Context, db *sql.DB) error {\n\trows, err := db.QueryContext(ctx, %s)\n"+
			"\tif err != nil {\n\t\treturn fmt.Errorf(\"query failed: %%w\", err)\n\t}\n\tdefer rows.Close()\n\treturn scan(rows, &%s)\n}\n\n",
			w.name(), w.name(), w.name())
	})
}

func pythonCode(w *writer, functions int) string {
	return times(functions, func(int) string {
		return fmt.Sprintf("def test_%s(self):\n    result = self.client.get(%s)\n    if result is None:\n        return\n"+
			"    self.assertEqual(result.status, expected)\n\n", w.name(), w.name())
	})
}

func properName(w *writer) string {
	return string(pick(w, span('A', 26))) + times(3+w.IntN(4), func(int) string { return string(pick(w, span('a', 26))) })
}

func randomBase64(w *writer, size int) string {
	return base64.StdEncoding.EncodeToString([]byte(times(size/8, func(int) string { return string(binary.BigEndian.AppendUint64(nil, w.Uint64())) })))
}

func fenced(code string) string { return "```\n" + code + "```\n\n" }

func grid(size int, open, cell, between, end string) string {
	return strings.Repeat(open+strings.Repeat(cell+between, size-1)+cell+end, size)
}

var healthyShapes = map[string]func(w *writer) string{
	"long prose": func(w *writer) string { return w.prose(100000) },
	"prose quoted twice": func(w *writer) string {
		quote := w.prose(6000)
		return quote + w.prose(1) + quote
	},
	"prose twice with nothing between": func(w *writer) string { return strings.Repeat(w.prose(2000), 2) },
	"a paragraph consulted often": func(w *writer) string {
		quote := w.prose(200)
		return times(15, func(int) string { return quote + w.prose(300) })
	},
	"a verse drafted four times": func(w *writer) string {
		verse := times(6, func(int) string { return w.join(w.words(4)) + "\n" })
		return times(4, func(int) string { return verse + w.prose(1) })
	},
	"code drafted twice": func(w *writer) string {
		code := fenced(goCode(w, 60))
		return code + w.prose(1) + code
	},
	"code drafted twice with no fence": func(w *writer) string {
		code := goCode(w, 15) + pythonCode(w, 15)
		return code + w.prose(1) + code
	},
	"code revised five times": func(w *writer) string {
		code := goCode(w, 6)
		return times(5, func(int) string { return fenced(code+goCode(w, 1)) + w.prose(1) })
	},
	"before and after": func(w *writer) string {
		head, tail := pythonCode(w, 12), pythonCode(w, 12)
		return "Before:\n" + fenced(head+tail) + "After:\n" + fenced(head+pythonCode(w, 1)+tail)
	},
	"a table": func(w *writer) string {
		return "| n | name | state | retries |\n|---|---|---|---|\n" +
			times(150, func(i int) string { return fmt.Sprintf("| %d | %s | passed | 0 |\n", i, w.word()) })
	},
	"a table of ticks": func(w *writer) string {
		return times(60, func(int) string { return "| " + w.word() + strings.Repeat(" | ✅", 12) + " |\n" })
	},
	"a table of numbers": func(w *writer) string {
		return times(120, func(i int) string {
			return fmt.Sprint(i) + times(8, func(int) string { return fmt.Sprint(", ", w.IntN(1000)) }) + "\n"
		})
	},
	"JSON lines": func(*writer) string {
		return times(80, func(i int) string {
			return fmt.Sprintf(`{"id":%d,"url":"https://example.com/api/v1/orders/%d","state":"shipped","notes":null}`+"\n", i, i)
		})
	},
	"indented JSON": func(w *writer) string {
		return times(80, func(int) string {
			return fmt.Sprintf("  {\n    \"name\": %q,\n    \"required\": false,\n    \"visibility\": \"internal\",\n    \"default\": null\n  },\n", w.name())
		})
	},
	"YAML": func(w *writer) string {
		return times(40, func(int) string {
			return fmt.Sprintf("- name: %s\n  image: registry/base:latest\n  restart: always\n  networks:\n    - backend\n", w.name())
		})
	},
	"paths": func(w *writer) string {
		return times(80, func(int) string { return "packages/storefront/src/components/checkout/" + w.name() + ".tsx\n" })
	},
	"a grid of zeros":   func(*writer) string { return grid(25, "", "0", " ", "\n") },
	"a matrix":          func(*writer) string { return grid(20, "[", "0", ", ", "],\n") },
	"an empty board":    func(*writer) string { return grid(19, "", ".", " ", "\n") },
	"a board of marks":  func(*writer) string { return grid(19, "", "x", " ", "\n") },
	"an array of flags": func(*writer) string { return "[" + strings.Repeat("false, ", 64) + "]" },
	"a board after each move": func(w *writer) string {
		board := []byte(grid(9, "", "+", " ", "\n"))
		return times(20, func(i int) string {
			board[i*4*2] = "XO"[i%2]
			return string(board) + w.prose(1)
		})
	},
	"a random grid": func(w *writer) string {
		return times(50, func(int) string { return times(50, func(int) string { return fmt.Sprint(w.IntN(10), " ") }) + "\n" })
	},
	"a hex dump of zeros": func(*writer) string {
		return times(64, func(i int) string {
			return fmt.Sprintf("%08x:%s  ................\n", i*16, strings.Repeat(" 0000", 8))
		})
	},
	"a hex dump": func(w *writer) string {
		return times(256, func(i int) string {
			return fmt.Sprintf("%04x ", i*16) + times(16, func(int) string { return fmt.Sprintf(" %02x", w.IntN(256)) }) + "\n"
		})
	},
	"padding in Base64": func(*writer) string { return "UklGR" + strings.Repeat("A", 600) + "==" },
	"a JavaScript stack overflow": func(*writer) string {
		return "RangeError: Maximum call stack size exceeded\n" + strings.Repeat("    at visit (/app/src/tree.js:41:12)\n", 30)
	},
	"a Python stack overflow": func(*writer) string {
		return strings.Repeat("  File \"/app/tree.py\", line 12, in visit\n    return visit(node.left)\n", 12)
	},
	"a Java stack trace": func(w *writer) string {
		return times(100, func(int) string {
			return fmt.Sprintf("\tat org.example.server.filters.FilterChain.%s(FilterChain.java:%d)\n", w.name(), w.IntN(900))
		})
	},
	"a quoted log": func(*writer) string { return fenced(strings.Repeat("Connection refused.\nRetrying.\n", 30)) },
	"rules and borders": func(w *writer) string {
		return times(30, func(int) string {
			return strings.Repeat(pick(w, []string{"-", "=", "*", "─", "—", "."}), 120) + "\n" + w.sentence() + "\n"
		})
	},
	"a box": func(w *writer) string {
		border := "+" + strings.Repeat(strings.Repeat("-", 20)+"+", 5) + "\n"
		return times(40, func(int) string {
			return border + times(5, func(int) string { return fmt.Sprintf("| %-19s", w.word()) }) + "|\n"
		})
	},
	"a checklist": func(w *writer) string {
		return times(100, func(int) string { return "- [x] " + w.join(w.words(3)) + w.fillers[1] + "\n" })
	},
	"a checklist with stock lines": func(w *writer) string {
		return times(25, func(int) string { return w.join(w.words(3)) + "\n" + strings.Join(w.fillers[:4], "\n") + "\n\n" })
	},
	"the verdicts of a review": func(w *writer) string {
		return times(30, func(int) string { return "- " + pick(w, w.fillers[:3]) + "\n" })
	},
	"unrolled statements": func(*writer) string { return strings.Repeat("step forward;\n", 40) },
	"questions and answers": func(w *writer) string {
		return times(50, func(int) string {
			return strings.Join(w.words(3), w.space) + "? " + pick(w, w.fillers[:3]) + w.space + pick(w, w.fillers[3:]) + "\n"
		})
	},
	"cases in words": func(w *writer) string {
		return times(25, func(i int) string { return fmt.Sprintf(w.template+"\n", i) })
	},
	"cases with stock lines": func(w *writer) string {
		return times(60, func(i int) string {
			return fmt.Sprintf("k = %d: %d\n%s\n\n", i, i*i%11, strings.Join(w.fillers[:3], "\n"))
		})
	},
	"a table of squares": func(*writer) string {
		return times(250, func(i int) string { return fmt.Sprintf("| %d | %d |\n", i, i*i) })
	},
	"the numbers up to 300": func(*writer) string { return times(300, func(i int) string { return fmt.Sprint(i+1, ", ") }) },
	"terse numbered results": func(*writer) string {
		return times(40, func(i int) string { return fmt.Sprintf("Test %d: passed\n", i+1) })
	},
	"numbered cases with results that recur": func(*writer) string {
		return times(40, func(i int) string { return fmt.Sprintf("Case %d:\nremainder %d.\nNot a solution.\n\n", i, i*i%7) })
	},
	"the numbered moves of a puzzle": func(*writer) string {
		return times(63, func(i int) string {
			n := i + 1
			return fmt.Sprintf("%d. Move disk %d from %c to %c.\n", n, bits.TrailingZeros(uint(n))+1, 'A'+n&(n-1)%3, 'A'+(n|(n-1)+1)%3)
		})
	},
	"a chain that grows by a link": func(w *writer) string {
		chain := properName(w)
		return times(45, func(int) string {
			chain += " → " + properName(w)
			return chain + "\n\n"
		})
	},
	"a list written again with a conclusion": func(w *writer) string {
		list := times(40, func(i int) string {
			return fmt.Sprintf("%d. %s is %s's ancestor.\n", i+1, properName(w), properName(w))
		})
		return times(4, func(int) string { return list + w.prose(200) })
	},
	"a task quoted between thoughts": func(w *writer) string {
		task := "“" + w.prose(500) + "”\n\n"
		return times(8, func(int) string { return task + w.prose(160) })
	},
	"an essay drafted twice": func(w *writer) string {
		words := w.words(1500)
		return times(2, func(int) string {
			return times(100, func(i int) string {
				w.Shuffle(15, func(a, b int) { words[i*15+a], words[i*15+b] = words[i*15+b], words[i*15+a] })
				return w.join(words[i*15 : i*15+15])
			})
		})
	},
	"a tic around every sentence": func(w *writer) string {
		return times(300, func(int) string { return "Hmm. " + w.sentence() + pick(w, []string{"Hmm.", "", "Hmm. Hmm."}) + "\n\n" })
	},
	"a word on each line":   func(w *writer) string { return strings.Join(w.vocabulary, "\n") },
	"words between commas":  func(w *writer) string { return strings.Join(w.vocabulary[:600], ", ") },
	"250 words on one line": func(w *writer) string { return strings.Join(w.vocabulary[:250], " ") },
	"a table of translations": func(w *writer) string {
		writers := allWriters(w.Uint64())
		return times(100, func(int) string {
			return times(len(writers), func(i int) string { return "| " + writers[i].word() + " " }) + "|\n"
		})
	},
	"a sentence in a hundred languages": func(w *writer) string {
		return times(100, func(i int) string {
			other := newWriter(scripts[i%len(scripts)], w.Uint64())
			return other.join(other.vocabulary[:8]) + "\n"
		})
	},
	"hashes": func(w *writer) string { return times(400, func(int) string { return fmt.Sprintf("%x ", w.Uint64()) }) },
	"Base64": func(w *writer) string { return randomBase64(w, 9000) },
	"a gene": func(w *writer) string {
		return times(3000, func(int) string { return string(pick(w, []rune("acgt"))) })
	},
	"Morse": func(w *writer) string {
		return times(900, func(int) string { return pick(w, []string{".", "-", "-.", ". ", "- ", "/ "}) })
	},
	"case-by-case arithmetic": func(w *writer) string {
		return times(200, func(i int) string {
			return fmt.Sprintf("%d*%d = %d, mod 13 = %d. %s\n", i, i, i*i, i*i%13, pick(w, w.fillers[:2]))
		})
	},
}

func TestHealthyShapesAreSpared(t *testing.T) {
	rules := Compile(defaults())
	for name, shape := range healthyShapes {
		eachScript(t, name, func(t *testing.T, w *writer) {
			if v := rules.reasoningBlock().Feed(w.prose(300) + shape(w) + "\n\n" + w.prose(300)); v != nil {
				t.Errorf("cut: %+v", v)
			}
		})
	}
}

func TestHealthyShapesAreCutWhenTheyComeAgainAndAgain(t *testing.T) {
	rules := Compile(listFree())
	for name, shape := range healthyShapes {
		w := newWriter(scripts[0], 1)
		if text := shape(w); length(text) < 10000 && rules.reasoningBlock().Feed(repeating(text+"\n")(w, 60000)) == nil {
			t.Errorf("%s: never cut, though it comes again and again", name)
		}
	}
}
