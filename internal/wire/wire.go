// Package wire converts between the SDK's types and the protocol's messages, for the host and for plugins.
// The two have the same field names, so a new field needs no code here.
package wire

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/verdict/verdict/sdk/pluginpb"
)

// Convert copies a value into its counterpart, field by field. A field that only one of them has is left to the caller.
// A nil pointer and an empty list give the zero value. Text is mended as by [Text], unless it travels as bytes.
func Convert[To any](from any) (to To) {
	convert(reflect.ValueOf(&to).Elem(), reflect.ValueOf(from))
	return to
}

// Text mends a text that is not UTF-8, which protobuf would refuse.
func Text(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

func convert(to, from reflect.Value) {
	if from.Kind() != reflect.Struct && from.IsZero() {
		return
	}
	if to.Kind() == reflect.Pointer {
		to.Set(reflect.New(to.Type().Elem()))
	}
	to, from = reflect.Indirect(to), reflect.Indirect(from)
	switch [2]reflect.Kind{from.Kind(), to.Kind()} {
	case [2]reflect.Kind{reflect.String, reflect.String}:
		to.SetString(Text(from.String()))
	case [2]reflect.Kind{reflect.Struct, reflect.Struct}:
		for _, pair := range commonFields(to.Type(), from.Type()) {
			convert(to.Field(pair.to), from.Field(pair.from))
		}
	case [2]reflect.Kind{reflect.Slice, reflect.Slice}:
		to.Grow(from.Len())
		to.SetLen(from.Len())
		for i := range from.Len() {
			convert(to.Index(i), from.Index(i))
		}
	case [2]reflect.Kind{reflect.Slice, reflect.Struct}: // protobuf has no list of lists
		convert(to.FieldByName("Words"), from)
	case [2]reflect.Kind{reflect.Struct, reflect.Slice}:
		convert(to, from.FieldByName("Words"))
	case [2]reflect.Kind{reflect.Map, reflect.Slice}: // and its maps hold only UTF-8
		to.Set(reflect.ValueOf(listOfFiles(from.Interface().(map[string]string))))
	case [2]reflect.Kind{reflect.Slice, reflect.Map}:
		to.Set(reflect.ValueOf(mapOfFiles(from.Interface().([]*pluginpb.File))))
	default: // numbers, truth values, and text as bytes
		to.Set(from.Convert(to.Type()))
	}
}

// fieldPair holds the indexes of two fields with one name.
type fieldPair struct{ to, from int }

var fieldPairs sync.Map // by the two types

func commonFields(to, from reflect.Type) []fieldPair {
	key := [2]reflect.Type{to, from}
	if known, ok := fieldPairs.Load(key); ok {
		return known.([]fieldPair)
	}
	var pairs []fieldPair
	for field := range to.Fields() {
		if other, ok := from.FieldByName(field.Name); ok && field.IsExported() {
			pairs = append(pairs, fieldPair{field.Index[0], other.Index[0]})
		}
	}
	fieldPairs.Store(key, pairs)
	return pairs
}

func listOfFiles(texts map[string]string) (files []*pluginpb.File) {
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		files = append(files, &pluginpb.File{Path: Text(path), Text: []byte(texts[path])})
	}
	return files
}

func mapOfFiles(files []*pluginpb.File) map[string]string {
	texts := map[string]string{}
	for _, file := range files {
		texts[file.GetPath()] = string(file.GetText())
	}
	return texts
}
