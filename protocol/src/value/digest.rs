//! The hash of a tape.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{
    Tape,
    tape::{Reader, Tag},
};

impl Tape {
    /// A hash of the value that is the same on every machine and ignores the order of maps.
    pub fn digest(&self) -> u64 {
        if self.has_maps { digest_value(&mut Reader(&self.bytes)) } else { xxh3_64(&self.bytes) }
    }
}

/// Hashes the runs of bytes between maps whole, and each map as a sum over its entries.
fn digest_value(reader: &mut Reader<'_>) -> u64 {
    let (mut hash, mut run, mut depth) = (0, reader.0, 0_usize);
    loop {
        match reader.token().0 {
            Tag::Some => continue,
            Tag::List | Tag::Record => depth += 1,
            Tag::End => depth = depth.saturating_sub(1),
            Tag::Map => {
                hash = xxh3_64_with_seed(&run[..run.len() - reader.0.len()], hash);
                while !reader.closes() {
                    let key = digest_value(reader);
                    let entry = xxh3_64_with_seed(&digest_value(reader).to_le_bytes(), key);
                    hash = hash.wrapping_add(entry);
                }
                run = reader.0;
            }
            _ => {}
        }
        if depth == 0 {
            return xxh3_64_with_seed(&run[..run.len() - reader.0.len()], hash);
        }
    }
}
