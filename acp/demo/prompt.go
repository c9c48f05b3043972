package demo

import (
	"encoding/base64"
	"fmt"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
)

type prompt []sdk.ContentBlock

func (p prompt) text() string {
	var texts []string
	for _, block := range p {
		if block.Text != nil {
			texts = append(texts, block.Text.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// describe gives the text exactly as it came, and a line for each attachment, in Markdown.
func (p prompt) describe() string {
	var b strings.Builder
	if text := p.text(); text != "" {
		fence := "```"
		for strings.Contains(text, fence) {
			fence += fence
		}
		fmt.Fprintf(&b, "%s\n%s\n%s\n", fence, text, fence)
	}
	for _, block := range p {
		switch {
		case block.Image != nil:
			size := base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(block.Image.Data, "=")))
			fmt.Fprintf(&b, "- an image (%s, %d bytes)\n", block.Image.MimeType, size)
		case block.ResourceLink != nil:
			fmt.Fprintf(&b, "- a link to `%s`\n", block.ResourceLink.Name)
		case block.Text == nil:
			b.WriteString("- an attachment\n")
		}
	}
	return b.String()
}
