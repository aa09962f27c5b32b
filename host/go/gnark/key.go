package gnark

import (
	"math/bits"
	"slices"

	"github.com/consensys/gnark/constraint"

	"optimsm/internal/native"
)

// A setup has the arrays of gnark's two keys, under the library's names but as gnark lays them out.
type setup[G1, G2 any] struct {
	native.Key[G1, G2]
	infinityA, infinityB []bool // the wires that A, and B1 and B2, leave out
	commitments          []commitmentKey[G1]
	knowledgeKeys        int     // how many the verifying key has
	hashed               [][]int // for each commitment, the points of IC whose values its hash takes
}

// A commitmentKey has a point for each committed wire, and those points times the setup's secret σ.
type commitmentKey[G1 any] struct {
	basis, timesSigma []G1
}

// forLibrary gives the key with a point for every wire, so that a card takes the witness once for
// all four sums, and with H in the order of the coefficients. The wires of commitments, and those
// that they commit to, are infinity in C, since a verifier adds their part itself.
func (key setup[G1, G2]) forLibrary(system *constraint.System, commitments constraint.Groth16Commitments) (native.Key[G1, G2], error) {
	public := len(system.Public)
	wires := public + len(system.Secret) + system.NbInternalVariables
	outsideC := make([]bool, wires)
	fits := len(key.infinityA) == wires && len(key.infinityB) == wires &&
		len(key.IC) == public+len(commitments) &&
		len(key.commitments) == len(commitments) && key.knowledgeKeys == len(commitments) &&
		slices.EqualFunc(key.hashed, commitments.GetPublicAndCommitmentCommitted(commitments.CommitmentIndexes(), public), slices.Equal)
	for i, commitment := range commitments {
		outsideC[commitment.CommitmentIndex] = true
		for _, wire := range commitment.PrivateCommitted {
			outsideC[wire] = true
		}
		count := len(commitment.PrivateCommitted)
		fits = fits && len(key.commitments[i].basis) == count && len(key.commitments[i].timesSigma) == count
	}

	fits = fits && fills(key.A, key.infinityA) && fills(key.B1, key.infinityB) && fills(key.B2, key.infinityB) &&
		fills(key.C, outsideC[public:])
	// A ceremony's key has the domain of its powers of tau, which may be larger than the circuit needs.
	logDomain := bits.Len(uint(len(key.H)))
	whole := key.Key
	if domain := 1 << logDomain; !fits || domain != len(key.H)+1 || domain < system.GetNbConstraints() {
		return whole, refuse("the keys are not for this constraint system, which has %d wires, %d constraints and %d commitments",
			wires, system.GetNbConstraints(), len(commitments))
	}
	whole.A = withGaps(key.A, key.infinityA)
	whole.B1 = withGaps(key.B1, key.infinityB)
	whole.B2 = withGaps(key.B2, key.infinityB)
	whole.C = withGaps(key.C, outsideC[public:])
	whole.IC = key.IC[:public]
	whole.H = make([]G1, len(key.H))
	for i := range whole.H {
		whole.H[i] = key.H[bits.Reverse(uint(i))>>(bits.UintSize-logDomain)]
	}
	return whole, nil
}

// fills tells whether there is one point for each place that is no gap.
func fills[P any](points []P, isGap []bool) bool {
	places := 0
	for _, gap := range isGap {
		if !gap {
			places++
		}
	}
	return places == len(points)
}

// withGaps spreads the points over the places that they fill, and leaves infinity in the gaps.
func withGaps[P any](points []P, isGap []bool) []P {
	spread := make([]P, len(isGap))
	for i := range spread {
		if !isGap[i] {
			spread[i], points = points[0], points[1:]
		}
	}
	return spread
}
