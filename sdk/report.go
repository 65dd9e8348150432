package sdk

// Report is an agent's answer, decoded and split into blocks.
type Report struct {
	Source string  // the text with its markup: UTF-8, "\n" line ends, no colour codes
	Blocks []Block // a tree in reading order; a block's descendants follow it directly
}

// Block is one line of prose, a piece of code, or a part of a table or of JSON.
type Block struct {
	Kind   BlockKind
	Line   int // where the block starts in Source, from 1
	Parent int // the section, item, introducing line, row or JSON value above; -1 at the top

	// Text is free of emphasis, backticks, bullets, link targets and emoji.
	// Only Code and Value blocks can hold several lines. Table, Row, Object,
	// Array and Rule blocks have no text.
	Text string

	Label    string // a Cell's column header; the key of a member of a JSON object
	Level    int    // a Heading's level, 1 to 6
	Lead     int    // how many bytes at the start of Text were bold
	Marker   string // an Item's bullet or number, such as "-" or "2."
	Emoji    string // the emoji that were taken out of Text
	Language string // a fence's language, in lower case; also on fenced JSON's outermost block

	Code   []Span // the parts of Text that were inline code
	Struck []Span // the parts of Text that were struck through

	Continues   bool // goes on from the line above, with no blank line between
	Quoted      bool // in a "> " quotation
	Aside       bool // not the answer: thinking, tool output, a comment or an echoed prompt
	FrontMatter bool // a line of YAML front matter
	Checked     bool // an Item with "[x]"
	Unchecked   bool // an Item with "[ ]"
}

// Span is a range of bytes in a block's text. End is exclusive.
type Span struct{ Start, End int }

// BlockKind says what a block is. Ignore kinds that you do not know.
type BlockKind int

// Headings and titles are the parents of their sections. A line that ends in a
// colon is the parent of the list, table or code that it introduces.
const (
	Line    BlockKind = iota // a line of a paragraph
	Heading                  // "## Text", or underlined text
	Title                    // a wholly bold line
	Item                     // the first line of a list item
	Code                     // fenced or indented code, or JSON that is not whole
	Rule                     // "---"
	Table                    // the parent of rows; its header is in the cells' labels
	Row                      // the parent of cells
	Cell                     // a table cell
	Object                   // a JSON object, bare or fenced
	Array                    // a JSON array
	Value                    // a JSON string (unquoted), number, true, false or null
)

// Children returns the indexes of the blocks directly beneath block i.
// Children(-1) gives the top level.
func (r *Report) Children(i int) []int {
	var children []int
	for j := i + 1; j < len(r.Blocks) && r.Blocks[j].Parent >= i; j++ {
		if r.Blocks[j].Parent == i {
			children = append(children, j)
		}
	}
	return children
}
