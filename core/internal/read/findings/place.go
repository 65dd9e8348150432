package findings

import (
	"strconv"
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/sdk"
)

// place returns the file and line that a finding is about.
func (r *review) place(f *finding) (*string, *int) {
	var file, mentioned string
	var line, mentionedLine int
	for i := f.body.from; i < f.body.to; i++ {
		n := &r.nodes[i]
		label, value := r.labelOf(i), n.value
		switch {
		case n.hidden || r.blocks[i].Kind == sdk.Code:
		case file == "" && anyOf(label, " file files filename filepath path location locations where 文件 位置 파일 위치 ") && strings.Count(label, " ") < 3:
			var at int
			if file, at = findPlace(value); file == "" && r.blocks[i].Kind == sdk.Value && !strings.Contains(value, " ") && value != "null" {
				file = value
			}
			line = max(line, at)
		case line == 0 && (anyOf(label, " line lines linenumber startline ") && label != "end line" && label != "line end" || label == "start"):
			line = leadingNumber(strings.TrimLeft(value, "L~ "))
		case mentioned == "" && i < f.body.from+4:
			mentioned, mentionedLine = findPlace(r.blocks[i].Text)
		}
	}
	if parent := r.nodes[f.block].parent; file == "" && mentioned == "" && parent >= 0 && len(r.blocks[parent].Text) < 120 && !r.isReportTitle(parent) {
		mentioned, mentionedLine = findPlace(r.blocks[parent].Text)
	}
	if file == "" {
		file, line = mentioned, max(line, mentionedLine)
	}
	switch {
	case file == "":
		return nil, nil
	case line == 0:
		return &file, nil
	}
	return &file, &line
}

const extensions = " go js jsx mjs cjs ts tsx py rb rs java kt swift c h cc cpp hpp cs php sh sql md json yaml yml toml hcl tf html css scss vue" +
	" svelte xml proto ex exs dart scala lua nix ps1 txt ini mod "

// findPlace returns the first file named in text, with its line if one follows:
// "a.go:3", "a.go#L3", "a.go (line 3)".
func findPlace(text string) (file string, line int) {
	text = clip(text, 400)
	for at := 0; at < len(text); {
		end := at
		for end < len(text) && (text[end]|0x20-'a' < 26 || ascii.IsDigit(text[end]) || strings.IndexByte(`./\_-@+`, text[end]) >= 0) {
			end++
		}
		name, rest := strings.TrimRight(text[at:end], "."), text[end:]
		at = end + 1
		dot := strings.LastIndexByte(name, '.')
		if dot <= 0 || dot+1 == len(name) || name[dot+1]-'a' >= 26 || len(name)-dot > 7 || strings.HasPrefix(name, "//") || strings.HasPrefix(rest, "()") {
			continue
		}
		line = 0
		for _, joint := range [...]string{":", ":L", "#L", " line ", ", line ", " (line ", " lines ", " (lines ", " at line ", " L"} {
			if number, ok := strings.CutPrefix(rest, joint); ok {
				line = max(line, leadingNumber(number))
			}
		}
		if line > 0 || strings.Contains(name, "/") || (oneOf(name[dot+1:], extensions) && !oneOf(name, " Node.js Next.js Vue.js ")) {
			return name, line
		}
	}
	return "", 0
}

func leadingNumber(text string) int {
	end := 0
	for end < min(len(text), 9) && ascii.IsDigit(text[end]) {
		end++
	}
	n, _ := strconv.Atoi(text[:end]) // no digits is 0
	return n
}
