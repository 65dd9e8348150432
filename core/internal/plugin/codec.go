package plugin

import (
	"unsafe"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	grpcproto "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/verdict/verdict/sdk/pluginpb"
)

// textField is the number of ReadRequest.text.
const textField = 2

// lendingCodec writes a ReadRequest as protobuf does, but sends its text from
// where it lies. A copy of a large log would add its size to our memory.
type lendingCodec struct{ encoding.CodecV2 }

func withoutCopy() grpc.CallOption {
	return grpc.ForceCodecV2(lendingCodec{encoding.GetCodecV2(grpcproto.Name)})
}

func (c lendingCodec) Marshal(message any) (mem.BufferSlice, error) {
	request, ok := message.(*pluginpb.ReadRequest)
	if !ok {
		return c.CodecV2.Marshal(message)
	}
	head, err := proto.Marshal(&pluginpb.ReadRequest{Plugins: request.Plugins, Blocks: request.Blocks})
	head = protowire.AppendVarint(protowire.AppendTag(head, textField, protowire.BytesType), uint64(len(request.Text)))
	// gRPC only reads a SliceBuffer.
	text := unsafe.Slice(unsafe.StringData(request.Text), len(request.Text))
	return mem.BufferSlice{mem.SliceBuffer(head), mem.SliceBuffer(text)}, err
}
