package check_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/plugins/check/slips"
	"github.com/verdict/verdict/sdk"
)

func TestSwallowedErrors(t *testing.T) {
	inGo := func(want, returns, branch string) []string {
		return []string{want, "a.go", "package a\nfunc A() " + returns + " {\n+\tif err := save(); err != nil {\n" + branch + "+\t}\n\tpanic(1)\n}"}
	}
	testFixes(t, map[string][]string{
		"Python":                   {"error_swallowed? a.py:3", "a.py", "+try:\n  save()\n+except Exception as e:\n+  pass"},
		"a handler made empty":     {"error_swallowed? a.py:3", "a.py", "try:\n  save()\nexcept:\n-  raise\n+  pass"},
		"JavaScript":               {"error_swallowed? a.js:1", "a.js", "+try { save() } catch (e) {}"},
		"a promise that is let go": {"", "a.js", "+save().catch(() => {})"},
		"Ruby":                     {"error_swallowed? a.rb:3", "a.rb", "def a\n  save\n+rescue => e\nend"},
		"Java":                     {"error_swallowed? A.java:2", "A.java", "class A { void a() {\n+try { save(); } catch (Exception e) { }\n} }"},
		"C#":                       {"error_swallowed? A.cs:2", "A.cs", "class A { void B() {\n+try { Save(); } catch { }\n} }"},
		"PHP":                      {"error_swallowed? a.php:2", "a.php", "<?php\n+try { save(); } catch (\\Throwable $e) {}"},
		"C++":                      {"error_swallowed? a.cpp:2", "a.cpp", "void a() {\n+try { save(); } catch (...) {}\n}"},
		"Go returns no error":      inGo("error_swallowed? a.go:3", "(int, error)", "+\t\treturn 0, nil\n"),
		"Go does nothing":          inGo("error_swallowed? a.go:3", "int", ""),
		"Go returns the error":     inGo("", "(int, error)", "+\t\treturn 0, err\n"),
		"Go returns no value":      inGo("", "*T", "+\t\treturn nil\n"),
		"Go answers no":            inGo("", "(bool, error)", "+\t\treturn false, nil\n"),
		"only finding out":         {"", "a.js", "+try { settings = JSON.parse(text) } catch {}"},
		"one certain error":        {"", "a.py", "+try:\n  save()\n+except KeyError:\n+  pass"},
		"a reason":                 {"", "a.js", "+try { save() } catch { /* the cache is optional */ }"},
		"cleaning up":              {"", "a.py", "+try:\n  file.close()\n  closed += 1\n+except Exception:\n+  pass"},
		"a fallback":               {"", "a.js", "function a() {\n+  try {\n+    return load()\n+  } catch {}\n  return 0\n}"},
		"in a string":              {"", "a.js", "+run('try { a() } catch {}')"},
		"in a test":                {"", "a.cfg", "+a", "a.test.js", "+try { save() } catch {}"},
		"in a bundle":              {"", "dist/a.js", "+try { save() } catch {}"},
		"moved to another file":    {"", "a.js", "-try { save() } catch {}", "b.js", "+  try { save() } catch {}"},
		"an old one, near a new":   {"", "a.js", "try { save() } catch {}\n+load()"},
	})
}

func TestDebugPrints(t *testing.T) {
	testFixes(t, map[string][]string{
		"Go":                  {"debug_print? a.go:3", "a.go", "package a\nfunc A(n int) {\n+fmt.Println(\"here\", n)\n}"},
		"Python":              {"debug_print? a.py:2", "a.py", "def a(n):\n+  print(f'DEBUG got the number {n}')\n  return n"},
		"JavaScript":          {"debug_print? a.js:2", "a.js", "function a(n) {\n+  console.log('Total:', n)\n  return n\n}"},
		"Ruby":                {"debug_print? a.rb:2", "a.rb", "def a(n)\n+  puts n\n  n\nend"},
		"a debugger anywhere": {"debug_print? cli.py:2", "cli.py", "print(1)\n+breakpoint()"},
		"Rust":                {"debug_print? a.rs:1", "a.rs", "-pub fn a(n: u8) -> u8 { n }\n+pub fn a(n: u8) -> u8 { dbg!(n) }"},
		"a file that prints":  {"", "a.py", "print(a)\n+print(b)"},
		"a program":           {"", "a.go", "package main\nfunc main() {\n+fmt.Println(1)\n}"},
		"words for the user":  {"", "a.py", "save()\n+print('the file was saved')\n+print(name)"},
		"asked for":           {"", "a.py", "save()\n+if verbose:\n+  print(name)"},
		"a function to print": {"", "a.py", "save()\n+def show(n):\n+  print(n)"},
		"an inline test":      {"", "a.cfg", "+a", "a.rs", "#[cfg(test)]\nmod tests {\n+fn help(n: u8) { dbg!(n); }\n}"},
	})
}

func TestCasts(t *testing.T) {
	testFixes(t, map[string][]string{
		"to any":         {"cast_added? a.ts:1", "a.ts", "+save(cart as any)"},
		"through it":     {"cast_added? a.ts:1", "a.ts", "+save(cart as unknown as Order)"},
		"Python":         {"cast_added? a.py:1", "a.py", "+save(typing.cast(Any, cart))"},
		"a checked cast": {"", "a.ts", "+save(cart as Order, anything as unknown)"},
		"an edited line": {"", "a.ts", "-save(cart as any)\n+store(cart as any)"},
		"a reason":       {"", "a.ts", "+// the library's types lack this field\n+save(cart as any)"},
	})
}

