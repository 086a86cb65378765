//! Runs, and how their rules reach a text that goes on changing.

use serde_json::json;

use crate::client::Client;
use crate::problems::{DAUGHTER, FAMILY, endless};

const FILE: &str = "a family é.foil";

fn opened(text: &str) -> Client {
    let mut client = Client::start();
    client.open(FILE, text);
    client
}

fn assert_one_block(text: &str) {
    assert_eq!((text.matches("% foil:begin daughter/2").count(), text.matches(DAUGHTER).count()), (1, 1), "{text}");
}

#[test]
fn the_code_action_writes_rules_whose_hover_follows_edits() {
    let mut client = opened(FAMILY);
    client.act(FILE, "female(mary)", "Learn rules for daughter/2");
    client.accept_edit();
    assert_eq!(client.message(), "daughter/2: 1 rule covers 2/2 positive, 0/3 negative.");
    assert!(client.text(FILE).starts_with(FAMILY));
    assert_one_block(&client.text(FILE));
    assert_eq!(client.diagnostics(FILE), [] as [serde_json::Value; 0]);

    let hover = client.hover(FILE, "B) :-");
    assert!(hover.contains("2/2 positive") && hover.contains("0/3 negative"), "{hover}");
    client.replace(FILE, "female(ann).", "female(tom).");
    assert!(client.hover(FILE, DAUGHTER).contains("1/3 negative"));
    client.diagnostic(FILE, "stale-block");
}

#[test]
fn a_document_without_a_path_learns_and_keeps_its_line_breaks() {
    let (mut client, name) = (Client::start(), "untitled:Untitled-1");
    client.open(name, &format!("% 𝒳\n{FAMILY}").replace('\n', "\r\n"));
    client.learn(name);
    assert_one_block(&client.text(name));
    assert!(!client.text(name).replace("\r\n", "").contains('\n'));
}

#[test]
fn learning_twice_changes_nothing() {
    let mut client = opened(FAMILY);
    client.learn(FILE);
    let once = client.text(FILE);
    client.learn(FILE);
    assert_eq!(client.text(FILE), once);
}

#[test]
fn a_second_run_replaces_the_first() {
    let mut client = opened(&endless());
    let first = client.start_learning(FILE);
    client.replace(FILE, "modeb(slow(", "modeb(female(");
    client.start_learning(FILE);
    client.wait(|message| message["params"]["token"] == first && message["params"]["value"]["kind"] == "end");
    client.accept_edit();
    assert!(client.message().starts_with("daughter/2: 1 rule"));
    assert_one_block(&client.text(FILE));
}

#[test]
fn typing_diagnostics_and_hover_go_on_during_a_run() {
    let mut client = opened(&endless());
    client.start_learning(FILE);
    client.replace(FILE, "female(eve).", "female(eve)");
    client.diagnostic(FILE, "missing-full-stop");
    assert!(client.hover(FILE, "female(ann)").contains("3 facts"));
    assert_eq!(client.lenses(FILE)[0]["command"], "foil.cancel");
    assert!(client.inbox.iter().all(|message| message["params"]["value"]["kind"] != "end"));
}

#[test]
fn either_way_of_cancelling_ends_the_run_and_says_so() {
    let mut client = opened(&endless());
    client.start_learning(FILE);
    client.command("foil.cancel", json!({"uri": client.uri(FILE)}));
    assert!(client.finish_learning().contains("cancelled"));

    let token = client.start_learning(FILE);
    client.notify("window/workDoneProgress/cancel", json!({"token": token}));
    assert!(client.finish_learning().contains("cancelled"));
    assert_eq!(client.lenses(FILE)[0]["command"], "foil.learn");
}

#[test]
fn closing_ends_the_run_without_an_edit() {
    let mut client = opened(&endless());
    client.start_learning(FILE);
    client.close(FILE);
    client.open(FILE, FAMILY);
    client.progress("end");
    client.hover(FILE, "female");
    assert!(client.inbox.iter().all(|message| message["method"] != "workspace/applyEdit"));
}

#[test]
fn a_stale_edit_is_worked_out_again_whatever_the_editor_replies() {
    for reply in [false, true] {
        let mut client = opened(FAMILY);
        client.start_learning(FILE);
        for typed in ["% one\n", "% two\n"] {
            let request = client.next_edit();
            client.reply_to_edit(&request, reply);
            client.edit(FILE, 0..0, typed);
        }
        client.accept_edit();
        assert!(!client.message().contains("changed"));
        assert!(client.text(FILE).starts_with(&format!("% two\n% one\n{FAMILY}")));
        assert_one_block(&client.text(FILE));
    }
}

#[test]
fn a_block_is_not_inserted_where_the_user_has_paused_in_typing() {
    for typed in ["female(zoe). % a note about", "female(zoe)."] {
        let mut client = opened(FAMILY);
        client.start_learning(FILE);
        client.edit(FILE, FAMILY.len()..FAMILY.len(), typed);
        client.accept_edit();
        assert!(client.text(FILE).ends_with(&format!("% foil:end\n\n{typed}")), "{}", client.text(FILE));
    }
}

#[test]
fn data_that_changed_during_the_run_is_reported() {
    let mut client = opened(FAMILY);
    client.start_learning(FILE);
    client.replace(FILE, "female(ann).", "female(ann). female(zoe).");
    client.accept_edit();
    assert!(client.message().contains("data changed"));
    client.diagnostic(FILE, "stale-block");
    client.act(FILE, "foil:begin", "Learn");
    client.accept_edit();
    assert!(client.diagnostics(FILE).is_empty());
}

