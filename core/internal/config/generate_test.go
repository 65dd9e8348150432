package config

import (
	"flag"
	"fmt"
	"go/format"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

var update = flag.Bool("update", false, "rewrite defaults.go from defaults/*.hcl")

func TestDefaultsAreCompiled(t *testing.T) {
	c := &Config{Modes: map[string]*Mode{}, Cues: map[string][]string{}}
	files, _ := filepath.Glob("defaults/*.hcl")
	var p problems
	for _, name := range files {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		c.decodeBody(parseBody(name, source, &p), &p)
	}
	if err := p.err(); err != nil {
		t.Fatal(err)
	}
	if *update {
		source, err := format.Source([]byte("// Code generated from defaults/*.hcl by go generate. DO NOT EDIT.\n\npackage config\n\nimport \"time\"\n\n" +
			"func defaults() *Config {\nreturn &Config" + literal(reflect.ValueOf(*c)) + "\n}\n"))
		if err == nil {
			err = os.WriteFile("defaults.go", source, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	} else if !reflect.DeepEqual(c, defaults()) {
		t.Error("defaults.go is out of date: run go generate ./core/internal/config")
	}
}

// literal writes a value as Go, without the type of a struct.
func literal(v reflect.Value) string {
	var members []string
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			if value.IsZero() {
				continue
			}
			kind := ""
			if k := value.Kind(); k == reflect.Struct || k == reflect.Map || k == reflect.Slice {
				kind = strings.ReplaceAll(field.Type.String(), "config.", "")
			}
			members = append(members, field.Name+": "+kind+literal(value))
		}
	case reflect.Map:
		byKey := map[string]reflect.Value{}
		for key, value := range v.Seq2() {
			byKey[key.String()] = value
		}
		for _, key := range slices.Sorted(maps.Keys(byKey)) {
			members = append(members, fmt.Sprintf("%q: %s", key, literal(byKey[key])))
		}
	default:
		if d, ok := v.Interface().(time.Duration); ok {
			return fmt.Sprintf("%g * time.Second", d.Seconds())
		}
		return strings.TrimPrefix(fmt.Sprintf("%#v", v), "[]string")
	}
	return "{\n" + strings.Join(members, ",\n") + ",\n}"
}
