"""`make bench`: one workload on this controller and on the Go controller. docs/benchmark.md has the method."""
