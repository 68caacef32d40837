//! Any bytes are refused, or make a world. One that is made without the cache also steps and clears.

#![no_main]

use std::ops::Range;

/// Where a saved world has the CRC-32 of all that follows.
const CHECKSUM: Range<usize> = 12..16;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    // No mutation would get past the checksum otherwise.
    if let Some(checksum) = bytes.get(CHECKSUM.end..).map(crc32fast::hash) {
        bytes[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
    }
    // A forged cache is not checked, so only loading it must be safe.
    drop(jostle2d::loader().load(&bytes));
    if let Ok(mut world) = jostle2d::loader().use_cache(false).load(&bytes) {
        (0..2).for_each(|_| world.step());
        world.clear();
        assert_eq!(world.body_count(), 0);
    }
});
