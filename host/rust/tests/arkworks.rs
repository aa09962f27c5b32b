//! Sums and proofs against arkworks's own.

use std::sync::{Arc, Mutex};
use std::{fs, path::Path, thread, time::Duration};

use ark_bn254::{Bn254, Fr, G1Affine};
use ark_ec::short_weierstrass::{Affine, Projective, SWCurveConfig};
use ark_ec::{AffineRepr, CurveGroup, VariableBaseMSM, pairing::Pairing};
use ark_ff::{AdditiveGroup, Field, PrimeField, UniformRand};
use ark_groth16::{Groth16, ProvingKey, prepare_verifying_key};
use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystemRef, SynthesisError};
use ark_std::rand::{self, RngCore};
use ark_std::test_rng;
use optimsm::{Cancel, Engine, Error, Options, Point, Role, groth16::Prover};

fn on(backend: &str) -> Options {
    Options { backend: backend.into(), ..Options::default() }
}

fn says<T>(result: optimsm::Result<T>, cause: &str) -> bool {
    matches!(result, Err(Error::Input(text) | Error::Device(text)) if text.contains(cause))
}

fn check<C: SWCurveConfig>(backends: &[&str]) {
    let g = Affine::<C>::generator();
    let bases = [g, Affine::identity(), -g, (g + g).into_affine(), g];
    let rng = &mut test_rng();
    let mut scalars = bases.map(|_| C::ScalarField::rand(rng));
    scalars[3] = -C::ScalarField::ONE;
    let want = |from: usize, count: usize| {
        Projective::<C>::msm(&bases[from..from + count], &scalars[..count]).unwrap()
    };
    let whole = want(0, 5);
    assert_eq!(optimsm::msm(&bases, &scalars), Ok(whole));
    assert_eq!(optimsm::msm(&bases[..0], &[]), Ok(Projective::ZERO));
    assert!(says(optimsm::msm(&bases, &scalars[..4]), "4 scalars for 5 points"));
    assert!(says(optimsm::msm(&bases[..4], &scalars), "5 scalars for 4 points"));
    for &backend in backends {
        let engine = Engine::new(&bases, &on(backend)).unwrap();
        assert_eq!((engine.backend(), engine.msm(&scalars)), (backend, Ok(whole)));
        let batch =
            [(&scalars[..2], 0), (&scalars[..1], 1), (&scalars[..0], 5), (&scalars[..1], 3)];
        let sums = vec![want(0, 2), Projective::ZERO, Projective::ZERO, want(3, 1)];
        assert_eq!(engine.msm_batch(&batch), Ok(sums));
        assert!(says(engine.msm(&[scalars[0]; 6]), "6 scalars are too many for 5 points"));
    }
}

#[test]
fn the_groups_of_the_card() {
    check::<ark_bn254::g1::Config>(&["cpu", "sim"]);
    check::<ark_bn254::g2::Config>(&["cpu", "sim"]);
    check::<ark_bls12_381::g1::Config>(&["cpu", "sim"]);
    check::<ark_bls12_381::g2::Config>(&["cpu", "sim"]);
    check::<ark_bls12_377::g1::Config>(&["cpu", "sim"]);
}

#[test]
fn the_other_groups() {
    check::<ark_pallas::PallasConfig>(&["cpu"]);
    check::<ark_vesta::VestaConfig>(&["cpu"]);
    check::<ark_grumpkin::GrumpkinConfig>(&["cpu"]);
    check::<ark_mnt4_298::g1::Config>(&["cpu"]);
    check::<ark_mnt4_753::g1::Config>(&["cpu"]);
}

#[test]
fn errors_and_warnings_have_their_messages() {
    let bases = [G1Affine::generator(), G1Affine::new_unchecked(1.into(), 1.into())];
    assert!(says(Engine::new(&bases, &on("cpu")), "point 1 is not on the curve"));
    assert!(says(Engine::new(&bases[..1], &on("gpu")), "unknown backend 'gpu'"));
    assert!(says(Engine::new(&[ark_pallas::Affine::generator()], &on("sim")), "no card"));
    assert!(says(Engine::new(&[ark_bls12_377::G2Affine::generator()], &on("cpu")), "no group"));

    let heard = Arc::new(Mutex::new(String::new()));
    let log = heard.clone();
    let warn = Arc::new(move |text: &str| log.lock().unwrap().push_str(text));
    Engine::new(&bases[..1], &Options { devices: 2, warn, ..on("cpu") }).unwrap();
    assert!(heard.lock().unwrap().contains("has no effect"));
}

