//! Every tuned number, with what it trades. `cargo bench --bench accuracy` shows the effect of changing one.
//!
//! Work is counted in rows visited. A million take about 15 ms.

// The measure.

/// What a bit of a rule weighs against a bit of the labels. Many bodies mean the same, so their bits overstate their
/// length. Higher gives shorter theories that miss more.
pub const RULE_PRICE: f64 = 0.5;
/// Labels of fewer bits could pay for no rule at all, so the price falls with them, down to a share.
pub const FEW_LABEL_BITS: f64 = 16.0;
pub const LEAST_PRICE_SHARE: f64 = 0.25;
/// The price where held-out folds show that the labels are intricate rather than noisy.
pub const LOW_PRICE: f64 = 0.15;
/// What a theory with mistakes pays at least. Higher buys longer theories for an exact fit.
pub const NOISE_BITS: f64 = 8.0;
/// With about this many positives, a mistake is three times as dear to admit.
pub const FEW_POSITIVES: f64 = 6.0;
/// Added to each rule of a theory with mistakes: of all the rules that were tried, some fit the noise.
pub const DOUBT_BITS: f64 = 6.0;

// The bits of a rule. They make it read as a person would write it.

pub const RULE_BITS: f64 = 2.0;
pub const OPERATOR_BITS: f64 = 2.0;
/// Higher leaves more numeric columns unused.
pub const THRESHOLD_BITS: f64 = 7.0;
/// A constant whose alternatives cannot be counted in a table.
pub const UNLISTED_CONSTANT_BITS: f64 = 4.0;
/// Each value of a set is chosen by its labels, so its bits get no discount. Lower memorises rare values.
pub const SET_CHOICE_PRICE: f64 = 1.0 / RULE_PRICE;
pub const NEGATION_BITS: f64 = 4.0;
/// A literal that needs an output of the head, which steers the search towards computing it.
pub const READ_OUTPUT_BITS: f64 = 8.0;
/// A rule that cannot be called with its outputs unbound. Lower accepts more rules that only check.
pub const UNBOUND_OUTPUT_BITS: f64 = 32.0;

// When the search stops. More work finds better theories for hard problems, and is wasted on noisy ones.

/// For all strategies together, on one head.
pub const TOTAL_WORK: u64 = 240_000_000;
/// For covering: while rounds shorten an imperfect theory, while they do not, and once little is left to gain.
pub const WORK_WHILE_PAYING: u64 = 120_000_000;
pub const WORK_WHILE_IDLE: u64 = 10_000_000;
pub const WORK_WHILE_EXACT: u64 = 2_000_000;
/// What the first round is expected to take, and each later one beside the one before.
pub const FIRST_ROUND_WORK: u64 = 120_000;
pub const ROUND_GROWTH: u64 = 6;
/// An exact theory ends the search if each rule saves this many times its bits.
pub const CONVINCING_MARGIN: f64 = 1.5;
/// The mistakes of a theory are taken for noise if each rule saves this share of its bits,
pub const SOUND_MARGIN: f64 = 0.5;
/// and its correlation is at least this. Below it, the low price is tried.
pub const POOR_FIT: f64 = 0.85;

// The trial of the low price. Stricter numbers keep theories short, and lose accuracy on intricate data.

pub const FOLDS: usize = 4;
pub const FOLD_WORK: u64 = 15_000_000;
/// With more examples, real regularities pay at the usual price.
pub const CALIBRATED_EXAMPLES: f64 = 8192.0;
/// The gain in held-out correlation that it must bring, and the standard deviations by which it must win.
pub const LOW_PRICE_GAIN: f64 = 0.03;
pub const LOW_PRICE_EVIDENCE: f64 = 1.0;
/// With fewer examples of a label, chance alone often brings that gain, so the evidence must be twice as strong.
pub const SMALL_TRIAL: f64 = 100.0;

// The covering search. Larger numbers miss fewer rules, and take longer.

/// How hard one round tries.
#[derive(Clone, Copy)]
pub struct Effort {
    /// How many examples the window holds.
    pub window: usize,
    /// How many bodies the beam keeps.
    pub width: usize,
    /// How many independent parts one literal may join.
    pub joined_parts: usize,
    /// For finding the literals that follow one body.
    pub expansion_work: usize,
    /// How many of the simplest first steps are tried in pairs.
    pub paired: usize,
    /// How many of the beam's bodies look ahead, unless one step has this share of the greatest possible gain.
    pub lookaheads: usize,
    pub decisive: f64,
    /// For one look ahead: its work, the variables that it keeps at each depth, and the chains that it proposes.
    pub lookahead_work: usize,
    pub lookahead_columns: usize,
    pub lookahead_chains: usize,
}

