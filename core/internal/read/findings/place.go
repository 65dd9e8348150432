package findings

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/sdk"
)

// place returns the file and line that a finding is about.
func (r *review) place(f *finding) (*string, *int) {
	file, line := r.placeInFields(f.body)
	if file == "" {
		var at int
		file, at = r.placeInText(f)
		line = max(line, at)
	}
	switch {
	case file == "":
		return nil, nil
	case line == 0:
		return &file, nil
	}
	return &file, &line
}

// placeInFields reads fields such as "File:" and "Line:".
func (r *review) placeInFields(body span) (file string, line int) {
	for i := body.from; i < body.to; i++ {
		label, value := r.labelOf(i), r.nodes[i].value
		namesLine := anyOf(label, " line lines linenumber startline ") && !anyOf(label, " end ") || label == "start"
		switch {
		case file == "" && anyOf(label, " file files filename filepath path location locations where 文件 位置 파일 위치 ") && strings.Count(label, " ") < 3:
			var at int
			file, at = findPlace(value)
			line = max(line, at)
			if r.blocks[i].Kind == sdk.Value && !strings.Contains(value, " ") && value != "null" {
				file = cmp.Or(file, value)
			}
		case line == 0 && namesLine:
			line = leadingNumber(strings.TrimLeft(value, "L~ "))
		}
	}
	return file, line
}

// placeInText returns the first file that a finding's opening lines mention, or else the title above it.
func (r *review) placeInText(f *finding) (file string, line int) {
	for i := f.body.from; i < min(f.body.to, f.body.from+4) && file == ""; i++ {
		if !r.nodes[i].hidden && r.blocks[i].Kind != sdk.Code {
			file, line = findPlace(r.blocks[i].Text)
		}
	}
	parent := r.nodes[f.block].parent
	if file == "" && parent >= 0 && len(r.blocks[parent].Text) < 120 && !r.isReportTitle(parent) {
		return findPlace(r.blocks[parent].Text)
	}
	return file, line
}

const extensions = " go js jsx mjs cjs ts tsx py rb rs java kt swift c h cc cpp hpp cs php sh sql md json yaml yml toml hcl tf html css scss vue" +
	" svelte xml proto ex exs dart scala lua nix ps1 txt ini mod "

// findPlace returns the first file named in text, with its line if one follows:
// "a.go:3", "a.go#L3", "a.go (line 3)".
func findPlace(text string) (file string, line int) {
	text = clip(text, 400)
	for at := 0; at < len(text); {
		end := at
		for end < len(text) && (ascii.IsLetter(text[end]) || ascii.IsDigit(text[end]) || strings.IndexByte(`./\_-@+`, text[end]) >= 0) {
			end++
		}
		name, rest := strings.TrimRight(text[at:end], "."), text[end:]
		at = end + 1
		dot := strings.LastIndexByte(name, '.')
		hasExtension := dot > 0 && ascii.IsLower(name[dot+1]) && len(name)-dot <= 7
		if !hasExtension || strings.HasPrefix(name, "//") || strings.HasPrefix(rest, "()") {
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
