//! Has halo2-axiom, with no patch, prove a chain of squares with its commitments on a backend.
//!
//! Its argument is the backend, which is `auto` unless one is given.

mod resident;

use halo2_axiom::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_axiom::halo2curves::bn256::{Bn256, Fr};
use halo2_axiom::plonk::{self, Advice, Circuit, Column, ConstraintSystem, Fixed};
use halo2_axiom::poly::Rotation;
use halo2_axiom::poly::kzg::multiopen::{ProverSHPLONK, VerifierSHPLONK};
use halo2_axiom::poly::kzg::{commitment::ParamsKZG, strategy::SingleStrategy};
use halo2_axiom::transcript::{Blake2bRead, Blake2bWrite, Challenge255};
use halo2_axiom::transcript::{TranscriptReadBuffer, TranscriptWriterBuffer};
use optimsm::Options;
use rand_core::OsRng;

use resident::{Opening, Resident, Scheme};

const K: u32 = 6;
/// halo2 keeps the last rows for blinding.
const SQUARINGS: usize = (1 << K) - 10;

#[derive(Clone, Copy)]
struct Squares(Value<Fr>);

impl Circuit<Fr> for Squares {
    type Config = (Column<Advice>, Column<Fixed>);
    type FloorPlanner = SimpleFloorPlanner;
    type Params = ();

    fn without_witnesses(&self) -> Self {
        Self(Value::unknown())
    }

    fn configure(system: &mut ConstraintSystem<Fr>) -> Self::Config {
        let (values, is_used) = (system.advice_column(), system.fixed_column());
        system.create_gate("square", |cells| {
            let x = cells.query_advice(values, Rotation::cur());
            let square = cells.query_advice(values, Rotation::next());
            [cells.query_fixed(is_used, Rotation::cur()) * (x.square() - square)]
        });
        (values, is_used)
    }

    fn synthesize(
        &self,
        (values, is_used): Self::Config,
        mut layouter: impl Layouter<Fr>,
    ) -> Result<(), plonk::Error> {
        layouter.assign_region(
            || "squares",
            |mut region| {
                let mut value = self.0;
                for row in 0..=SQUARINGS {
                    region.assign_advice(values, row, value);
                    region.assign_fixed(is_used, row, Fr::from(row < SQUARINGS));
                    value = value * value;
                }
                Ok(())
            },
        )
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let circuit = Squares(Value::known(Fr::from(3)));
    let params = ParamsKZG::<Bn256>::setup(K, OsRng);
    let key = plonk::keygen_pk(&params, plonk::keygen_vk(&params, &circuit)?, &circuit)?;

    let backend = std::env::args().nth(1).unwrap_or("auto".into());
    let options = Options { backend, ..Options::default() };
    let resident = Resident::from_params(params.clone(), &options)?;
    let mut transcript = Blake2bWrite::<_, _, Challenge255<_>>::init(Vec::new());
    plonk::create_proof::<Scheme, Opening<ProverSHPLONK<_>>, _, _, _, _>(
        &resident,
        &key,
        &[circuit],
        &[&[]],
        OsRng,
        &mut transcript,
    )?;

    let proof = transcript.finalize();
    let verdict = plonk::verify_proof::<_, VerifierSHPLONK<_>, _, _, _>(
        &params,
        key.get_vk(),
        SingleStrategy::new(&params),
        &[&[]],
        &mut Blake2bRead::<_, _, Challenge255<_>>::init(&proof[..]),
    );
    println!("verified: {}", verdict.is_ok());
    Ok(())
}
