// Reading a Go stack: its frames, the program's own code, and the handler.
#include "analysis/stacks/stacks.hpp"

#include <doctest/doctest.h>

namespace gmpsim::test {
namespace {

TEST_CASE("a frame's file may hold spaces and colons") {
  const Frame frame = parseStack("main.run C:/My Code/main.go:12").frames.at(0);
  CHECK((frame.function == "main.run" && frame.file == "C:/My Code/main.go" && frame.line == 12));
}

TEST_CASE("the program's code is told from Go's, whatever its module is called") {
  for (const std::string function :
       {"net/http.(*conn).serve", "sync.(*Mutex).Lock", "go/ast.Walk",
        "golang.org/x/sync/errgroup.(*Group).Go", "encoding/json.Marshal", "slices.Sort[...]"})
    CHECK_MESSAGE(isFrameworkFunction(function), function);
  for (const std::string function : {"main.main", "shop/internal/cart.Add", "go.etcd.io/etcd/server.Run",
                                     "netflow.Parse", "io.example.com/app.Run"})
    CHECK_MESSAGE(!isFrameworkFunction(function), function);
}

TEST_CASE("the line to blame is the program's own, before a dependency's") {
  const Stack stack = parseStack(
      "sync.(*Mutex).Lock sync/mutex.go:4\n"
      "github.com/a/lru.(*Cache).Get github.com/a/lru@v1.2.0/lru.go:30\n"
      "main.find main.go:7");
  CHECK(stack.place()->function == "main.find");
}

TEST_CASE("a handler is found behind gin's and gRPC's dispatch") {
  CHECK(
      handlerName("main.lookUp a.go:1\nmain.getUser a.go:2\ngithub.com/gin-gonic/gin.(*Context).Next b.go:3\n"
                  "github.com/gin-gonic/gin.(*Engine).ServeHTTP b.go:4") == "main.getUser");
  CHECK(handlerName(
            "main.(*shop).Buy a.go:1\nshop/pb._Shop_Buy_Handler.func1 b.go:2\nmain.auth a.go:3\n"
            "shop/pb._Shop_Buy_Handler b.go:4\ngoogle.golang.org/grpc.(*Server).processUnaryRPC c.go:5") ==
        "main.(*shop).Buy");
}

}  // namespace
}  // namespace gmpsim::test
