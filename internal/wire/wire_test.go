package wire_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"

	"github.com/verdict/verdict/internal/wire"
	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/pluginpb"
)

// fill gives every field a value, and each text and number another one.
func fill(v reflect.Value, count *int) {
	*count++
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), count)
	case reflect.Struct:
		for _, field := range v.Fields() {
			fill(field, count)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(0), count)
		fill(v.Index(1), count)
	case reflect.Map:
		v.Set(reflect.ValueOf(map[string]string{"a": "text", "empty": ""}))
	case reflect.String:
		v.SetString(fmt.Sprint("text ", *count))
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.SetInt(int64(*count))
	}
}

func travel[Value any, Message proto.Message](t *testing.T, sent *Value) *Value {
	message := wire.Convert[Message](sent)
	data, err := proto.Marshal(message)
	if err == nil {
		err = proto.Unmarshal(data, message)
	}
	if err != nil {
		t.Fatal(err)
	}
	return wire.Convert[*Value](message)
}

func arrivesWhole[Value any, Message proto.Message](t *testing.T) {
	sent := new(Value)
	if diff := cmp.Diff(sent, travel[Value, Message](t, sent)); diff != "" {
		t.Errorf("an empty %T has changed:\n%s", sent, diff)
	}
	fill(reflect.ValueOf(sent).Elem(), new(0))
	if diff := cmp.Diff(sent, travel[Value, Message](t, sent)); diff != "" {
		t.Errorf("plugin.proto lacks a field of %T:\n%s", sent, diff)
	}
}

func TestEveryFieldTravels(t *testing.T) {
	arrivesWhole[sdk.Change, *pluginpb.Change](t)
	arrivesWhole[sdk.Checker, *pluginpb.Checker](t)
	arrivesWhole[sdk.Detection, *pluginpb.Detection](t)
	arrivesWhole[sdk.Diagnostics, *pluginpb.Diagnostics](t)
	arrivesWhole[sdk.Match, *pluginpb.Match](t)
	arrivesWhole[sdk.MixRequest, *pluginpb.MixRequest](t)
	arrivesWhole[sdk.Plan, *pluginpb.Plan](t)
	arrivesWhole[sdk.PlanRequest, *pluginpb.PlanRequest](t)
	arrivesWhole[sdk.Probe, *pluginpb.Probe](t)
	arrivesWhole[sdk.ProbeRequest, *pluginpb.ProbeRequest](t)
	arrivesWhole[sdk.Script, *pluginpb.Script](t)
	arrivesWhole[sdk.ScriptRequest, *pluginpb.ScriptRequest](t)
	arrivesWhole[sdk.TidyRequest, *pluginpb.TidyRequest](t)
}

func TestAPathIsMendedAndAFilesTextIsNot(t *testing.T) {
	got := travel[sdk.File, *pluginpb.File](t, &sdk.File{Path: "caf\xe9.py", Text: "caf\xe9"})
	if want := (sdk.File{Path: "caf\uFFFD.py", Text: "caf\xe9"}); *got != want {
		t.Errorf("got %q, want %q", *got, want)
	}
}

// A plugin in another language reads span.start without asking whether there is a span.
func TestAnEmptySpanIsSent(t *testing.T) {
	if sent := wire.Convert[*pluginpb.Function](sdk.Function{Name: "f"}); sent.Span == nil || sent.Body == nil {
		t.Errorf("got %v, want both spans", sent)
	}
}
