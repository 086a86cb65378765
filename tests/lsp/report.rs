//! A report that follows its file.

use serde_json::{Value, json};

use crate::client::Client;
use crate::problems::{DAUGHTER, FAMILY, endless};

const FILE: &str = "a.foil";

fn with_plugin() -> Client {
    Client::start_with(json!({"experimental": {"foil": true}}))
}

fn updated(client: &mut Client) -> Value {
    client.command("foil.updateReport", json!({"uri": client.uri(FILE)}))
}

fn changed_files(client: &mut Client) -> Value {
    client.wait(|message| message["method"] == "foil/problemsChanged")["params"]["files"].take()
}

#[test]
fn a_plugin_hears_of_a_change_to_any_file_of_the_problem() {
    let mut client = with_plugin();
    client.write("more.pl", "");
    client.open(FILE, &format!(":- include('more.pl').\n{FAMILY}"));
    let files = json!([client.uri(FILE), client.uri("more.pl")]);
    assert_eq!(changed_files(&mut client), files);
    client.edit(FILE, 0..0, "\n");
    assert_eq!(changed_files(&mut client), files);
    client.write("more.pl", "female(zoe).");
    assert_eq!(changed_files(&mut client), files);
}

#[test]
fn an_update_has_the_new_lines_even_while_a_statement_is_half_typed() {
    let mut client = with_plugin();
    client.open(FILE, &format!("{FAMILY}{DAUGHTER}\n"));
    let line = updated(&mut client)["links"][0]["line"].as_u64().unwrap();
    client.edit(FILE, 0..0, "female(.\n\n");
    let report = updated(&mut client);
    assert_eq!(report["links"][0]["line"], line + 2);
    assert!(report["text"].as_str().unwrap().contains("This report is incomplete: a.foil:1"), "{}", report["text"]);
}

#[test]
fn a_report_says_whether_its_file_changed_while_it_was_being_made() {
    let mut client = with_plugin();
    client.open(FILE, FAMILY);
    let params = json!({"command": "foil.report", "arguments": [{"uri": client.uri(FILE)}]});
    assert_eq!(client.request("workspace/executeCommand", params.clone())["outdated"], false);

    // Its search trace runs until this time limit.
    client.open(FILE, &endless().replace("time_limit, 100000", "time_limit, 3"));
    let id = client.ask("workspace/executeCommand", params);
    client.edit(FILE, 0..0, "\n");
    assert_eq!(client.response(id)["result"]["outdated"], true);
}

#[test]
fn an_update_reads_a_file_that_has_been_closed() {
    let mut client = with_plugin();
    assert_eq!(updated(&mut client), Value::Null);
    client.write(FILE, &format!("{FAMILY}{DAUGHTER}\n"));
    assert!(updated(&mut client)["text"].as_str().unwrap().contains(DAUGHTER));
}

#[test]
fn the_report_says_that_the_time_limit_cut_the_theory_short() {
    let mut client = Client::start();
    client.open(FILE, &endless().replace("time_limit, 100000", "time_limit, 0.05"));
    client.learn(FILE);
    let report = updated(&mut client);
    for form in ["text", "html"] {
        assert!(report[form].as_str().unwrap().contains("cut short: learning was stopped by the time limit"));
    }
}
