//! The crate `fn-dsa` as C functions for `shim.c`, which vouches for every pointer.
//! Signing and verifying start from encoded keys, with a type of just the right degree.
#![allow(clippy::missing_safety_doc)]

use core::slice::{from_raw_parts, from_raw_parts_mut};
use fn_dsa::*;

extern "C" {
    fn adapter_random(out: *mut u8, len: usize);
}

struct Seeded;

impl CryptoRng for Seeded {}

impl RngCore for Seeded {
    fn next_u32(&mut self) -> u32 {
        self.next_u64() as u32
    }

    fn next_u64(&mut self) -> u64 {
        let mut bytes = [0; 8];
        self.fill_bytes(&mut bytes);
        u64::from_le_bytes(bytes)
    }

    fn fill_bytes(&mut self, out: &mut [u8]) {
        unsafe { adapter_random(out.as_mut_ptr(), out.len()) }
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), RngError> {
        self.fill_bytes(out);
        Ok(())
    }
}

fn sign<K: SigningKey>(sk: &[u8], msg: &[u8], sig: &mut [u8]) -> Option<()> {
    K::decode(sk).as_mut()?.sign(&mut Seeded, &DOMAIN_NONE, &HASH_ID_RAW, msg, sig)
}

fn verify<K: VerifyingKey>(pk: &[u8], msg: &[u8], sig: &[u8]) -> bool {
    K::decode(pk).as_ref().is_some_and(|key| key.verify(sig, &DOMAIN_NONE, &HASH_ID_RAW, msg))
}

#[no_mangle]
pub unsafe extern "C" fn fn_dsa_keygen(logn: u32, pk: *mut u8, sk: *mut u8) {
    let sk = from_raw_parts_mut(sk, sign_key_size(logn));
    let pk = from_raw_parts_mut(pk, vrfy_key_size(logn));
    match logn {
        9 => KeyPairGenerator512::default().keygen(logn, &mut Seeded, sk, pk),
        _ => KeyPairGenerator1024::default().keygen(logn, &mut Seeded, sk, pk),
    }
}

#[no_mangle]
pub unsafe extern "C" fn fn_dsa_sign(
    logn: u32,
    sig: *mut u8,
    msg: *const u8,
    msg_len: usize,
    sk: *const u8,
) -> bool {
    let sk = from_raw_parts(sk, sign_key_size(logn));
    let msg = from_raw_parts(msg, msg_len);
    let sig = from_raw_parts_mut(sig, signature_size(logn));
    match logn {
        9 => sign::<SigningKey512>(sk, msg, sig).is_some(),
        _ => sign::<SigningKey1024>(sk, msg, sig).is_some(),
    }
}

#[no_mangle]
pub unsafe extern "C" fn fn_dsa_verify(
    logn: u32,
    sig: *const u8,
    sig_len: usize,
    msg: *const u8,
    msg_len: usize,
    pk: *const u8,
) -> bool {
    let pk = from_raw_parts(pk, vrfy_key_size(logn));
    let (msg, sig) = (from_raw_parts(msg, msg_len), from_raw_parts(sig, sig_len));
    match logn {
        9 => verify::<VerifyingKey512>(pk, msg, sig),
        _ => verify::<VerifyingKey1024>(pk, msg, sig),
    }
}

/// On values in [1, q], by the code that the crate itself would choose.
#[no_mangle]
pub unsafe extern "C" fn fn_dsa_ntt(logn: u32, a: *mut u16, inverse: bool) {
    #[cfg(not(target_feature = "avx2"))]
    use fn_dsa_comm::mq;
    #[cfg(target_feature = "avx2")]
    use fn_dsa_comm::mq_avx2 as mq;

    let a = from_raw_parts_mut(a, 1 << logn);
    if inverse {
        mq::mqpoly_NTT_to_int(logn, a)
    } else {
        mq::mqpoly_int_to_NTT(logn, a)
    }
}
