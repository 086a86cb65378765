//! Shares examples out among threads.
//!
//! One proof leaves tables for the next, which may then end within its budget. So examples are proved in the
//! standard order, in batches that depend only on their number: neither a file's order nor the threads matter.

use rayon::prelude::*;

use super::Interruption;
use crate::data::Relation;

const MIN_BATCH: usize = 2048;
const MAX_BATCHES: usize = 32;

/// The result of `run` for each batch of the `wanted` positions in `examples`.
pub(super) fn in_batches<T: Send>(
    examples: &Relation,
    mut wanted: Vec<usize>,
    run: impl Fn(&[usize]) -> Result<T, Interruption> + Sync + Send,
) -> Result<Vec<T>, Interruption> {
    // One batch does not wake the thread pool.
    if wanted.len() <= MIN_BATCH {
        wanted.sort_by_key(|&at| examples.row(at));
        return Ok(vec![run(&wanted)?]);
    }
    wanted.par_sort_by_key(|&at| examples.row(at));
    let size = wanted.len().div_ceil(MAX_BATCHES).max(MIN_BATCH);
    wanted.par_chunks(size).map(run).collect()
}
