module github.com/apishelf/apishelf/bench

go 1.26.0
