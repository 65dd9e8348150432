package sdk

import (
	"testing"

	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"

	"github.com/verdict/verdict/sdk/pluginpb"
)

func FuzzCodecAgreesWithProtobuf(f *testing.F) {
	for _, request := range []*pluginpb.ReadRequest{{}, {Text: "é", Plugins: []*pluginpb.Info{{Name: "a"}}}, {Text: "t", Blocks: []*pluginpb.Block{{Parent: -1}}}} {
		wire, _ := proto.Marshal(request)
		f.Add(wire)
		f.Add(append(wire, "\x12\x04last"...))
		f.Add(append(wire, "\x12\x01\xff"...))
		f.Add(append(wire, "\x12\x09cut"...))
	}
	f.Fuzz(func(t *testing.T, wire []byte) {
		got, want := new(pluginpb.ReadRequest), new(pluginpb.ReadRequest)
		err, wantErr := borrowingCodec{}.Unmarshal(mem.BufferSlice{mem.SliceBuffer(wire)}, got), proto.Unmarshal(wire, want)
		if (err == nil) != (wantErr == nil) || (err == nil && !proto.Equal(got, want)) {
			t.Errorf("got %v, %v; want %v, %v", got, err, want, wantErr)
		}
	})
}
