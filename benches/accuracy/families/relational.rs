//! Rules about people and their projects. A world is many small offices, so that most negatives are near misses.

use fastrand::Rng;
use itertools::iproduct;

use crate::task::Teaching::TrueLabels;
use crate::task::{Example, Task, World, balanced};

pub const TASKS: &[Task] = &[
    Task::new("two-links", 10, TrueLabels, |rng, size| pairs(rng, size, mentors_the_boss)),
    Task::new("four-links", 300, TrueLabels, |rng, size| pairs(rng, size, boss_works_with_mentor)),
    Task::new("shared-project", 60, TrueLabels, |rng, size| pairs(rng, size, share_an_urgent_project)),
    Task::new("triangle", 100, TrueLabels, |rng, size| people(rng, size, works_with_the_boss)),
    Task::new("negation", 80, TrueLabels, |rng, size| people(rng, size, works_unfunded_and_mentors_nobody)),
    Task::new("for-all", 200, TrueLabels, |rng, size| people(rng, size, works_only_on_funded)),
    Task::new("constants", 120, TrueLabels, |rng, size| people(rng, size, saws_in_the_north)),
    Task::new("three-rules-few", 30, TrueLabels, |rng, size| people(rng, size, has_one_of_three_reasons)),
    Task::new("three-rules", 150, TrueLabels, |rng, size| people(rng, size, has_one_of_three_reasons)),
    Task::new("three-rules-many", 3000, TrueLabels, |rng, size| people(rng, size, has_one_of_three_reasons)),
];

fn mentors_the_boss(office: &Office, a: usize, b: usize) -> bool {
    office.people[a].mentors == Some(office.people[b].boss)
}

fn boss_works_with_mentor(office: &Office, a: usize, b: usize) -> bool {
    let boss = office.people[a].boss;
    (0..PEOPLE).any(|mentor| office.people[mentor].mentors == Some(b) && office.shared(boss, mentor).count() > 0)
}

pub fn share_an_urgent_project(office: &Office, a: usize, b: usize) -> bool {
    office.shared(a, b).any(|project| project.is_urgent)
}

fn works_with_the_boss(office: &Office, a: usize) -> bool {
    office.shared(a, office.people[a].boss).count() > 0
}

fn works_unfunded_and_mentors_nobody(office: &Office, a: usize) -> bool {
    office.people[a].mentors.is_none() && !works_only_on_funded(office, a)
}

fn works_only_on_funded(office: &Office, a: usize) -> bool {
    office.projects_of(a).all(|project| project.is_funded)
}

pub fn saws_in_the_north(office: &Office, a: usize) -> bool {
    office.people[a].wing == "north" && office.projects_of(a).any(|project| project.tool == "saw")
}

pub fn has_one_of_three_reasons(office: &Office, a: usize) -> bool {
    let person = &office.people[a];
    let is_senior_in_the_east = person.is_senior && person.wing == "east";
    let drills_urgently = office.projects_of(a).any(|project| project.is_urgent && project.tool == "drill");
    let mentors_a_senior = person.mentors.is_some_and(|pupil| office.people[pupil].is_senior);
    is_senior_in_the_east || drills_urgently || mentors_a_senior
}

const PEOPLE: usize = 10;
const PROJECTS: usize = 7;
const EXAMPLES_PER_OFFICE: usize = 8;
const WINGS: [&str; 3] = ["north", "east", "west"];
const TOOLS: [&str; 4] = ["saw", "drill", "lathe", "kiln"];
const MODES: &[&str] = &[
    "reports_to(?person, ?person)",
    "mentors(?person, ?person)",
    "works_on(?person, ?project)",
    "sits_in(+person, #wing)",
    "senior(+person)",
    "needs(+project, #tool)",
    "urgent(+project)",
    "funded(+project)",
];

pub struct Office {
    number: usize,
    people: Vec<Person>,
    projects: Vec<Project>,
}

struct Person {
    boss: usize,
    mentors: Option<usize>,
    projects: Vec<usize>,
    wing: &'static str,
    is_senior: bool,
}

