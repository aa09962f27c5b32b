// What the synthesised sources need in simulation: a model of the one primitive that they instantiate.
exact.vlt
models/DSP48E2.sv
