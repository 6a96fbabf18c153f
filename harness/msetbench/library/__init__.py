"""The Python API, over the C library. `msetbench` exports its public names."""
