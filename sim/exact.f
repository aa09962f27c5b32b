// To simulate the synthesised sources: a model of the one primitive that they instantiate.
exact.vlt
models/DSP48E2.sv
