//! The library's API gives what the command line gives.

use foil::{Error, Options, Problem, Theory};

use crate::sandbox::{FAMILY, Sandbox};

const RULE: &str = "daughter(A, B) :- female(A), parent(B, A).";

fn load(text: &str) -> Result<Problem, Error> {
    Problem::from_text(text, &Options::new())
}

fn predicted(theory: &Theory) -> Vec<String> {
    theory.predict().unwrap()[0].atoms.iter().map(ToString::to_string).collect()
}

#[test]
fn it_learns_scores_and_predicts_as_the_command_line_does() {
    let sandbox = Sandbox::new(format!("{FAMILY}test_pos(daughter(ann, eve)). test_neg(daughter(ian, ann))."));
    let problem = Problem::open(sandbox.path("p.foil"), &Options::new()).unwrap();
    assert_eq!(problem.targets(), ["daughter/2"]);
    let theory = problem.learn();
    assert_eq!(theory.rules(), sandbox.foil("learn p.foil").rules());
    assert_eq!(theory.to_string(), format!("{RULE}\n"));
    assert!(!theory.timed_out());

    let assessment = &theory.evaluate().unwrap()[0];
    assert_eq!(assessment.training.mcc, Some(1.0));
    assert_eq!(assessment.held_out.unwrap().accuracy, Some(0.5));
    assert_eq!(predicted(&theory).join(".\n") + ".\n", sandbox.foil("predict p.foil").out);
    assert!(theory.query("daughter(ian, tom)").unwrap().atoms.is_empty());
}

#[test]
fn the_rules_in_a_file_are_used_until_they_are_learned_again() {
    let problem = load(&format!("{FAMILY}daughter(mary, ann).")).unwrap();
    assert_eq!(problem.theory().rules(), ["daughter(mary, ann)."]);
    assert_eq!(problem.theory().evaluate().unwrap()[0].training.recall, Some(0.5));
    assert_eq!(problem.learn().rules()[0], "daughter(mary, ann).");

    let sandbox = Sandbox::new(FAMILY);
    sandbox.foil("learn p.foil --write --set max_body=1 --set noise=3").gives(0, "wrote");
    let written = load(&sandbox.read("p.foil")).unwrap();
    assert_eq!(written.learn().rules(), [RULE]);
}

#[test]
fn a_setting_wins_over_the_files_own() {
    let text = format!("{FAMILY}:- set(max_body, 1). :- set(noise, 0).");
    let short = load(&text).unwrap().learn();
    assert_ne!(short.rules(), [RULE]);
    let options = Options::new().set("max_body", 2).unwrap();
    assert_eq!(Problem::from_text(&text, &options).unwrap().learn().rules(), [RULE]);
}

#[test]
fn rules_apply_to_new_facts() {
    let sandbox = Sandbox::new("female(zoe). parent(max, zoe). pos(daughter(zoe, max)).");
    let theory = load(FAMILY).unwrap().learn();
    let applied = theory.with_data(sandbox.path("p.foil")).unwrap();
    assert_eq!(predicted(&applied), ["daughter(zoe, max)"]);
    assert_eq!(applied.evaluate().unwrap()[0].held_out.unwrap().recall, Some(1.0));
    assert_eq!(applied.predict_rows().unwrap(), None);

    sandbox.write("few.foil", "parent(max, zoe).");
    assert_eq!(theory.with_data(sandbox.path("few.foil")).unwrap().missing_facts(), ["female/1"]);
}

#[test]
fn a_table_gets_a_value_for_each_new_row() {
    let sandbox = Sandbox::empty();
    let rows: String = (0..40).map(|n| format!("{},{}\n", n % 20, if n % 20 < 10 { "no" } else { "yes" })).collect();
    sandbox.write("t.csv", format!("weight,late\n{rows}"));
    sandbox.write("new.csv", "weight\n2\n12 kg\n17\n");
    assert!(matches!(Problem::open(sandbox.path("t.csv"), &Options::new()), Err(Error::NoColumn)));

    let problem = Problem::open(sandbox.path("t.csv"), &Options::new().target("late")).unwrap();
    let applied = problem.learn().with_data(sandbox.path("new.csv")).unwrap();
    assert_eq!(applied.predict_rows().unwrap().unwrap(), [Some("no".into()), None, Some("yes".into())]);
    assert_eq!(applied.data_warnings()[0].line, 3);
    assert!(matches!(applied.evaluate(), Err(Error::Unlabelled { .. })));
}

#[test]
fn each_fault_has_its_own_error() {
    let missing = Problem::open(Sandbox::empty().path("absent.foil"), &Options::new());
    assert!(matches!(missing, Err(Error::Unreadable { .. })));
    let Err(Error::Invalid(findings)) = load("pos(p(a)).\npos(p(X)).") else { panic!("it loaded") };
    assert_eq!((findings[0].line, findings[0].column), (2, 7));
    assert!(matches!(load("p(a)."), Err(Error::NoTarget { .. })));
    assert!(matches!(Problem::from_text(FAMILY, &Options::new().target("son")), Err(Error::UnknownTarget { .. })));
    assert!(matches!(Options::new().set("max_bdy", 2), Err(Error::UnknownSetting { meant: Some("max_body"), .. })));
    assert!(matches!(Options::new().set("max_body", 0), Err(Error::BadSetting { .. })));

    let theory = load(FAMILY).unwrap().learn();
    assert!(matches!(theory.query("daughter("), Err(Error::MalformedQuery { .. })));
    assert!(matches!(theory.query("dauhter(A, B)"), Err(Error::UndefinedPredicate { meant: Some(_), .. })));
}

#[test]
fn the_api_can_be_shared_between_threads() {
    let problem = load(FAMILY).unwrap();
    let learned: Result<Theory, Error> =
        std::thread::scope(|scope| scope.spawn(|| Ok(problem.learn())).join().unwrap());
    assert_eq!(learned.unwrap().rules(), [RULE]);
}