struct Project {
    tool: &'static str,
    is_urgent: bool,
    is_funded: bool,
}

/// A world whose target is about one person.
pub fn people(rng: &mut Rng, size: usize, rule: fn(&Office, usize) -> bool) -> World {
    offices(rng, size, "+person", |office| {
        (0..PEOPLE).map(|a| Example::new(office.person(a), rule(office, a))).collect()
    })
}

/// A world whose target is about two people of one office.
pub fn pairs(rng: &mut Rng, size: usize, rule: fn(&Office, usize, usize) -> bool) -> World {
    offices(rng, size, "+person, +person", |office| {
        let example = |(a, b)| Example::new(format!("{}, {}", office.person(a), office.person(b)), rule(office, a, b));
        iproduct!(0..PEOPLE, 0..PEOPLE).map(example).collect()
    })
}

fn offices(rng: &mut Rng, size: usize, head: &str, examples_in: impl Fn(&Office) -> Vec<Example>) -> World {
    let mut world = World::new(head, MODES);
    let mut number = 0;
    while world.examples.len() < size {
        number += 1;
        let office = Office::random(rng, number);
        office.describe(&mut world);
        world.examples.extend(balanced(rng, examples_in(&office)).take(EXAMPLES_PER_OFFICE));
    }
    world.examples.truncate(size);
    world
}

impl Person {
    fn random(rng: &mut Rng, index: usize) -> Person {
        let boss = (index + rng.usize(1..PEOPLE)) % PEOPLE;
        let pupil = (index + rng.usize(1..PEOPLE)) % PEOPLE;
        let project_count = rng.usize(1..=2);
        Person {
            boss,
            mentors: if rng.bool() { Some(pupil) } else { None },
            projects: rng.choose_multiple(0..PROJECTS, project_count),
            wing: WINGS[rng.usize(..WINGS.len())],
            is_senior: rng.f64() < 0.35,
        }
    }
}

impl Project {
    fn random(rng: &mut Rng) -> Project {
        Project { tool: TOOLS[rng.usize(..TOOLS.len())], is_urgent: rng.bool(), is_funded: rng.f64() < 0.6 }
    }
}

impl Office {
    fn random(rng: &mut Rng, number: usize) -> Office {
        let people = (0..PEOPLE).map(|index| Person::random(rng, index)).collect();
        let projects = (0..PROJECTS).map(|_| Project::random(rng)).collect();
        Office { number, people, projects }
    }

    fn projects_of(&self, a: usize) -> impl Iterator<Item = &Project> {
        self.shared(a, a)
    }

    /// The projects that both people work on.
    fn shared(&self, a: usize, b: usize) -> impl Iterator<Item = &Project> {
        let indexes = self.people[a].projects.iter().filter(move |index| self.people[b].projects.contains(index));
        indexes.map(|&index| &self.projects[index])
    }

    fn person(&self, index: usize) -> String {
        format!("p{}_{index}", self.number)
    }

    fn project(&self, index: usize) -> String {
        format!("job{}_{index}", self.number)
    }

    fn describe(&self, world: &mut World) {
        for (index, person) in self.people.iter().enumerate() {
            let name = self.person(index);
            world.state(format!("reports_to({name}, {})", self.person(person.boss)));
            world.state(format!("sits_in({name}, {})", person.wing));
            for &project in &person.projects {
                world.state(format!("works_on({name}, {})", self.project(project)));
            }
            if let Some(pupil) = person.mentors {
                world.state(format!("mentors({name}, {})", self.person(pupil)));
            }
            if person.is_senior {
                world.state(format!("senior({name})"));
            }
        }
        for (index, project) in self.projects.iter().enumerate() {
            let name = self.project(index);
            world.state(format!("needs({name}, {})", project.tool));
            if project.is_urgent {
                world.state(format!("urgent({name})"));
            }
            if project.is_funded {
                world.state(format!("funded({name})"));
            }
        }
    }
}
