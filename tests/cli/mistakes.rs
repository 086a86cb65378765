//! The troubles that ILP users report, each with its right result.

use crate::sandbox::{FOIL, Run, Sandbox, find};

/// The diagnostic with `code` that a run gives as a reason.
fn reason(sandbox: &Sandbox, code: &str) -> serde_json::Value {
    find(sandbox.foil("learn p.foil --json").json()["diagnostics"].as_array().unwrap(), code)
}

#[test]
fn when_nothing_is_learned_the_missing_mode_is_offered() {
    let sandbox = Sandbox::new(
        ":- modeh(tame(+pet)).\n:- modeb(furry(+pet)).\nfurry(p1). furry(p2). calm(p1).\npos(tame(p1)). neg(tame(p2)).\n",
    );
    let run = sandbox.foil("learn p.foil");
    assert!(
        run.gives(0, "tame(p1) and the negative tame(p2) look the same")
            .gives(0, "calm/1 has no mode")
            .rules()
            .is_empty()
    );
    sandbox.fix(&reason(&sandbox, "indistinguishable"));
    assert_eq!(sandbox.foil("learn p.foil").rules(), ["tame(A) :- calm(A)."]);
}

#[test]
fn a_limit_that_shuts_the_answer_out_is_marked_and_raised() {
    let data = "step(a, b). step(b, c).\npos(skip(a, c)). neg(skip(c, a)). neg(skip(a, b)). neg(skip(b, c)). neg(skip(a, a)).\n";
    let sandbox = Sandbox::new(format!(":- set(negation, false).\n:- set(max_vars, 2).\n{data}"));
    assert!(sandbox.foil("learn p.foil").gives(0, "max_vars").rules().is_empty());
    let limit = reason(&sandbox, "limit-reached");
    assert_eq!(limit["line"], 2);
    sandbox.fix(&limit);
    assert_eq!(sandbox.foil("learn p.foil").rules().len(), 1);
}

#[test]
fn misspelt_names_get_fixes() {
    let sandbox = Sandbox::new(
        ":- set(negaton, false).\n:- modeh(feeds(+tank, +tank)). :- modeb(hoses(+tank, -tank)).\n\
         hose(t1, t2).\npos(feeds(t1, t2)). neg(feeds(t2, t1)). neg(feeds(t1, t1)). nge(feeds(t2, t2)).\n",
    );
    sandbox
        .foil("check p.foil")
        .gives(0, "did you mean `negation`?")
        .gives(0, "`hoses/2` is not defined; did you mean `hose/2`?");
    for code in sandbox.codes() {
        sandbox.fix(&sandbox.diagnostic(&code));
    }
    assert!(sandbox.codes().is_empty());
    assert_eq!(sandbox.foil("learn p.foil").rules(), ["feeds(A, B) :- hose(A, B)."]);
}

#[test]
fn a_rule_that_cannot_be_learned_says_why() {
    let sandbox = Sandbox::new(
        ":- modeh(captain(+person)).\n:- modeb(led_by(+team, -person)).\nled_by(t1, p1).\n\
         pos(captain(p1)). neg(captain(p2)).\ncaptain(P) :- led_by(T, P).\n",
    );
    sandbox
        .foil("learn p.foil")
        .gives(0, "1/1 positive, 0/1 negative")
        .gives(0, "cannot be learned: nothing supplies the `team`");
    sandbox.fix(&sandbox.diagnostic("mode-breach"));
    assert!(sandbox.read("p.foil").contains(":- modeb(led_by(-team, +person))."));
    sandbox.write("p.foil", sandbox.read("p.foil").replace("captain(P) :- led_by(T, P).", ""));
    assert_eq!(sandbox.foil("learn p.foil").rules(), ["captain(A) :- led_by(_, A)."]);
}

#[test]
fn names_as_a_spreadsheet_writes_them_get_fixes() {
    let sandbox = Sandbox::new("due-date(i1, may).\nowes(Ann, bob).\nLate(i7).\ncity(i7, New York).\n");
    sandbox
        .foil("check p.foil")
        .gives(1, "`-/2`")
        .gives(1, "Change to `'Ann'`")
        .gives(1, "cannot start with a capital");
    for code in ["hyphenated-name", "variable-in-fact", "capital-name", "unquoted-name"] {
        sandbox.fix(&sandbox.diagnostic(code));
    }
    assert_eq!(sandbox.read("p.foil"), "due_date(i1, may).\nowes(ann, bob).\nlate(i7).\ncity(i7, 'New York').\n");
}

#[test]
fn a_mode_that_the_rule_cannot_honour_still_learns() {
    let sandbox = Sandbox::new(
        ":- modeh(tall(+tree)). :- modeb(metres(+tree, -num)). :- modeb(over9(-num)).\n\
         over9(H) :- H > 9.\nmetres(t1, 30). metres(t2, 4).\npos(tall(t1)). neg(tall(t2)).\n",
    );
    let rule = ["tall(A) :- metres(A, B), over9(B)."];
    assert_eq!(sandbox.foil("learn p.foil").gives(0, "`>` needs `H` bound").rules(), rule);
    sandbox.fix(&sandbox.diagnostic("unbound-input"));
    assert!(sandbox.codes().is_empty());
    assert_eq!(sandbox.foil("learn p.foil").rules(), rule);
}

#[test]
fn constants_are_learned_in_the_head() {
    let sandbox = Sandbox::new(
        ":- modeh(shelf(+book, #floor)). :- modeb(topic(+book, #topic)).\n\
         topic(b1, art). topic(b2, law). topic(b3, art). topic(b4, law).\n\
         pos(shelf(b1, top)). pos(shelf(b2, low)). pos(shelf(b3, top)). pos(shelf(b4, low)).\n",
    );
    let run = sandbox.foil("learn p.foil");
    assert_eq!(run.rules(), ["shelf(A, low) :- topic(A, law).", "shelf(A, top) :- topic(A, art)."]);
}

