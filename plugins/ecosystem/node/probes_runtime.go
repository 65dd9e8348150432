package node

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/verdict/verdict/sdk"
)

// probeRuntime is a function declaration, so that it can be called before the end of the file is reached. It has
// no import, which would be wrong in either a script or a module, and is old enough for any transpiler.
//
// Each runner has its own place for the test that is running. Mocha has none, so it is given one.
const probeRuntime = `
;function __verdict(n) {
  var scope = globalThis, own = __verdict.own;
  if (!own) {
    var node = scope.process, load = node.getBuiltinModule || require;
    own = __verdict.own = {
      seen: {}, append: load("fs").appendFileSync, alter: node.env.VERDICT_PROBE_ALTER || "",
      log: %s + "/" + (node.env.VERDICT_PROBE_LOG || "stray"), file: node.env.NODE_TEST_CONTEXT ? node.argv[1] : ""
    };
    var modules = load("module")._cache || {};
    Object.keys(modules).filter(function (file) { return /\/mocha\/lib\/runnable\.js$/.test(file) }).forEach(function (file) {
      var exported = modules[file].exports, runnable = (exported.Runnable || exported).prototype, run = runnable && runnable.run;
      if (run && !run.isProbed) (runnable.run = function () { scope.__verdictMocha = this; return run.apply(this, arguments) }).isProbed = true;
    });
  }
  var vitest = scope.__vitest_worker__, jest = (scope[Symbol.for("$$jest-matchers-object")] || {}).state, mocha = scope.__verdictMocha;
  var file = own.file, name = "";
  if (vitest) file = vitest.filepath, name = vitest.current && vitest.current.type === "test" && vitest.current.name;
  else if (jest) file = jest.testPath, name = jest.currentTestName;
  else if (mocha) file = mocha.file, name = mocha.type === "test" && mocha.title;
  var last = own.seen[n];
  if (!last || last.file !== file || last.name !== name) {
    last = own.seen[n] = { file: file, name: name, alters: own.alter.indexOf("," + n + ",") >= 0 };
    (0, own.append)(own.log, n + "\t" + (file || "") + "\t" + (name && !/[\t\n]/.test(name) ? name : "") + "\n");
  }
  return last.alters;
}
%s;
`

// runtimeInserts turns the type checker off for the file, since probes keep it from narrowing types.
func (p *prober) runtimeInserts(folder string) []sdk.Insert {
	quoted, _ := json.Marshal(folder) // a string always can be
	top := len(p.Text) - len(strings.TrimPrefix(p.Text, "\ufeff"))
	if strings.HasPrefix(p.Text[top:], "#!") {
		top = strings.IndexByte(p.Text, '\n') + 1
	}
	return []sdk.Insert{{At: top, Text: "// @ts-nocheck\n"}, {At: len(p.Text), Text: fmt.Sprintf(probeRuntime, quoted, p.call())}}
}
