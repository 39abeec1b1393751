// A ranking service: unary gRPC calls that read a table which a background goroutine rebuilds. Messages are plain
// bytes and the service's description is written by hand, so that no protoc is needed.
package main

import (
	"context"
	"crypto/sha512"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"

	"services/harness"
)

type ranking struct {
	mutex  sync.RWMutex
	scores []int
	model  []byte
}

func (r *ranking) Rank(_ context.Context, player []byte) ([]byte, error) { // HANDLER
	r.mutex.RLock() // WAITER
	place, _ := slices.BinarySearch(r.scores, len(player))
	r.mutex.RUnlock()
	proof := sha512.Sum512(r.model)
	return append(proof[:], byte(place)), nil
}

func (r *ranking) rebuild() {
	r.mutex.Lock()
	for i := range r.scores {
		r.scores[i] = rand.Int()
	}
	slices.Sort(r.scores) // PLANTED: holds a sync.RWMutex while it computes
	r.mutex.Unlock()      // RELEASE
}

func (r *ranking) keepFresh() {
	for range time.Tick(350 * time.Millisecond) {
		r.rebuild()
	}
}

// This has the name and the shape that protoc would give it, because that is what the stacks of real servers show.
func _Ranking_Rank_Handler(server any, ctx context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
	var player []byte
	if err := decode(&player); err != nil {
		return nil, err
	}
	return server.(*ranking).Rank(ctx, player)
}

type bytesCodec struct{}

func (bytesCodec) Name() string                        { return "proto" }
func (bytesCodec) Marshal(message any) ([]byte, error) { return message.([]byte), nil }

func (bytesCodec) Unmarshal(data []byte, message any) error {
	*message.(*[]byte) = data
	return nil
}

func main() {
	harness.ServeProfiles()
	encoding.RegisterCodec(bytesCodec{})
	r := &ranking{scores: make([]int, 200_000), model: make([]byte, 192<<10)}
	go r.keepFresh()
	server := grpc.NewServer()
	server.RegisterService(&grpc.ServiceDesc{
		ServiceName: "Ranking",
		HandlerType: (*any)(nil),
		Methods:     []grpc.MethodDesc{{MethodName: "Rank", Handler: _Ranking_Rank_Handler}},
	}, r)
	harness.Check(server.Serve(harness.Listen()))
}
