package sessionlog

import (
	"cmp"
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
)

const (
	maxBlocks = 10_000
	// maxDepth is that of the content of a wrapped result, in levels of JSON.
	maxDepth = 5
)

// A delta may end inside a character.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// content is that of a message, as either agent writes it: a list of blocks, or a bare string.
type content []contentBlock

type contentBlock struct {
	Type      string    `json:"type"`
	Text      string    `json:"text"`
	Thinking  string    `json:"thinking"`
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Arguments arguments `json:"arguments"`
	// dsh before format 4 wraps a result in a block.
	Content content `json:"content"`
	IsError bool    `json:"isError"`
	CallID  string  `json:"toolCallId"`
	// Rest tells one screenshot from another.
	Rest jsontext.Value `json:",embed"`
}

func (c *content) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if in.StackDepth() > maxDepth {
		return errors.New("blocks within blocks")
	}
	if in.PeekKind() != '[' {
		*c = content{{Type: "text"}}
		return json.UnmarshalDecode(in, &(*c)[0].Text)
	}
	blocks := 0
	return eachElement(in, func(block contentBlock) error {
		*c = append(*c, block)
		if blocks += 1 + len(block.Content); blocks > maxBlocks {
			return errors.New("too many blocks")
		}
		return nil
	})
}

// eachElement reads an array without holding it: decoded, a line of empty objects would take fifty times its size.
func eachElement[T any](in *jsontext.Decoder, visit func(T) error) error {
	_, err := in.ReadToken()
	for err == nil && in.PeekKind() != ']' {
		var element T
		if err = json.UnmarshalDecode(in, &element); err == nil {
			err = visit(element)
		}
	}
	if err == nil {
		_, err = in.ReadToken()
	}
	return err
}

func (c content) text() string {
	texts := make([]string, len(c))
	for i, block := range c {
		texts[i] = cmp.Or(block.Text, block.Content.text(), string(block.Rest))
	}
	return strings.Join(texts, "\n")
}

// blocks returns those that a model writes.
func (c content) blocks() (blocks []Block) {
	for _, block := range c {
		switch block.Type {
		case "reasoning", "thinking":
			blocks = append(blocks, Block{Where: rule.Reasoning, Text: cmp.Or(block.Text, block.Thinking)})
		case "text":
			blocks = append(blocks, Block{Where: rule.Answer, Text: block.Text})
		case "tool-call", "toolCall":
			blocks = append(blocks, Block{rule.Arguments, string(block.Arguments), block.Name, block.ID})
		}
	}
	return blocks
}

// arguments are a string of JSON, or that JSON itself.
type arguments string

func (a *arguments) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if in.PeekKind() == '"' {
		return json.UnmarshalDecode(in, (*string)(a))
	}
	value, err := in.ReadValue()
	*a = arguments(value)
	return err
}

// IsMarked reports a text that opens as the guard's own do.
func IsMarked(s string) bool { return strings.HasPrefix(strings.TrimSpace(s), hooks.Marker) }

func isMarkedAnswer(b Block) bool { return b.Where == rule.Answer && IsMarked(b.Text) }