#[test]
fn an_edit_that_is_undone_at_once_is_not_resent() {
    let mut client = opened(FAMILY);
    client.start_learning(FILE);
    let request = client.next_edit();
    client.apply(&request["params"]["edit"]);
    client.edit(FILE, FAMILY.len()..client.text(FILE).len(), "");
    client.reply_to_edit(&request, true);
    client.message();
    assert!(client.inbox.iter().all(|message| message["method"] != "workspace/applyEdit"));
}

#[test]
fn rules_that_the_editor_refuses_go_to_the_log() {
    let mut client = opened(FAMILY);
    client.start_learning(FILE);
    for _ in 0..2 {
        let request = client.next_edit();
        client.reply_to_edit(&request, false);
    }
    assert!(client.message().contains("refused"));
    client.wait(|message| message["params"]["message"].as_str().is_some_and(|text| text.contains(DAUGHTER)));
}

#[test]
fn an_edited_rule_moves_above_the_block_and_learning_builds_on_it() {
    let mut client = opened(FAMILY);
    client.learn(FILE);
    client.replace(FILE, "parent(B, A).", "parent(B, A), parent(B, tom). % mine\n");
    client.learn(FILE);
    let text = client.text(FILE);
    assert!(text.find("parent(B, A), parent(B, tom). % mine").unwrap() < text.find("% foil:begin").unwrap(), "{text}");
    assert!(client.hover(FILE, "foil:begin").contains("2/2 positive"));
}

#[test]
fn a_file_that_cannot_be_learned_gets_a_message() {
    let mut client = opened(&FAMILY.replace("female(eve).", "female(eve)").replace("ian).\n", "ian.\n"));
    client.start_learning(FILE);
    assert_eq!(client.message(), format!("Cannot learn: {FILE}:5: this statement needs a full stop at its end"));

    client.open("b.foil", FAMILY);
    client.command("foil.learn", json!({"uri": client.uri("b.foil"), "target": "son/2"}));
    assert!(client.message().contains("son/2 is not a target"));
}

#[test]
fn each_target_gets_its_block_wherever_that_is() {
    let mut client = opened(&format!(
        "{FAMILY}:- include('rules.foil').\n:- modeh(girl(+person)). pos(girl(eve)). neg(girl(tom)).\n"
    ));
    client.write("rules.foil", "% foil:begin daughter/2\n% foil:end\n");
    client.start_learning(FILE);
    client.accept_edit();
    client.accept_edit();
    client.message();
    assert_one_block(&client.text("rules.foil"));
    assert!(client.text(FILE).contains("% foil:begin girl/1") && !client.text(FILE).contains(DAUGHTER));
}

#[test]
fn an_edit_for_an_unchanged_neovim_buffer_has_a_version_that_it_checks() {
    let mut client = Client::spawn();
    client.initialize(json!({"capabilities": {"workspace": {"applyEdit": true}}, "clientInfo": {"name": "Neovim"}}));
    client.open_as_version(FILE, FAMILY, 0);
    client.command("foil.learn", json!({"uri": client.uri(FILE)}));
    assert_eq!(client.next_edit()["params"]["edit"]["documentChanges"][0]["textDocument"]["version"], 1);
}

#[test]
fn a_runs_reasons_are_marked_until_their_fix_is_taken() {
    let mut client = opened(
        ":- modeh(ripe(+fruit)). :- modeb(soft(+fruit)).\nsoft(f1). soft(f2). red(f1).\npos(ripe(f1)). neg(ripe(f2)).\n",
    );
    assert!(client.learn(FILE).contains("no rule"));
    client.act(FILE, "ripe(f1)", "Add `modeb(red(+fruit))`");
    client.learn(FILE);
    assert!(client.text(FILE).contains("ripe(A) :- red(A)."));
    assert!(client.diagnostics(FILE).is_empty());
}

#[test]
fn a_limit_that_shuts_the_answer_out_is_marked_and_can_be_raised() {
    let examples = "pos(twohop(a, c)). neg(twohop(c, a)). neg(twohop(a, b)). neg(twohop(b, c)). neg(twohop(a, a)).";
    let mut client =
        opened(&format!(":- set(max_vars, 2). :- set(negation, false).\nroad(a, b). road(b, c).\n{examples}\n"));
    assert!(client.learn(FILE).contains("no rule"));
    let range = client.diagnostic(FILE, "limit-reached")["range"].take();
    let params = json!({"textDocument": {"uri": client.uri(FILE)}, "range": range, "context": {"diagnostics": []}});
    let fix = client.request("textDocument/codeAction", params)[0].take();
    assert_eq!(fix["title"], "Set `max_vars` to 4");
    client.apply(&fix["edit"]);
    assert!(client.learn(FILE).contains("1/1 positive, 0/4 negative"));
}

#[test]
fn the_time_limit_is_named_in_the_message_the_block_and_a_mark() {
    let mut client = opened(&endless().replace("time_limit, 100000", "time_limit, 0.05"));
    assert!(client.learn(FILE).contains("stopped by the time limit"));
    assert!(client.text(FILE).contains("stopped by the time limit"));
    client.diagnostic(FILE, "time-limit");
}

#[test]
fn the_editor_and_the_command_line_write_the_same_text() {
    let mut client = opened(FAMILY);
    client.learn(FILE);
    client.write("b.foil", FAMILY);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_foil"));
    assert!(command.args(["learn", "--write"]).arg(client.path("b.foil")).output().unwrap().status.success());
    assert_eq!(std::fs::read_to_string(client.path("b.foil")).unwrap(), client.text(FILE));
}