pub const EFFORTS: [Effort; 4] =
    [effort(512, 2, 0.5), effort(3072, 5, 0.7), effort(6144, 12, 0.9), effort(12288, 32, 1.0)];

/// All else grows with the beam's width.
const fn effort(window: usize, width: usize, decisive: f64) -> Effort {
    Effort {
        window,
        width,
        joined_parts: if width > 8 { 3 } else { 2 },
        expansion_work: 36_000 * width * width,
        paired: 16 * width + 8,
        lookaheads: width.div_ceil(3),
        decisive,
        lookahead_work: 2_400 * width * width,
        lookahead_columns: 3 * width + 2,
        lookahead_chains: width + 3,
    }
}

/// How often a round is repeated for a theory that fits its sample but not all the examples.
pub const MAX_REPEATS: usize = 4;
/// A beam ends after this many steps that find no better rule.
pub const BEAM_PATIENCE: usize = 2;
/// The rules that each step adds to the pool, by each heuristic.
pub const KEPT_PER_HEURISTIC: usize = 2;
/// Added to a consistent rule's bits in ranking it. Higher favours a wide rule over a very short one.
pub const WIDTH_BITS: f64 = 24.0;
/// Higher makes the precise heuristic avoid negatives more.
pub const PRECISION_POWER: i32 = 3;
/// A step is tried in pairs if it keeps at least this share of the positives, and at most this of the negatives.
pub const PAIRED_POSITIVES: f64 = 0.0625;
pub const PAIRED_NEGATIVES: f64 = 0.8;
/// How much further the look ahead from the head goes where rules may be recursive.
pub const RECURSIVE_REACH: usize = 4;
/// A variable with more values than this for the average example is not followed.
pub const MAX_SPREAD: usize = 64;
/// The negatives that a chain is assumed to cover beyond those in its small sample.
pub const UNSEEN_NEGATIVES: f64 = 1.5;

// The literals that are tried after one body. Larger numbers miss fewer, and take longer.

pub const MAX_LITERALS_PER_FORM: usize = 16_384;
/// Old variables in the places of one literal where its mode would allow new ones.
pub const MAX_REUSED_OUTPUTS: usize = 4;
pub const MAX_CONSTANTS: usize = 200;
/// Negating a constant takes a pass of its own, unless each example has one binding.
pub const MAX_NEGATED_CONSTANTS: usize = 24;
/// Thresholds or sets of one series. Polishing places one more finely.
pub const MAX_CUTS: usize = 16;
pub const MAX_SET_SIZE: usize = 4096;
/// Relations whose facts may order a recursion.
pub const MAX_GRAPHS: usize = 4;
/// For running a rule forwards in a sampled closed world.
pub const FORWARD_STARTS: usize = 2_000;
pub const FORWARD_HEADS_PER_START: usize = 8;

// What is given up as too large. Larger numbers allow rules that are slow in Prolog too.

pub const MAX_ROWS_PER_EXAMPLE: usize = 200_000;
pub const MAX_MEAN_ROWS: usize = 2_000;
pub const MAX_ROWS_PER_LITERAL: usize = 20_000_000;
/// The answers of one call to the background, and of a program with its outputs unbound.
pub const MAX_ANSWERS: usize = 10_000;
pub const MAX_OUTPUTS: usize = 256;
/// The positives on which a program's outputs are counted.
pub const OPENED_EXAMPLES: usize = 64;
/// The steps after which a proof is first tried with tabling.
pub const QUICK_STEPS: u64 = 10_000;

// These change only the speed.

/// Up to this many rows are filtered by hand. Past it, an index on all the bound slots is built.
pub const SHORT_RUN: usize = 12;
/// A body that covers less than one in this many examples is expanded on those alone.
pub const NARROW_BODY: usize = 4;
/// The examples on which a theory is proved one at a time, so that it can lose early.
pub const TRIED_SINGLY: usize = 256;
pub const PARALLEL_INDEX_ROWS: usize = 20_000;
/// The work that building one body counts as.
pub const BODY_WORK: usize = 200;

/// More examples are taken in the file's order, in which they are quicker to look up.
pub const REORDERED_EXAMPLES: usize = 16_384;
/// A closed world of more tuples is sampled. More cost time, and show rarer mistakes.
pub const LISTED_WORLD: u128 = 250_000;
pub const SAMPLED_WORLD: usize = 100_000;

// Inferring modes. Looser numbers join more types, and allow more constants.

/// The rows of a table that are read to see what its columns hold.
pub const PROBED_ROWS: usize = 1024;
/// A type with more constants than this is never marked `#`.
pub const MAX_CATEGORIES: usize = 24;
/// Unrelated columns share small integers by chance, so this share of one must lie in the other.
pub const INTEGER_OVERLAP: f64 = 0.8;
/// The constants of each type on which a background rule is tried.
pub const MODE_TRIALS: usize = 6;
/// The commonest class gets rules of its own, in place of a default, if it needs no more than this.
pub const PLAIN_CLASS_RULES: usize = 2;

