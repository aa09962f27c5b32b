// Code generated from internal/generate/gnark.go.tmpl. DO NOT EDIT.

package gnark

import (
	"context"

	curve "github.com/consensys/gnark-crypto/ecc/bls12-381"
	"github.com/consensys/gnark-crypto/ecc/bls12-381/fr"
	"github.com/consensys/gnark-crypto/ecc/bls12-381/fr/hash_to_field"
	"github.com/consensys/gnark-crypto/ecc/bls12-381/fr/pedersen"
	"github.com/consensys/gnark/backend/groth16"
	keys "github.com/consensys/gnark/backend/groth16/bls12-381"
	cs "github.com/consensys/gnark/constraint/bls12-381"

	"optimsm"
	"optimsm/bls12381"
	"optimsm/internal/native"
)

// openBLS12381 hands gnark's types of bls12-381 to the prover that all curves share.
func openBLS12381(ctx context.Context, system *cs.R1CS, provingKey groth16.ProvingKey, verifyingKey groth16.VerifyingKey, options optimsm.Options) (onCurve, error) {
	pk, _ := provingKey.(*keys.ProvingKey)
	vk, _ := verifyingKey.(*keys.VerifyingKey)
	if system == nil {
		return nil, refuse("the constraint system is nil")
	}
	if pk == nil || vk == nil {
		return nil, refuse("the constraint system is on bls12-381, and the keys are a %T and a %T", provingKey, verifyingKey)
	}
	if vk.G1.Alpha != pk.G1.Alpha || vk.G2.Beta != pk.G2.Beta || vk.G2.Delta != pk.G2.Delta {
		return nil, refuse("the proving key and the verifying key are from different setups")
	}
	key := setup[curve.G1Affine, curve.G2Affine]{
		Key: native.Key[curve.G1Affine, curve.G2Affine]{
			Curve:   "bls12-381",
			FixedG1: []curve.G1Affine{pk.G1.Alpha, pk.G1.Beta, pk.G1.Delta},
			FixedG2: []curve.G2Affine{pk.G2.Beta, pk.G2.Delta},
			Gamma:   []curve.G2Affine{vk.G2.Gamma},
			A:       pk.G1.A,
			B1:      pk.G1.B,
			B2:      pk.G2.B,
			C:       pk.G1.K,
			H:       pk.G1.Z,
			IC:      vk.G1.K,
		},
		infinityA:     pk.InfinityA,
		infinityB:     pk.InfinityB,
		knowledgeKeys: len(vk.CommitmentKeys),
		hashed:        vk.PublicAndCommitmentCommitted,
	}
	for _, each := range pk.CommitmentKeys {
		key.commitments = append(key.commitments, commitmentKey[curve.G1Affine]{each.Basis, each.BasisExpSigma})
	}
	knowledgeKeys := append([]pedersen.VerifyingKey{}, vk.CommitmentKeys...)

	return open(ctx, system, &system.System, key, options, curveTools[curve.G1Affine, curve.G2Affine, fr.Element]{
		root:      pk.Domain.Generator,
		newEngine: bls12381.NewG1Context,
		newHash:   hash_to_field.New,
		challenge: fr.Hash,
		holdsOwn: func(vector any) bool {
			_, isOwn := vector.(fr.Vector)
			return isOwn
		},
		vectors: func(solved any) (wires, a, b, c []fr.Element) {
			solution := solved.(*cs.R1CSSolution)
			return solution.W, solution.A, solution.B, solution.C
		},
		checkKnowledge: func(commitments []curve.G1Affine, knowledge curve.G1Affine, challenge fr.Element) error {
			return pedersen.BatchVerifyMultiVk(knowledgeKeys, commitments, []curve.G1Affine{knowledge}, challenge)
		},
		proof: func(points native.Points[curve.G1Affine, curve.G2Affine], commitments []curve.G1Affine, knowledge curve.G1Affine) groth16.Proof {
			return &keys.Proof{Ar: points.A, Bs: points.B, Krs: points.C, Commitments: commitments, CommitmentPok: knowledge}
		},
	})
}
