"""`make bench`: one workload on this controller and on the Go controller.

docs/explanation/benchmark.md has the method.
"""
