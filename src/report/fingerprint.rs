//! Names for findings that stay the same when lines move, and differ for any two findings of a
//! run.

use rustc_hash::FxHashMap;

use crate::diagnostic::Finding;

pub fn fingerprints(findings: &[Finding]) -> impl Iterator<Item = (&Finding, String)> {
    let mut seen: FxHashMap<u128, usize> = FxHashMap::default();
    findings.iter().map(move |finding| {
        let parts = finding.identities().flatten();
        let hash = fnv1a(parts.flat_map(|part| part.bytes().chain([0])));
        let occurrence = seen.entry(hash).or_default();
        *occurrence += 1;
        (finding, format!("{hash:032x}:{occurrence}"))
    })
}

/// CI systems store these, so the hash must not change with the compiler, as the standard one may.
fn fnv1a(bytes: impl Iterator<Item = u8>) -> u128 {
    const OFFSET_BASIS: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
    const PRIME: u128 = (1 << 88) + 0x13b;
    bytes.fold(OFFSET_BASIS, |hash, byte| {
        (hash ^ u128::from(byte)).wrapping_mul(PRIME)
    })
}
