package slips

import (
	"regexp"
	"sync"
)

// language says how the slips are written. Each expression is matched against code whose comments and
// strings are blank, and may be empty.
type language struct {
	swallow  string // a handler of every error that does nothing; one for a certain error is a decision
	print    string // a print that is as often for debugging as for the user
	debugger string // what has no use but debugging
	prints   string // anything else that shows that a file talks to the user
	cast     string // a cast that turns type checking off
	private  string // the signature of a function that no other project can call
}

const (
	emptyBlock   = `\s*\{[\s;]*\}`
	catchesAll   = `\bcatch\s*(?:\(\s*(?:final\s+)?(?:\w+\s*:\s*)?\\?(?:Exception|Throwable|\.\.\.)[\s$\w]*\))?` + emptyBlock
	startOfALine = `(?m)^[ \t]*`
)

var java = language{swallow: catchesAll, print: `\bSystem\.out\.print`, prints: `\bSystem\.(?:out|err)\b|\bvoid main\(`}

// languages goes by the name of a file's ecosystem.
var languages = map[string]language{
	"go": {
		swallow:  `\berr != nil\s*\{\s*(?:return (?:[^\n{}()]+, )?nil\s*)?\}`,
		print:    `\bfmt\.Print(?:f|ln)?\(`,
		debugger: startOfALine + `(?:println|spew\.Dump)\(`,
		prints:   `\bos\.Std(?:out|err)\b|\bpackage main\b`,
		private:  `^func (?:\([^)]*\) )?[a-z]`,
	},
	"python": {
		swallow:  `\bexcept(?: (?:Base)?Exception(?: as \w+)?)?:\s*(?:pass\b|\.\.\.)`,
		print:    startOfALine + `p?print\(`,
		debugger: startOfALine + `breakpoint\(\)|\bi?pdb\.set_trace\(\)`,
		prints:   `\bsys\.(?:std(?:out|err)|argv|exit)\b|\b(?:argparse|click|typer)\b|\b__name__ ==|\binput\(|\bfile=`,
		cast:     `\bcast\(\s*(?:\w+\.)?Any\s*,`,
		private:  `^(?:async )?def _[a-z]\w*[a-z0-9]\(`,
	},
	"node": {
		swallow:  `\bcatch\s*(?:\([\w\s:]*\))?` + emptyBlock,
		print:    `\bconsole\.(?:log|dir)\(`,
		debugger: startOfALine + `debugger\b`,
		prints:   `\bconsole\.\w+|\bprocess\.(?:std(?:out|err)|argv|exit)\b`,
		cast:     `\bas (?:any\b|unknown as\b)`,
		private:  `^private\b`,
	},
	"rust": {
		print:    `\be?println!`,
		debugger: `\bdbg!`,
		prints:   `\bstd(?:out|err)\(|\bfn main\(|\be?print!`,
		private:  `^(?:pub\(\w+\) )?(?:const |async |unsafe )*fn `,
	},
	"ruby": {
		swallow:  `\brescue(?: (?:StandardError|Exception))?(?: => \w+)?\s+end\b`,
		print:    startOfALine + `(?:puts|pp)[ (]`,
		debugger: `\bbinding\.(?:pry|irb)\b|` + startOfALine + `(?:byebug|debugger)$`,
		prints:   `\$std(?:out|err)\b|\b(?:STDOUT|STDERR|ARGV)\b`,
	},
	"maven":  java,
	"gradle": java,
	"dotnet": {swallow: catchesAll, debugger: `\bDebugger\.(?:Break|Launch)\(`},
	"php":    {swallow: catchesAll, debugger: startOfALine + `(?:var_dump|dd)\(`},
	"cmake":  {swallow: catchesAll},
}

var compiled sync.Map // of expressions, by their text

// expression compiles a pattern when it is first needed. An empty one matches nothing.
func expression(pattern string) *regexp.Regexp {
	if pattern == "" {
		pattern = `\A\z.`
	}
	known, found := compiled.Load(pattern)
	if !found {
		known, _ = compiled.LoadOrStore(pattern, regexp.MustCompile(pattern))
	}
	return known.(*regexp.Regexp)
}
