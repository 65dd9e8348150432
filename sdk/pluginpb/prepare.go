package pluginpb

import "google.golang.org/protobuf/proto"

// Prepare does the set-up that protobuf would do during the first Read, so that
// both sides can do it while they wait for each other. Calling it is optional.
func Prepare() {
	proto.Size(&ReadRequest{Plugins: []*Info{{}}, Blocks: []*Block{{Code: []*Span{{}}}}})
	proto.Size(&ReadReply{Results: []*Result{{Matches: []*Match{{}}}}})
}
