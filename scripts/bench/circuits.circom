// The circuits of the section `proofs`. circuits.py adds a main component.
pragma circom 2.1.0;

include "circomlib/circuits/poseidon.circom";
include "circomlib/circuits/sha256/sha256.circom";

// A chain of Poseidon hashes, nearly all of whose values are as wide as the field.
template Dense(hashes) {
    signal input in[2];
    signal output out;
    signal chain[hashes + 1];
    chain[0] <== in[0];
    for (var i = 0; i < hashes; i++) {
        chain[i + 1] <== Poseidon(2)([chain[i], in[1]]);
    }
    out <== chain[hashes];
}
