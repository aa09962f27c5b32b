//! halo2-axiom's KZG on BN254, with both bases and their tables resident on a backend.

use std::{io, sync::Arc};

use halo2_axiom::halo2curves::bn256::{Bn256, Fr, G1, G1Affine};
use halo2_axiom::poly::commitment::{Blind, CommitmentScheme, Params, ParamsProver, Prover};
use halo2_axiom::poly::kzg::commitment::{KZGCommitmentScheme, ParamsKZG};
use halo2_axiom::poly::{Coeff, LagrangeCoeff, Polynomial, ProverQuery, kzg::msm::MSMKZG};
use halo2_axiom::transcript::{EncodedChallenge, TranscriptWrite};
use halo2_axiom::{SerdeFormat, halo2curves::serde::SerdeObject};
use optimsm::{Engine, Options};
use rand_core::RngCore;

/// Stands in for `ParamsKZG`. halo2's traits cannot return an error, so one in a sum is a panic.
#[derive(Clone)]
pub struct Resident {
    params: ParamsKZG<Bn256>,
    options: Options,
    powers: Arc<Engine<G1Affine>>,
    lagrange: Arc<Engine<G1Affine>>,
}

impl Resident {
    pub fn from_params(params: ParamsKZG<Bn256>, options: &Options) -> optimsm::Result<Self> {
        let powers = Engine::new(params.get_g(), options)?.into();
        let lagrange = Engine::new(&lagrange_basis(&params), options)?.into();
        Ok(Self { params, options: options.clone(), powers, lagrange })
    }
}

/// `ParamsKZG` gives this basis out only in its file, after k and the powers.
fn lagrange_basis(params: &ParamsKZG<Bn256>) -> Vec<G1Affine> {
    let mut file = Vec::new();
    params.write_custom(&mut file, SerdeFormat::RawBytes).expect("a vector takes any bytes");
    let (points, n) = (file[size_of::<u32>()..].chunks(size_of::<G1Affine>()), params.n() as usize);
    points.skip(n).take(n).map(G1Affine::from_raw_bytes_unchecked).collect()
}

impl Params<'_, G1Affine> for Resident {
    type MSM = MSMKZG<Bn256>;

    fn k(&self) -> u32 {
        self.params.k()
    }

    fn n(&self) -> u64 {
        self.params.n()
    }

    fn downsize(&mut self, k: u32) {
        self.params.downsize(k);
        *self = Self::from_params(self.params.clone(), &self.options).unwrap();
    }

    fn empty_msm(&self) -> Self::MSM {
        self.params.empty_msm()
    }

    fn commit_lagrange(&self, poly: &Polynomial<Fr, LagrangeCoeff>, _: Blind<Fr>) -> G1 {
        self.lagrange.msm(poly).unwrap()
    }

    fn write<W: io::Write>(&self, writer: &mut W) -> io::Result<()> {
        self.params.write(writer)
    }

    fn read<R: io::Read>(reader: &mut R) -> io::Result<Self> {
        Self::from_params(ParamsKZG::read(reader)?, &Options::default()).map_err(io::Error::other)
    }
}

impl ParamsProver<'_, G1Affine> for Resident {
    type ParamsVerifier = ParamsKZG<Bn256>;

    fn new(k: u32) -> Self {
        Self::from_params(ParamsKZG::new(k), &Options::default()).unwrap()
    }

    fn commit(&self, poly: &Polynomial<Fr, Coeff>, _: Blind<Fr>) -> G1 {
        self.powers.msm(poly).unwrap()
    }

    fn get_g(&self) -> &[G1Affine] {
        self.params.get_g()
    }

    fn verifier_params(&self) -> &ParamsKZG<Bn256> {
        &self.params
    }
}

/// Stands in for `KZGCommitmentScheme`.
pub struct Scheme;

impl CommitmentScheme for Scheme {
    type Scalar = Fr;
    type Curve = G1Affine;
    type ParamsProver = Resident;
    type ParamsVerifier = ParamsKZG<Bn256>;

    fn new_params(k: u32) -> Resident {
        Resident::new(k)
    }

    fn read_params<R: io::Read>(reader: &mut R) -> io::Result<Resident> {
        Resident::read(reader)
    }
}

/// Wraps `ProverSHPLONK` or `ProverGWC`, whose own commitments stay with halo2's MSM.
pub struct Opening<P>(P);

impl<'params, P> Prover<'params, Scheme> for Opening<P>
where
    P: Prover<'params, KZGCommitmentScheme<Bn256>>,
{
    const QUERY_INSTANCE: bool = P::QUERY_INSTANCE;

    fn new(resident: &'params Resident) -> Self {
        Self(P::new(&resident.params))
    }

    fn create_proof<'com, E, T, R, I>(
        &self,
        rng: R,
        transcript: &mut T,
        queries: I,
    ) -> io::Result<()>
    where
        E: EncodedChallenge<G1Affine>,
        T: TranscriptWrite<G1Affine, E>,
        R: RngCore,
        I: IntoIterator<Item = ProverQuery<'com, G1Affine>> + Clone,
    {
        self.0.create_proof(rng, transcript, queries)
    }
}