#[test]
fn left_recursion_over_a_cycle_ends_with_a_warning() {
    let sandbox = Sandbox::new(
        "wire(a, b). wire(b, a). wire(c, d).\nreach(A, B) :- reach(A, C), wire(C, B).\nreach(A, B) :- wire(A, B).\n\
         pos(reach(a, a)). neg(reach(a, c)).\n",
    );
    assert_eq!(sandbox.codes(), ["endless-recursion"]);
    assert_eq!(sandbox.diagnostic("endless-recursion")["line"], 2);
    sandbox.foil("learn p.foil").gives(0, "1/1 positive, 0/1 negative").gives(0, ":- table reach/2.");
}

#[test]
fn a_negative_proved_through_recursion_is_covered() {
    let sandbox = Sandbox::new(
        "door(r1, r2). door(r2, r3). lit(r3).\nfree(A) :- lit(A).\nfree(A) :- door(A, B), free(B).\n\
         pos(free(r3)). neg(free(r1)).\n",
    );
    assert_eq!(sandbox.diagnostic("covered-negative")["related"][0]["line"], 3);
    sandbox.foil("learn p.foil").gives(0, "1/1 negative");
    assert_eq!(sandbox.foil("predict p.foil").rules(), ["free(r1).", "free(r2).", "free(r3)."]);
    sandbox.foil("eval p.foil --html").gives(0, "free(r2)");
}

#[test]
fn precision_counts_examples_and_not_bindings() {
    let sandbox = Sandbox::new(
        "sells(s1, a). sells(s1, b). sells(s1, c). sells(s2, a).\nbusy(A) :- sells(A, _).\npos(busy(s1)). neg(busy(s2)).\n",
    );
    assert_eq!(sandbox.foil("eval p.foil --json").json()["targets"][0]["sets"][0]["theory"]["precision"], 0.5);
}

#[test]
fn one_wrong_label_is_noted_and_a_contradiction_is_diagnosed() {
    let facts: String = (1..=6).map(|n| format!("wool(s{n}). ")).collect();
    let examples: String = (1..=9).map(|n| format!("{}(warm(s{n})). ", if n <= 5 { "pos" } else { "neg" })).collect();
    let text = format!(":- modeh(warm(+sock)). :- modeb(wool(+sock)).\n{facts}\n{examples}\n");
    assert_eq!(Sandbox::new(&text).foil("learn p.foil").gives(0, "warm(s6)").rules(), ["warm(A) :- wool(A)."]);
    assert_eq!(Sandbox::new(text + "neg(warm(s1)).").codes(), ["contradictory-example"]);
}

#[test]
fn only_positives_means_the_closed_world() {
    let sandbox = Sandbox::new(
        ":- modeh(hot(+dish)). :- modeb(spiced(+dish)).\ndish(d1). dish(d2). dish(d3). spiced(d1). spiced(d2).\n\
         pos(hot(d1)). pos(hot(d2)).\n",
    );
    let run = sandbox.foil("learn p.foil");
    assert_eq!(run.gives(0, "no negatives; the closed world adds 1").rules(), ["hot(A) :- spiced(A)."]);
}

#[cfg(unix)]
#[test]
fn a_huge_self_join_is_never_built() {
    let rows = (0..50_000).map(|n| format!("box(p{n}, one). {}(bent(p{n})).\n", ["neg", "pos"][n % 2]));
    let modes = ":- modeh(bent(+part)). :- modeb(box(+part, -box)). :- modeb(box(-part, +box)).\n";
    let sandbox = Sandbox::new(String::from(modes) + &rows.collect::<String>());
    let run = sandbox.shell("ulimit -v 3000000; foil learn p.foil --threads 2 --set memory_limit=200 --time-limit 600");
    assert!(run.rules().is_empty() && !run.out.contains("time limit"));
}

/// Random labels over a random graph, on which the search has no end in sight.
fn endless_search() -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut text =
        String::from(":- modeh(t(+n)). :- modeb(a(+n)). :- modeb(slow(+n, -n)). :- set(proof_steps, 100000000).\n");
    text += "slow(A, B) :- between(1, 3000000, N), N < 0, B is A + N.\n";
    text.extend((0..2000).map(|n| {
        format!(
            "{}(t({n})). {}",
            if rng.bool() { "pos" } else { "neg" },
            if rng.bool() { format!("a({n}).\n") } else { "\n".into() }
        )
    }));
    text
}

#[test]
fn the_time_limit_is_never_silent() {
    let sandbox = Sandbox::new(endless_search());
    let run = sandbox.foil("learn p.foil --time-limit 0.05");
    assert!(run.gives(0, "time-limit").out.contains("stopped by the time limit"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_best_theory_so_far_and_writes_nothing() {
    use std::io::{BufRead, BufReader, Read};

    let text = endless_search() + ":- set(unknown, 1).\n";
    let sandbox = Sandbox::new(&text);
    let mut child = sandbox.command(FOIL).args(["learn", "p.foil", "--write", "--time-limit", "600"]).spawn().unwrap();
    // The warning is printed once Ctrl-C is handled.
    let mut notes = BufReader::new(child.stderr.take().unwrap());
    notes.read_line(&mut String::new()).unwrap();
    sandbox.shell(&format!("kill -INT {}", child.id())).gives(0, "");
    notes.read_to_end(&mut Vec::new()).unwrap();
    Run::from(child.wait_with_output().unwrap()).gives(0, "best theory so far");
    assert_eq!(sandbox.read("p.foil"), text);
}
