//! Input past a limit is refused, and a file cannot make the tool act.

use crate::sandbox::{FAMILY, Sandbox};

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_beyond() {
    let nested = |depth: usize, leaf: &str| format!("{}{leaf}{}", "f(".repeat(depth), ")".repeat(depth));
    // A large file is parsed on other threads, whose stacks are smaller.
    let padding = "% padding\n".repeat(50_000);
    let sandbox =
        Sandbox::new(format!("{padding}pos(p({0})). p({1}) :- q(X). q(a).", nested(395, "a"), nested(395, "X")));
    for command in ["check", "eval", "fmt"] {
        sandbox.foil(&format!("{command} p.foil")).gives(0, "");
    }
    let chain = |link: &str| format!("p(X) :- {}X.", link.repeat(100_000));
    for text in [nested(100_000, "a") + ".", chain("q, "), chain("1 + "), chain("\\+ "), chain("[")] {
        assert_eq!(Sandbox::new(text).codes(), ["too-deep"]);
    }
}

#[test]
fn a_long_list_is_not_nesting() {
    let list = format!("[{}0]", "1, ".repeat(100_000));
    let sandbox = Sandbox::new(format!("long({list}). pos(p({list})). p(A) :- long(A)."));
    sandbox.foil("check p.foil").gives(0, "0 errors, 0 warnings");
    sandbox.foil("predict p.foil").gives(0, "1, 0]).");
}

#[test]
fn includes_nest_only_so_deep() {
    let sandbox = Sandbox::new(":- include('0.pl').");
    (0..100).for_each(|n| sandbox.write(&format!("{n}.pl"), format!(":- include('{}.pl').", n + 1)));
    assert_eq!(sandbox.codes(), ["includes-too-deep"]);
}

#[test]
fn a_flood_of_mistakes_on_one_long_line_is_cut_short() {
    let sandbox = Sandbox::new("Big(a). ".repeat(10_000));
    assert_eq!(sandbox.codes().len(), 501);
    assert!(sandbox.foil("check p.foil").gives(1, "480 more").out.len() < 10_000);
}

#[cfg(unix)]
#[test]
fn a_large_file_in_another_language_is_given_up_within_bounded_memory() {
    let sandbox = Sandbox::new("e1,a,b\n".repeat(3_000_000));
    sandbox.shell("ulimit -v 1000000; RAYON_NUM_THREADS=2 foil check p.foil").gives(1, "too-many-errors");
}

#[cfg(unix)]
#[test]
fn only_ordinary_files_of_a_bounded_size_are_read() {
    let sandbox = Sandbox::new(":- include(pipe). :- include(folder). :- include('/dev/null'). :- include(huge).");
    sandbox.shell("mkfifo pipe && mkdir folder").gives(0, "");
    std::fs::File::create(sandbox.path("huge")).unwrap().set_len(3 << 30).unwrap();
    assert_eq!(sandbox.codes(), ["unreadable-file"; 4]);
    sandbox.foil("check p.foil").gives(1, "not an ordinary file").gives(1, "larger than the limit");
    sandbox.foil("check pipe").gives(1, "not an ordinary file");
}

#[test]
fn a_file_cannot_run_a_command_or_write() {
    let acts = ":- shell('touch ran'). :- initialization(tell(ran)).
                :- modeb(act(+person)). act(_) :- shell('touch ran'), open(ran, write, _).";
    let sandbox = Sandbox::new(format!("{FAMILY}{acts}"));
    sandbox.foil("check p.foil").gives(0, "unknown-directive").gives(0, "unsupported-builtin");
    assert_eq!(sandbox.foil("learn p.foil").rules().len(), 1);
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn an_endless_proof_is_reported_as_unknown() {
    let sandbox = Sandbox::new("pos(p(1)). p(A) :- up(A). up(A) :- B is A + 1, up(B).");
    assert!(sandbox.codes().contains(&"unknown-coverage".into()));
}

#[test]
fn a_count_that_the_time_limit_stops_is_not_given() {
    let sandbox = Sandbox::new(
        ":- set(proof_steps, 1000000000000). :- set(time_limit, 0.01). :- modeh(p(+n)). :- modeb(q(+n)).
        q(1). pos(p(1)). neg(p(2)). p(A) :- q(A). p(_) :- repeat, fail.",
    );
    let theory = sandbox.foil("learn p.foil --json").json()["theories"][0].take();
    assert!(theory["covered"].is_null() && theory["rules"][0]["covered"].is_null(), "{theory}");
    assert!(theory["prolog"].as_str().unwrap().starts_with("% p/1: 2 rules, not counted."), "{theory}");
    for arguments in ["eval p.foil --json", "eval p.foil --json --test p.foil"] {
        let sets = sandbox.foil(arguments).json()["targets"][0]["sets"].take();
        let figures = sets.as_array().unwrap().last().unwrap()["theory"].as_object().unwrap();
        assert!(figures["true_positives"].is_null() && figures.values().all(|figure| figure.is_null()), "{sets}");
    }
    sandbox.foil("eval p.foil --html").gives(0, "p/1 was not counted");
    sandbox.foil("check p.foil").gives(0, "warning[time-limit]");
    sandbox.foil("predict p.foil").gives(1, "stopped by the time limit");
}

#[test]
fn a_deep_program_needs_no_deep_stack() {
    let depth = 20_000;
    let chain: String = (0..depth).map(|level| format!("p{}(X) :- p{level}(X).\n", level + 1)).collect();
    let start = format!(":- modeh(t(+i)). :- modeb(p{depth}(+i)). p0(a). pos(t(a)). neg(t(b)).");
    for cycle in [String::new(), format!("p0(X) :- p{depth}(X).")] {
        let sandbox = Sandbox::new(format!("{start}\n{chain}{cycle}"));
        sandbox.foil("learn p.foil").gives(0, "1 rule covers 1/1 positive, 0/1 negative");
    }
}

#[cfg(unix)]
#[test]
fn many_classes_and_many_facts_are_scored_within_bounded_memory() {
    let rows = (0..60_000).map(|row| format!("pos(k(r{row}, c{0})). k(r{row}, c{0}).\n", row / 2));
    let sandbox = Sandbox::new(format!(":- modeh(k(+row, #class)).\n{}", rows.collect::<String>()));
    let run = sandbox.shell("ulimit -v 1000000; foil eval p.foil --threads 2");
    assert!(run.gives(0, "").out.lines().any(|line| line.contains("theory") && line.contains("60000/60000")));
}

#[test]
fn what_is_derived_is_listed_only_as_far_as_memory_allows() {
    let items: String = (0..60).map(|item| format!("u(i{item}). ")).collect();
    let problem = ":- modeh(t(+u, +u, +u)). t(A, B, C) :- u(A), u(B), u(C). pos(t(i0, i0, i0)). neg(t(a, a, a)).";
    let sandbox = Sandbox::new(format!("{problem} {items}"));
    sandbox.foil("predict p.foil --set memory_limit=16").gives(0, "there may be more, but the proof ran out of memory");
}
