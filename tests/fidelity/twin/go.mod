module twin

// 1.25 or later gives the runtime's present defaults. The code keeps to what Go 1.17 compiles.
go 1.25
