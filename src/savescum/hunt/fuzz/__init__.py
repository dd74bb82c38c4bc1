"""The fuzzer. A campaign hands rounds to workers, each of which breeds its own games."""
