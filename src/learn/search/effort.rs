//! How hard each round of the default search tries.

#[derive(Clone, Copy)]
pub(in crate::learn) struct Effort {
    /// How many positives and negatives the window holds, at most.
    pub window: [usize; 2],
    /// How many bodies the beam keeps.
    pub width: usize,
    /// How many independent parts one literal may join.
    pub joined_parts: usize,
    /// How many rows may be visited to find the literals that follow one body.
    pub expansion_work: usize,
    /// How many of the simplest first steps are tried in pairs.
    pub paired: usize,
    /// How many of the beam's bodies get a scout, unless one step has this share of the greatest possible gain.
    pub scouts: usize,
    pub decisive: f64,
    /// How many rows one scout may visit, how many variables it keeps at each depth, and how many chains it proposes.
    pub scout_work: usize,
    pub scout_columns: usize,
    pub scout_chains: usize,
}

impl Effort {
    pub const ROUNDS: [Effort; 4] = [
        Effort {
            window: [192, 320],
            width: 2,
            joined_parts: 2,
            expansion_work: 150_000,
            paired: 40,
            scouts: 1,
            decisive: 0.5,
            scout_work: 12_000,
            scout_columns: 8,
            scout_chains: 4,
        },
        Effort {
            window: [1024, 2048],
            width: 5,
            joined_parts: 2,
            expansion_work: 1_000_000,
            paired: 96,
            scouts: 2,
            decisive: 0.7,
            scout_work: 60_000,
            scout_columns: 16,
            scout_chains: 8,
        },
        Effort {
            window: [2048, 4096],
            width: 12,
            joined_parts: 3,
            expansion_work: 5_000_000,
            paired: 192,
            scouts: 4,
            decisive: 0.9,
            scout_work: 300_000,
            scout_columns: 40,
            scout_chains: 16,
        },
        Effort {
            window: [4096, 8192],
            width: 32,
            joined_parts: 3,
            expansion_work: 20_000_000,
            paired: 384,
            scouts: 8,
            decisive: 1.0,
            scout_work: 1_500_000,
            scout_columns: 96,
            scout_chains: 32,
        },
    ];
}