/// The search for whole programs.
pub mod programs {
    /// Its claim on the budget beside covering's 1: with code in the background, and with facts alone.
    pub const SHARE: f64 = 4.0;
    pub const SHARE_ON_FACTS: f64 = 1.0;
    /// The part of that which is added for a search that doubts a label, given at least so many examples.
    pub const TOLERANT_SHARE: f64 = 0.25;
    pub const EXAMPLES_PER_MISTAKE: f64 = 10.0;
    /// It gives up after this much work for each unit of its share.
    pub const WORK_PER_SHARE: f64 = 15_000_000.0;
    /// This much work keeps at most about a megabyte.
    pub const WORK_PER_MEGABYTE: u64 = 400_000;
    /// The work of a round, and its growth. Lower reaches long programs sooner, and puts more short ones off.
    pub const FIRST_ALLOWANCE: f64 = 60_000.0;
    pub const ALLOWANCE_GROWTH: f64 = 1.35;
    /// An outline that is one literal longer waits as if it had this many times the sketches.
    pub const WAIT_PER_LITERAL: f64 = 1.5;
    /// The order in which programs are tried. A repeated variable and a negation are not free, or chance would
    /// find uses for them.
    pub const LITERAL_COST: usize = 2;
    pub const SUBSTITUTION_COST: usize = 1;
    pub const NEGATION_COST: usize = 3;
    /// The programs that are tried at all. Each of these multiplies their number.
    pub const LARGEST_PROGRAM: usize = 24;
    pub const MAX_CLAUSES: usize = 4;
    pub const MAX_BASES: usize = 2;
    pub const MAX_BASE_CALLS: usize = 3;
    pub const MAX_RECURSIONS: usize = 2;
    pub const MAX_PROGRAM_CONSTANTS: usize = 24;
    /// The examples of each label that it starts on, and their total size. More prune sooner, and cost more each time.
    pub const FIRST_EXAMPLES: usize = 6;
    pub const FIRST_SIZE: u64 = 50;
    pub const CONSIDERED_EXAMPLES: usize = 200;
    /// Values that agree on this many calls are merged. Fewer merge some that differ.
    pub const SAMPLE_CALLS: usize = 32;
    /// A sketch is taken not to end after this many calls for each part of an input, or for a name.
    pub const CALLS_PER_PART: u64 = 3;
    pub const CALLS_PER_NAME: u64 = 200;
    /// What is kept of a sketch's derivations. Lower loses programs whose clauses compete.
    pub const MAX_EDGES: usize = 40_000;
    pub const MAX_RESULTS: usize = 128;
    pub const MAX_UNLIKELY_RESULTS: usize = 6;
    /// A call to the background with more answers or steps is taken to fail, and one that often runs out of steps
    /// is not made again.
    pub const MAX_CALL_ANSWERS: usize = 64;
    pub const STEPS_PER_CALL: u64 = 20_000;
    pub const MAX_RUNAWAYS: usize = 16;
    /// What a call that is not remembered counts as.
    pub const WORK_PER_PROOF: u64 = 24;
}

/// Quinlan's FOIL. The first seven are his defaults.
pub mod classic {
    pub const MIN_PRECISION: f64 = 0.8;
    /// A literal with this share of the greatest possible gain is taken before any determinate one.
    pub const DECISIVE: f64 = 0.8;
    /// A literal with this share of the best one's gain is kept to back up to.
    pub const ALTERNATIVE: f64 = 0.8;
    pub const MAX_ALTERNATIVES: usize = 5;
    pub const MAX_BACKUPS: usize = 20;
    pub const MAX_DETERMINATE_DEPTH: usize = 4;
    pub const MAX_WORKING_VARS: usize = 52;
    /// How many literals without gain may follow each other.
    pub const MAX_WEAK: usize = 3;
    /// A rule may always take this many bits, in case it completes an exact theory.
    pub const SHORT_RULE_BITS: f64 = 40.0;
    /// A literal that would give more bindings is passed over.
    pub const MAX_BINDINGS: usize = 200_000;
    /// With many more bindings of a label, literals are ranked on so many, and the leaders then scored exactly.
    pub const SAMPLED_BINDINGS: f64 = 400.0;
    pub const LEADERS: usize = 12;
    /// Among more literals than this, one that joins variables must match one of so many positive bindings.
    pub const MANY_LITERALS: usize = 1000;
    pub const SCREENED_BINDINGS: usize = 8;
}
