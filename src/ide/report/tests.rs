use expect_test::expect;

use super::*;

const FAMILY: &str = ":- modeh(daughter(+person, +person)). :- set(search, classic). :- set(negation, false).
:- modeb(female(+person)). :- modeb(parent(?person, ?person)).
female(ann). female(mary). female(eve).
parent(ann, mary). parent(ann, tom). parent(tom, eve). parent(tom, ian).
pos(daughter(mary, ann)). pos(daughter(eve, tom)).
neg(daughter(tom, ann)). neg(daughter(eve, ann)). neg(daughter(ian, tom)).
test_pos(daughter(zoe, ian)).
daughter(Child, _) :- female(Child).";

fn report(text: &str) -> ReportPage {
    let program = &Program::from_text(text);
    let locate = |place: Place| Some(Location { uri: "a:\"b".into(), line: 0, character: place.span.start });
    let targets = &program.problem().targets;
    let subject = Subject { program, held_out: program, targets, timed_out: &[], locate: &locate };
    ReportPage::new(&subject, &Interrupt::default()).unwrap()
}

#[test]
fn the_text_has_scores_rules_and_reasons() {
    let text = report(FAMILY).text().0;
    let (search, examples) = (text.find("## Search").unwrap(), text.find("## Examples").unwrap());
    expect![[r#"
        Report on problem.foil

        # daughter/2

        ## Training
                           covered  not covered
          positive               2            0
          negative               1            2
          Accuracy 80%   Precision 66.7%   Recall 100%   F1 0.80   MCC 0.67

        ## Held-out
                           covered  not covered
          positive               0            1
          negative               0            0
          Accuracy 0%   Precision undefined   Recall 0%   F1 undefined   MCC undefined

        ## Rules
          1. daughter(Child, _) :- female(Child).
              ████████████████████ 2/2 positive
              ███████░░░░░░░░░░░░░ 1/3 negative
              ░░░░░░░░░░░░░░░░░░░░ 0/1 held-out positive
              hand-written, precision 66.7%, the only rule for 2 positives

        ## Examples (6 shown)
          neg daughter(eve, ann): wrongly covered by rule 1
              daughter(eve, ann)
                female(eve)
          test_pos daughter(zoe, ian): missed
              daughter(Child, _) :- female(Child).
                female(zoe)  % fails
          pos daughter(mary, ann): covered by rule 1
              daughter(mary, ann)
                female(mary)
          pos daughter(eve, tom): covered by rule 1
              daughter(eve, tom)
                female(eve)
          neg daughter(tom, ann): rejected
              daughter(Child, _) :- female(Child).
                female(tom)  % fails
          neg daughter(ian, tom): rejected
              daughter(Child, _) :- female(Child).
                female(ian)  % fails"#]]
    .assert_eq(&[&text[..search], &text[examples..]].concat());
}

#[test]
fn the_search_shows_each_choice_and_its_gain() {
    let report = report(FAMILY.strip_suffix("daughter(Child, _) :- female(Child).").unwrap());
    let path = &report.sections[0].search.paths[0];
    let chosen = path.steps.iter().flat_map(|step| &step.candidates).filter(|candidate| candidate.is_chosen);
    let chosen: Vec<_> = chosen.map(|candidate| format!("{} {:.3}", candidate.goals, candidate.gain)).collect();
    assert_eq!(chosen, ["female(A) 1.474", "parent(B, A) 1.170"]);
    assert_eq!(path.rule, "daughter(A, B) :- female(A), parent(B, A)");
}

#[test]
fn a_line_leads_to_its_source() {
    let report = report(FAMILY);
    let (text, links) = report.text();
    let source = |needle: &str| {
        let row = text.lines().position(|line| line.contains(needle)).unwrap();
        &FAMILY[links.iter().find(|link| link.0 == row).unwrap().1.character as usize..]
    };
    assert!(source("1. daughter").starts_with("daughter(Child, _)"));
    assert!(source("wrongly covered").starts_with("neg(daughter(eve, ann))"));
}

#[test]
fn names_stay_text_in_the_page() {
    let page =
        report("'<i>'('</script><img src=x>'). pos('<b>'('</script><img src=x>')). '<b>'(A) :- '<i>'(A).").html();
    assert!(["<i>", "<b>", "<img"].iter().all(|tag| !page.contains(tag)) && page.matches("</script>").count() == 1);
    assert!(page.contains("&lt;img src=x&gt;") && page.contains(r#"data-uri="a:&quot;b""#));
}

#[test]
fn classes_get_a_matrix_of_their_own() {
    let text = ":- modeh(c(+x, #k)). p(1). p(2). pos(c(1, a)). pos(c(2, b)). pos(c(3, b)). c(X, a) :- p(X).";
    let report = report(text);
    let Section { scores, examples, .. } = &report.sections[0];
    let scores::Matrix { headings, rows } = scores[0].matrix.as_ref().unwrap();
    assert_eq!(scores[0].classes[0].1, ["1", "50%", "100%"]);
    assert_eq!((examples[0].outcome.name(), &*examples[0].reason), ("wrong class", "c(2, a)\n  p(2)"));
    assert_eq!(*headings, ["as a", "as b", "no class"]);
    assert_eq!(*rows, [("a".into(), vec![1, 0, 0]), ("b".into(), vec![1, 0, 1])]);
}

#[test]
fn a_long_table_keeps_every_kind_of_result_and_says_what_it_omits() {
    let positives: String = (0..1500).map(|n| format!("p({n}). pos(t({n})).\n")).collect();
    let report = report(&format!("{positives}pos(t(last)). neg(t(other)). t(A) :- p(A)."));
    assert_eq!(report.sections[0].examples[0].atom, "t(last)");
    for shown in [report.text().0, report.html()] {
        assert!(shown.contains("This list is cut: it holds 1002 of 1502 examples"));
    }
}

#[test]
fn a_theory_that_a_stopped_run_left_is_called_cut_short() {
    let first_note = |comment: &str| {
        let data = Problem::from_text("").data_fingerprint();
        let block = crate::problem::Block::text(Pred::new("t", 1), data, &format!("% {comment}\nt(A) :- p(A)."));
        report(&format!("p(a). pos(t(a)). neg(t(b)).\n{block}")).sections[0].notes.first().cloned()
    };
    assert!(first_note("learning was stopped by the time limit.").unwrap().contains("Raise `time_limit`"));
    assert!(first_note("learning was cancelled.").unwrap().contains("cut short: learning was cancelled"));
    assert_eq!(first_note("1 rule"), None);
}

#[test]
fn a_base_case_is_not_called_useless() {
    let report = report("e(a, b). end(b). pos(t(a)). neg(t(c)). t(A) :- end(A). t(A) :- e(A, B), t(B).");
    assert!(report.sections[0].rules[0].remarks.ends_with("a recursive call may need it"));
}
