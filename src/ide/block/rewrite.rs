//! Puts one target's new block in its place among the user's rules.
//!
//! In an ordered list the user's rules come first, then the block, and then the user's default.

use itertools::Itertools;

use super::salvage::{NewBlock, Salvage};
use super::{Draft, with_line_breaks};
use crate::check::edits::removals;
use crate::problem::{Block, FileId, Place, Problem};
use crate::prove::cuts;
use crate::syntax::Span;

pub(super) struct Rewrite {
    pub edits: Vec<(Place, String)>,
    /// The block and what follows it, if they are still to be added at the end of the file.
    pub unplaced: Option<String>,
}

/// The user's rules in the block's file, where their order counts.
#[derive(Default)]
struct UsersRules {
    /// Where the last one that is no default ends.
    end: u32,
    /// With their comments.
    defaults: Vec<Span>,
}

impl Rewrite {
    /// `file` is the one that holds the target's first block, or is to.
    pub fn new(problem: &Problem, file: FileId, draft: &Draft) -> Rewrite {
        let document = &problem.sources[file].document;
        let mut new = NewBlock::new(with_line_breaks(document, &draft.text));
        let rules = UsersRules::new(problem, file, draft, &new);
        // Any further block for the target is a copy, and would define its rules twice.
        let blocks = problem.blocks.iter().filter(|block| block.target == draft.target).collect_vec();
        let home = rules.home(file, &blocks);

        let mut edits = Vec::new();
        let mut vacated = Vec::new();
        let mut pieces = Vec::new();
        let mut moved_defaults = Vec::new();
        for block in &blocks {
            let defaults = if block.place.file == file { &rules.defaults[..] } else { &[] };
            let salvage = Salvage::of(problem.document(block.place), block, defaults, &mut new);
            moved_defaults.extend(salvage.below.into_iter().map(|text| (block.place.span, text)));
            if Some(block.place) == home {
                pieces = salvage.above;
            } else if salvage.above.is_empty() && block.place.file == file {
                vacated.push(block.place.span);
            } else {
                edits.push(replacement(problem, block.place, &salvage.above));
            }
        }
        for &span in &rules.defaults {
            let is_in_block = blocks.iter().any(|block| block.place.file == file && block.place.span.contains(span));
            if !is_in_block && home.is_none_or(|home| span.start < home.span.start) {
                vacated.push(span);
                moved_defaults.push((span, document.slice(span)));
            }
        }
        edits.extend(removals(problem, file, vacated));

        moved_defaults.sort_by_key(|&(span, _)| span);
        pieces.push(new.into_text());
        pieces.extend(moved_defaults.into_iter().map(|(_, text)| text));
        match home {
            Some(home) => {
                edits.push(replacement(problem, home, &pieces));
                Rewrite { edits, unplaced: None }
            }
            None => Rewrite { edits, unplaced: Some(pieces.join("\n").replace(document.line_end(), "\n")) },
        }
    }
}

impl UsersRules {
    fn new(problem: &Problem, file: FileId, draft: &Draft, new: &NewBlock) -> UsersRules {
        let learned = new.clauses().filter(|clause| clause.head.pred() == draft.target).collect_vec();
        let own = problem.rules(draft.target).iter().filter(|rule| !rule.learned);
        let class_places = problem.class_places(draft.target, &learned);
        let mut clauses = own.clone().map(|rule| &rule.clause).chain(learned);
        let mut rules = UsersRules::default();
        if class_places.is_empty() && !clauses.any(|clause| clause.body.iter().any(cuts)) {
            return rules;
        }
        for rule in own {
            // Another target's block may be replaced at the same time.
            let is_movable = problem.block_around(rule.place).is_none_or(|block| block.target == draft.target);
            let is_here = rule.place.file == file;
            let goes_last =
                draft.fallback.as_ref() == Some(&rule.clause) || (is_here && rule.is_default(&class_places));
            if !goes_last {
                // A rule of an included file stands where that is included.
                let place = problem.route_to(rule.place).into_iter().find(|place| place.file == file);
                rules.end = place.map_or(rules.end, |place| place.span.end);
            } else if is_here && is_movable {
                rules.defaults.push(problem.document(rule.place).with_comments(rule.place.span));
            }
        }
        rules
    }

    /// The first old block after the user's rules, or else the spot above the first default after them.
    fn home(&self, file: FileId, blocks: &[&Block]) -> Option<Place> {
        let mut places = blocks.iter().map(|block| block.place);
        let old = places.find(|place| place.file == file && place.span.end >= self.end);
        let default = self.defaults.iter().find(|default| default.start >= self.end);
        old.or(default.map(|default| Place { file, span: Span::empty(default.start) }))
    }
}

/// Puts each piece on lines of its own.
fn replacement(problem: &Problem, place: Place, pieces: &[String]) -> (Place, String) {
    let document = problem.document(place);
    let line_break = document.line_end();
    let mut text = pieces.join(line_break);
    if !document.starts_line(place.span.start) {
        text.insert_str(0, line_break);
    }
    // A block without its last marker may end in the middle of a line.
    let next = document.text().get_byte(place.span.end as usize);
    if next.is_some_and(|next| !b"\r\n".contains(&next)) {
        text.push_str(line_break);
    }
    (place, text)
}
