//! Tables and zkeys that tests/bindings/test_rust.py has put in the folder `$FILES`.
//!
//! That test has computed the expected sums, and has snarkjs verify the proofs that are left there.

use std::{env, fs, path::PathBuf};

use ark_bn254::{Fr, G1Affine};
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ec::{AffineRepr, CurveGroup};
use optimsm::{Cancel, Engine, Error, Options, Role, circom::Prover};

fn path(name: &str) -> PathBuf {
    PathBuf::from(env::var_os("FILES").expect("FILES names a folder")).join(name)
}

fn on(backend: &str) -> Options {
    Options { backend: backend.into(), ..Options::default() }
}

fn says<T>(result: optimsm::Result<T>, cause: &str) -> bool {
    matches!(result, Err(Error::Input(text)) if text.contains(cause))
}

fn numbers<F: std::str::FromStr>(name: &str) -> Vec<F> {
    let text = fs::read_to_string(path(name)).unwrap();
    text.split_whitespace().map(|word| word.parse().ok().unwrap()).collect()
}

fn point<C: SWCurveConfig<BaseField: std::str::FromStr>>(name: &str) -> Affine<C> {
    let xy = numbers(name);
    Affine::new(xy[0], xy[1])
}

#[test]
#[ignore = "needs $FILES"]
fn a_section_takes_its_part_of_a_witness() {
    let witness: Vec<Fr> = numbers("witness.txt");
    let want = Ok(point("c.txt").into_group());
    Engine::<G1Affine>::load(path("c.table"), &on("cpu"))
        .unwrap()
        .save(path("copy.table"))
        .unwrap();
    for name in ["c.table", "copy.table"] {
        let engine = Engine::<G1Affine>::load(path(name), &on("cpu")).unwrap();
        let (origin, private) = (engine.origin().unwrap(), &witness[3..]);
        assert_eq!((&origin.format[..], &origin.section[..]), ("zkey", "c"));
        assert_eq!((origin.role, origin.first), (Role::Witness { begin: 3 }, 0));
        assert_eq!((engine.points(), origin.section_points), (private.len(), private.len()));

        assert_eq!(engine.msm_witness(&witness), want);
        assert_eq!(engine.msm(&witness), want);
        assert_eq!(engine.msm(private), want);
        assert!(says(engine.msm_witness(private), "the witness has"));
        assert!(says(engine.msm(&private[..2]), "call msm_part"));
        let [head, tail] = [engine.msm_part(&private[..2], 0), engine.msm_part(&private[2..], 2)];
        assert_eq!(Ok(head.unwrap() + tail.unwrap()), want);
    }
    let engine = Engine::<G1Affine>::load(path("h.table"), &on("cpu")).unwrap();
    assert_eq!(engine.origin().unwrap().role, Role::Quotient);
    assert!(says(engine.msm_witness(&witness), "not a witness"));
}

#[test]
#[ignore = "needs $FILES"]
fn ethereums_basis_takes_a_whole_blob_or_a_part_on_purpose() {
    let engine = Engine::<ark_bls12_381::G1Affine>::load(path("setup.table"), &on("cpu")).unwrap();
    assert_eq!(engine.origin().unwrap().role, Role::Blob);
    let mut blob = numbers("blob.txt");
    let want = Ok(point("commitment.txt"));
    assert!(says(engine.msm(&blob), "call msm_part"));
    assert_eq!(engine.msm_part(&blob, 0).map(CurveGroup::into_affine), want);
    blob.resize(engine.points(), 0.into());
    assert_eq!(engine.msm(&blob).map(CurveGroup::into_affine), want);
}

#[test]
#[ignore = "needs $FILES"]
fn a_table_of_another_group_and_other_files_are_refused() {
    let load = |name| Engine::<G1Affine>::load(path(name), &on("cpu"));
    assert!(says(load("setup.table"), "setup.table: the table is for bls12-381, not bn254"));
    let in_g2 = Engine::<ark_bn254::G2Affine>::load(path("c.table"), &on("cpu"));
    assert!(says(in_g2, "is for bn254, not bn254-g2"));
    assert!(says(load("absent.table"), "absent.table"));
    assert!(says(load("a\0b"), "zero byte"));
    assert!(says(load("bn254.wtns"), "bn254.wtns"));
    assert!(says(load("c.table").unwrap().save(path("bn254.zkey")), "bn254.zkey"));
}

#[test]
#[ignore = "needs $FILES"]
fn a_zkey_its_bytes_and_its_saved_key_prove() {
    for (curve, backend) in [("bn254", "sim"), ("bls12-381", "cpu")] {
        let file = |ending: &str| path(&format!("{curve}.{ending}"));
        let from_path = Prover::load(file("zkey"), &on(backend)).unwrap();
        from_path.save(file("table")).unwrap();
        let saved = Prover::load(file("table"), &on(backend)).unwrap();
        let from_bytes = Prover::from_zkey(&fs::read(file("zkey")).unwrap(), &on(backend)).unwrap();
        for (name, prover) in [("path", from_path), ("saved", saved), ("bytes", from_bytes)] {
            assert_eq!((prover.curve(), prover.backend()), (curve, backend));
            assert_eq!((prover.variables(), prover.public_values(), prover.h_points()), (7, 2, 8));
            let proof = prover.prove(&fs::read(file("wtns")).unwrap()).unwrap();
            fs::write(file(&format!("{name}.proof.json")), proof.proof_json).unwrap();
            fs::write(file(&format!("{name}.public.json")), proof.public_json).unwrap();
        }
    }
}

#[test]
#[ignore = "needs $FILES"]
fn a_prover_outlives_bad_witnesses_and_cancelled_calls() {
    let [zkey, wtns, foreign] =
        ["bn254.zkey", "bn254.wtns", "bls12-381.wtns"].map(|name| fs::read(path(name)).unwrap());
    let (prover, cancel) = (Prover::from_zkey(&zkey, &on("cpu")).unwrap(), Cancel::new());
    let mut wrong = wtns.clone();
    wrong[wtns.len() - 32] ^= 1;
    assert!(says(prover.prove(&wrong), "does not satisfy"));
    for bad in [&[], &wtns[..wtns.len() - 1], &foreign] {
        assert!(says(prover.prove(bad), ""));
    }
    for bad in [&[], &zkey[..zkey.len() / 2], &wtns] {
        assert!(says(Prover::from_zkey(bad, &on("cpu")), ""));
    }

    assert!(prover.prove_cancellable(&wtns, &cancel).is_ok());
    cancel.trigger();
    assert_eq!(prover.prove_cancellable(&wtns, &cancel), Err(Error::Cancelled));
    assert_eq!(prover.save_cancellable(path("cancelled.table"), &cancel), Err(Error::Cancelled));
    assert!(!path("cancelled.table").exists());
    let options = Options { cancel: Some(cancel), ..on("cpu") };
    assert_eq!(Prover::from_zkey(&zkey, &options).err(), Some(Error::Cancelled));
    std::thread::scope(|scope| {
        let threads = [(); 2].map(|()| scope.spawn(|| prover.prove(&wtns).unwrap()));
        let [proof, other] = threads.map(|thread| thread.join().unwrap());
        assert_ne!(proof.proof_json, other.proof_json);
    });
}