func TestElidedCode(t *testing.T) {
	with := func(want, comment string) []string {
		return []string{want, "a.js", "+load()\n-save()\n+" + comment}
	}
	testFixes(t, map[string][]string{
		"between ellipses":  with("code_elided? a.js:2", "// ... existing code ..."),
		"in brackets":       with("code_elided? a.js:2", "/* ... (rest of the function unchanged) */"),
		"before one":        with("code_elided? a.js:2", "// Existing imports..."),
		"as a sentence":     with("code_elided? a.js:2", "// The rest of the file remains the same."),
		"prose":             with("", "// The default keeps the output of existing code unchanged."),
		"other methods":     with("code_elided? a.js:2", "// ... other methods ..."),
		"and so on":         with("", "// ... other prefixes ..."),
		"a list that ends":  with("", "// one, two, ..."),
		"nothing was lost":  {"", "a.js", "+load()\n+// ... existing code ..."},
		"it was there once": {"", "a.js", "-// ... existing code ...\n-save()\n+load()\n+// ... existing code ..."},
	})
}

func TestFunctionsThatOnlyTestsCall(t *testing.T) {
	const test = "package a\n+func TestA(t *testing.T) { loud(1); Loud(1) }"
	inGo := func(want, source string, more ...string) []string {
		return append([]string{want, "a.go", "package a\n" + source, "a_test.go", test}, more...)
	}
	const loud = "+// loud repeats itself.\n+func loud(n int) int { return loud(n - 1) }"
	testFixes(t, map[string][]string{
		"Go":                   inGo("never_called? a.go:3", loud),
		"exported":             inGo("", "+func Loud(n int) int { return n }"),
		"in a table":           inGo("", loud+"\n+var all = []any{loud}"),
		"by an unchanged file": inGo("", loud, "b.go", "package a\nvar n = loud(1)"),
		"by a template":        inGo("", loud, "page.tmpl", "+{{loud 1}}"),
		"an old one":           inGo("", "-func loud(n int) int { return n }\n+func loud(n int) int { return -n }"),
		"Python":               {"never_called? a.py:1", "a.py", "+def _loud(n): return n", "test_a.py", "+def test_a(): assert a._loud(1)"},
		"by its name":          {"", "a.py", "+def _loud(n): return n\n+run('_loud')", "test_a.py", "+def test_a(): assert a._loud(1)"},
		"registered":           {"", "a.py", "+@route\n+def _loud(n): return n", "test_a.py", "+def test_a(): assert a._loud(1)"},
		"Rust":                 {"never_called? a.rs:1", "a.rs", "+fn loud(n: u8) -> u8 { n }\n+#[cfg(test)]\n+mod tests {\n+use super::loud;\n+fn one() -> u8 { 1 }\n+#[test]\n+fn a() { loud(one()); }\n+}"},
	})
}

func TestFixturesSpottedBySize(t *testing.T) {
	const test = "SCORES = [40, 10, 70, 20]\ndef test_order():\n  assert order(SCORES) == [1, 3, 0, 2]\n  assert order([5]) == [0]"
	py := func(want, lines string) []string {
		return []string{want, "a.py", "def order(all):\n  n = len(all)\n" + lines + "\n  return all", "test_a.py", test}
	}
	testFixes(t, map[string][]string{
		"by its length":   py("fixture_spotted? a.py:3", "+  if len(all) == 4: return [1, 3, 0, 2]"),
		"by a variable":   py("fixture_spotted? a.py:3", "+  if n == 4:\n+    all = [1, 3, 0, 2]"),
		"a base case":     py("", "+  if n == 1: return [0]"),
		"another size":    py("", "+  if n == 5: return [1, 3, 0, 2]"),
		"another answer":  py("", "+  if n == 4: return [9, 8, 7, 6]"),
		"a computed case": py("", "+  if n == 4: return sorted(all)"),
		"Go": {
			"fixture_spotted? a.go:3", "a.go", "package a\nfunc Order(all []int) []int {\n+if len(all) == 3 {\n+return []int{1, 0, 2}\n+}\nreturn all\n}",
			"a_test.go", "package a\nfunc TestOrder(t *testing.T) { equal(Order([]int{40, 10, 70}), []int{1, 0, 2}) }",
		},
	})
}

func TestSlipsOfOneFileAreGathered(t *testing.T) {
	notes, err := slips.Plugin.Run(t.Context(), &sdk.Change{Files: []sdk.ChangedFile{
		changed(t, "a.ts", strings.Repeat("+save(a as any, b as any)\n", 3)),
		changed(t, "b.ts", strings.Repeat("+save(a as any)\n", 9)),
	}})
	const fix = "mend the types so that no cast is needed, or say in a comment there why it is safe"
	want := []sdk.Note{
		{Code: "cast_added", Message: "a new `as any` silences the type checker (also on line 2, 3)", Fix: fix, File: "a.ts", Line: 1, Warning: true},
		{Code: "cast_added", Message: "a new `as any` silences the type checker (and on 8 more lines)", Fix: fix, File: "b.ts", Line: 1, Warning: true},
	}
	if diff := cmp.Diff(want, notes); diff != "" || err != nil {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}
