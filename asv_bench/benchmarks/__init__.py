"""One family of workloads to a file. `harness` says how to write one."""