#[test]
fn a_saved_table_gives_the_same_sums() {
    let (g, path) = (G1Affine::generator(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("g.table"));
    Engine::new(&[g, -g], &on("sim")).unwrap().save(&path).unwrap();
    for backend in ["cpu", "sim"] {
        let engine = Engine::<G1Affine>::load(&path, &on(backend)).unwrap();
        assert_eq!((engine.points(), engine.origin().unwrap().role), (2, Role::Plain));
        assert_eq!(engine.msm(&[5.into(), 3.into()]), Ok(g + g));
    }
}

#[test]
fn threads_share_an_engine() {
    let g = G1Affine::generator();
    let engine = Arc::new(Engine::new(&[g], &on("cpu")).unwrap());
    let threads = [2, 3, 4].map(Fr::from).map(|k| {
        let engine = engine.clone();
        thread::spawn(move || assert_eq!(engine.msm(&[k]), Ok(g * k)))
    });
    threads.into_iter().for_each(|thread| thread.join().unwrap());
}

#[test]
fn another_thread_cancels_and_the_engine_stays_usable() {
    let g = G1Affine::generator();
    let engine = Engine::new(&[g; 1000], &on("cpu")).unwrap();
    let cancel = Cancel::new();
    assert_eq!(engine.msm_cancellable(&[2.into()], &cancel), Ok(g + g));

    let rng = &mut test_rng();
    let scalars = [(); 1000].map(|()| Fr::rand(rng));
    let many_seconds = vec![(&scalars[..], 0); 10_000];
    let shared = cancel.clone();
    thread::spawn(move || {
        thread::sleep(Duration::from_millis(20));
        shared.trigger();
    });
    assert_eq!(engine.msm_batch_cancellable(&many_seconds, &cancel), Err(Error::Cancelled));
    assert_eq!(engine.msm_cancellable(&scalars, &cancel), Err(Error::Cancelled));
    assert_eq!(engine.msm(&[2.into()]), Ok(g + g));
    let options = Options { cancel: Some(cancel), ..on("cpu") };
    assert_eq!(Engine::new(&[g], &options).err(), Some(Error::Cancelled));
}

/// Says `times` times that 3 is the root of the public `square`.
#[derive(Clone, Copy)]
struct Root {
    square: u64,
    times: usize,
}

impl<F: PrimeField> ConstraintSynthesizer<F> for Root {
    fn generate_constraints(self, system: ConstraintSystemRef<F>) -> Result<(), SynthesisError> {
        let square = system.new_input_variable(|| Ok(self.square.into()))?;
        for _ in 0..self.times {
            let x = system.new_witness_variable(|| Ok(3.into()))?;
            system.enforce_r1cs_constraint(|| x.into(), || x.into(), || square.into())?;
        }
        Ok(())
    }
}

const NINE: Root = Root { square: 9, times: 3 };

fn key<E: Pairing>() -> ProvingKey<E> {
    Groth16::<E>::generate_random_parameters_with_reduction(NINE, &mut test_rng()).unwrap()
}

fn check_proofs<E: Pairing>()
where
    E::G1Affine: Point<Scalar = E::ScalarField>,
    E::G2Affine: Point,
{
    let key = key::<E>();
    let verifying_key = prepare_verifying_key(&key.vk);
    for backend in ["cpu", "sim"] {
        let prover = Prover::new(&key, &on(backend)).unwrap();
        let [proof, other] = [(); 2].map(|()| prover.prove(NINE, &mut test_rng()).unwrap());
        assert_ne!(proof.a, other.a);
        assert_eq!(Groth16::<E>::verify_proof(&verifying_key, &proof, &[9.into()]), Ok(true));
    }
}

#[test]
fn arkworks_verifies_the_proofs() {
    check_proofs::<Bn254>();
    check_proofs::<ark_bls12_381::Bls12_381>();
}

#[test]
fn another_circuit_and_a_damaged_key_are_refused() {
    let mut key = key::<Bn254>();
    let prover = Prover::new(&key, &on("cpu")).unwrap();
    let prove = |circuit: Root| prover.prove(circuit, &mut test_rng());
    assert_eq!(prove(Root { square: 10, ..NINE }), Err(SynthesisError::Unsatisfiable.into()));
    assert!(says(prove(Root { times: 4, ..NINE }), "witness: the key takes 5 values"));
    assert!(says(prove(Root { times: 40, ..NINE }), "of another size"));
    key.b_g2_query.pop();
    assert!(says(Prover::new(&key, &on("cpu")), "equally long"));
}

#[test]
fn a_saved_key_proves_and_gives_its_verifying_key() {
    let (key, path) = (key::<Bn254>(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("root.table"));
    fs::write(&path, "").unwrap();
    Prover::new(&key, &on("cpu")).unwrap().save(&path).unwrap();
    let prover = Prover::<Bn254>::load(&path, &on("cpu")).unwrap();
    assert_eq!(prover.verifying_key(), &key.vk);
    let proof = prover.prove(NINE, &mut test_rng()).unwrap();
    let verifying_key = prepare_verifying_key(&key.vk);
    assert_eq!(Groth16::<Bn254>::verify_proof(&verifying_key, &proof, &[9.into()]), Ok(true));

    let on_another_curve = Prover::<ark_bls12_381::Bls12_381>::load(&path, &on("cpu"));
    assert!(says(on_another_curve, "is for the curve \"bn254\""));
    fs::write(&path, &fs::read(&path).unwrap()[..1000]).unwrap();
    assert!(says(Prover::<Bn254>::load(&path, &on("cpu")), "root.table: the saved key is cut"));
}

/// Only a witness, whose first value is public. The key's matrices have the constraints.
struct Values(Vec<Fr>);

impl ConstraintSynthesizer<Fr> for Values {
    fn generate_constraints(self, system: ConstraintSystemRef<Fr>) -> Result<(), SynthesisError> {
        let _ = system.new_input_variable(|| Ok(self.0[0]))?;
        self.0[1..]
            .iter()
            .try_for_each(|&value| system.new_witness_variable(|| Ok(value)).map(drop))
    }
}

#[test]
fn a_key_from_a_zkey_computes_its_own_quotient() {
    let prover = Prover::<Bn254>::load("../../tests/python/data/key-1.table", &on("cpu")).unwrap();
    let mut chain = vec![Fr::from(3)];
    (0..5).for_each(|step| chain.insert(0, chain[0] * (chain[0] + Fr::from(step))));
    let proof = prover.prove(Values(chain.clone()), &mut test_rng()).unwrap();
    let verifying_key = prepare_verifying_key(prover.verifying_key());
    assert_eq!(Groth16::<Bn254>::verify_proof(&verifying_key, &proof, &chain[..1]), Ok(true));
    chain.reverse();
    assert!(says(prover.prove(Values(chain), &mut test_rng()), "does not satisfy"));
}

#[test]
fn a_cancelled_prover_stays_usable() {
    let (key, cancel) = (key::<Bn254>(), Cancel::new());
    let options = Options { cancel: Some(cancel.clone()), ..on("cpu") };
    let prover = Prover::new(&key, &options).unwrap();
    assert!(prover.prove_cancellable(NINE, &mut test_rng(), &cancel).is_ok());
    cancel.trigger();
    assert_eq!(prover.prove_cancellable(NINE, &mut test_rng(), &cancel), Err(Error::Cancelled));
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cancelled.table");
    assert_eq!(prover.save_cancellable(&path, &cancel), Err(Error::Cancelled));
    assert!(!path.exists());
    assert!(prover.prove(NINE, &mut test_rng()).is_ok());
    assert_eq!(Prover::new(&key, &options).err(), Some(Error::Cancelled));
}

#[test]
fn no_invalid_proof_is_returned() {
    let mut key = key::<Bn254>();
    key.l_query[2] = key.delta_g1;
    let prover = Prover::new(&key, &on("cpu")).unwrap();
    assert!(says(prover.prove(NINE, &mut test_rng()), "does not verify"));
}

/// Gives one word for ever, but ends the test rather than let it hang.
struct Stuck {
    word: u64,
    draws: usize,
}

impl RngCore for Stuck {
    fn next_u32(&mut self) -> u32 {
        self.next_u64() as u32
    }

    fn next_u64(&mut self) -> u64 {
        self.draws += 1;
        assert!(self.draws < 10_000, "the prover is still drawing");
        self.word
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        bytes.fill_with(|| self.next_u64() as u8);
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), rand::Error> {
        self.fill_bytes(bytes);
        Ok(())
    }
}

#[test]
fn a_stuck_generator_still_gives_valid_proofs_that_differ() {
    let key = key::<Bn254>();
    let prover = Prover::new(&key, &on("cpu")).unwrap();
    for word in [0, u64::MAX] {
        let [proof, other] =
            [(); 2].map(|()| prover.prove(NINE, &mut Stuck { word, draws: 0 }).unwrap());
        assert_ne!(proof.a, other.a);
        let verdict =
            Groth16::<Bn254>::verify_proof(&prepare_verifying_key(&key.vk), &proof, &[9.into()]);
        assert_eq!(verdict, Ok(true));
    }
}
