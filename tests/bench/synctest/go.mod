module gmpsim/bench/synctest

go 1.26
