package outline

// Statement is a line, with those that continue it, in a language that nests by indentation.
type Statement struct {
	First, Last int // its own tokens
	End         int // the last token of its block, or Last
	Block       []*Statement
}

// Statements returns those at the top, or false if they nest too deeply.
func (c *Code) Statements() ([]*Statement, bool) {
	root := &Statement{}
	open := []*Statement{root}
	for first := 0; first < len(c.Tokens); {
		next := c.Next(first)
		for next < len(c.Tokens) && (!c.At(next).First || c.At(next-1).Is(`\`)) {
			next = c.Next(next)
		}
		for len(open) > 1 && c.At(open[len(open)-1].First).Column >= c.At(first).Column {
			open = open[:len(open)-1]
		}
		statement, parent := &Statement{First: first, Last: next - 1}, open[len(open)-1]
		parent.Block = append(parent.Block, statement)
		if open = append(open, statement); len(open) > maxDepth {
			return nil, false
		}
		for _, outer := range open {
			outer.End = statement.Last
		}
		first = next
	}
	return root.Block, true
}
