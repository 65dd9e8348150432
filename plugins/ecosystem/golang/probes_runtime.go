package golang

import (
	"strconv"
	"strings"

	"github.com/verdict/verdict/sdk"
)

// The code that a probed file gets, in the oldest Go that a module may ask for. Each "§" becomes a prefix that no
// other file of the package has.
//
// A probe finds its test on the stack. That is slow, so one that is reached very often names only the package.
// It reads the log's name each time, since go test's cache takes note only of what is read while tests run.
const (
	probeImports = `; import (§fmt "fmt"; §os "os"; §path "path"; §reflect "reflect"; §runtime "runtime"; §strings "strings"; §sync "sync"; §atomic "sync/atomic")`
	probeRuntime = `
var § struct {
	once   §sync.Once
	log    *§os.File
	dir    string
	seen   §sync.Map
	hits   [$COUNT]int32
	alters [$COUNT]bool
}

func init() { §probe($FIRST) }

func §start() {
	name, alter := §os.Getenv("VERDICT_PROBE_LOG"), §os.Getenv("VERDICT_PROBE_ALTER")
	if name == "" {
		name = "stray"
	}
	for i := range §.alters {
		§.alters[i] = §strings.Contains(alter, §fmt.Sprintf(",%d,", i+$FIRST))
	}
	if §strings.HasSuffix(§os.Args[0], ".test") {
		§.dir, _ = §os.Getwd()
	}
	§.log, _ = §os.OpenFile($FOLDER+"/"+name, §os.O_WRONLY|§os.O_APPEND|§os.O_CREATE, 0600)
}

func §probe(n int) bool {
	const often = 2000
	if hits := &§.hits[n-$FIRST]; §atomic.LoadInt32(hits) < often {
		§.once.Do(§start)
		§os.Getenv("VERDICT_PROBE_LOG")
		line := §fmt.Sprintf("%d\t%s\n", n, §test(§atomic.AddInt32(hits, 1) < often))
		if _, seen := §.seen.LoadOrStore(line, true); !seen {
			if _, err := §.log.WriteString(line); err != nil {
				panic(err)
			}
		}
	}
	return §.alters[n-$FIRST]
}

func §test(byName bool) string {
	if §.dir == "" {
		return "\t"
	}
	var callers [128]uintptr
	frames := §runtime.CallersFrames(callers[:§runtime.Callers(3, callers[:])])
	for inner, more := frames.Next(); more && byName; {
		outer, further := frames.Next()
		if outer.Function == "testing.tRunner" {
			if names := §strings.Split(§path.Base(inner.Function)+".", "."); §strings.HasPrefix(names[1], "Test") {
				return §.dir + "/" + §path.Base(inner.File) + "\t" + names[1]
			}
		}
		inner, more = outer, further
	}
	return §.dir + "/any_test.go\t"
}

func §clear(variable interface{}) {
	value := §reflect.ValueOf(variable).Elem()
	value.Set(§reflect.Zero(value.Type()))
}
`
)

// runtimeInserts returns the code for a file with this many probes.
func (p *prober) runtimeInserts(folder string, count int) []sdk.Insert {
	fill := strings.NewReplacer("§", p.prefix, "$FIRST", strconv.Itoa(p.First), "$COUNT", strconv.Itoa(count), "$FOLDER", strconv.Quote(folder))
	return []sdk.Insert{{At: p.offset(p.Name.End()), Text: fill.Replace(probeImports)}, {At: len(p.text), Text: fill.Replace(probeRuntime)}}
}
