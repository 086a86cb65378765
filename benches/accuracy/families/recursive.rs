//! Routes through a network of towns.

use fastrand::Rng;
use itertools::iproduct;

use crate::task::Teaching::{PositivesOnly, TrueLabels};
use crate::task::{Example, Task, World, balanced};

/// A sample's name counts the examples of each label, and each sample holds the smaller ones.
pub const TASKS: &[Task] = &[
    Task::new("roads-complete", 10 * 10, PositivesOnly, |rng, size| complete(rng, size, BY_ROAD)),
    Task::new("open-complete", 25 * 25, PositivesOnly, |rng, size| complete(rng, size, THROUGH_OPEN_TOWNS)),
    Task::new("ferries-complete", 50 * 50, PositivesOnly, |rng, size| complete(rng, size, BY_ROAD_OR_FERRY)),
    Task::new("cycles-complete", 20 * 20, PositivesOnly, |rng, size| complete(rng, size, ROUND_CYCLES)),
    Task::new("roads-20", 2 * 20, TrueLabels, |rng, size| sample(rng, size, BY_ROAD)),
    Task::new("roads-100", 2 * 100, TrueLabels, |rng, size| sample(rng, size, BY_ROAD)),
    Task::new("roads-101", 2 * 101, TrueLabels, |rng, size| sample(rng, size, BY_ROAD)),
    Task::new("roads-400", 2 * 400, TrueLabels, |rng, size| sample(rng, size, BY_ROAD)),
    Task::new("open-60", 2 * 60, TrueLabels, |rng, size| sample(rng, size, THROUGH_OPEN_TOWNS)),
];

/// Which pairs of towns are positive, and in what kind of network.
#[derive(Clone, Copy)]
struct Routes {
    takes_ferries: bool,
    avoids_closed_towns: bool,
    has_cycles: bool,
}

const BY_ROAD: Routes = Routes { takes_ferries: false, avoids_closed_towns: false, has_cycles: false };
const BY_ROAD_OR_FERRY: Routes = Routes { takes_ferries: true, ..BY_ROAD };
const THROUGH_OPEN_TOWNS: Routes = Routes { avoids_closed_towns: true, ..BY_ROAD };
const ROUND_CYCLES: Routes = Routes { has_cycles: true, ..BY_ROAD };

const SAMPLED_TOWNS: usize = 80;
/// A link leads at most this many towns ahead, which makes routes long.
const LONGEST_LINK: usize = 6;
const MODES: &[&str] = &["target(+town, +town)", "road(+town, -town)", "ferry(+town, -town)", "passable(+town)"];

struct Town {
    roads: Vec<usize>,
    ferries: Vec<usize>,
    is_open: bool,
}

/// Every pair of towns is an example.
fn complete(rng: &mut Rng, size: usize, routes: Routes) -> World {
    network(rng, size.isqrt(), routes)
}

fn sample(rng: &mut Rng, size: usize, routes: Routes) -> World {
    let mut world = network(rng, SAMPLED_TOWNS, routes);
    world.examples = balanced(rng, world.examples).take(size).collect();
    world
}

fn network(rng: &mut Rng, count: usize, routes: Routes) -> World {
    let towns: Vec<Town> = (0..count).map(|index| Town::random(rng, index, count, routes)).collect();
    let mut world = World::new("+town, +town", MODES);
    for (from, town) in towns.iter().enumerate() {
        for to in &town.roads {
            world.state(format!("road(t{from}, t{to})"));
        }
        for to in &town.ferries {
            world.state(format!("ferry(t{from}, t{to})"));
        }
        if town.is_open {
            world.state(format!("passable(t{from})"));
        }
    }
    let reached: Vec<Vec<bool>> = (0..count).map(|from| routes.reached(&towns, from)).collect();
    for (from, to) in iproduct!(0..count, 0..count) {
        world.examples.push(Example::new(format!("t{from}, t{to}"), reached[from][to]));
    }
    world
}

impl Town {
    fn random(rng: &mut Rng, index: usize, count: usize, routes: Routes) -> Town {
        let ahead = index + 1..count.min(index + 1 + LONGEST_LINK);
        let road_count = if rng.f64() < 0.3 { 2 } else { 1 };
        let ferry_count = usize::from(rng.f64() < 0.3);
        let mut roads = rng.choose_multiple(ahead.clone(), road_count);
        if routes.has_cycles && index > 0 && rng.f64() < 0.2 {
            roads.push(rng.usize(index.saturating_sub(LONGEST_LINK)..index));
        }
        Town { roads, ferries: rng.choose_multiple(ahead, ferry_count), is_open: rng.f64() < 0.85 }
    }
}

impl Routes {
    /// For each town, whether a route of one link or more leads to it.
    fn reached(self, towns: &[Town], start: usize) -> Vec<bool> {
        let mut is_reached = vec![false; towns.len()];
        let mut pending = vec![&towns[start]];
        while let Some(town) = pending.pop() {
            let ferries = if self.takes_ferries { &town.ferries[..] } else { &[] };
            for &next in town.roads.iter().chain(ferries) {
                let may_pass = towns[next].is_open || !self.avoids_closed_towns;
                if may_pass && !is_reached[next] {
                    pending.push(&towns[next]);
                }
                is_reached[next] = true;
            }
        }
        is_reached
    }
}
