//! A learned block that the user goes on to change.

use crate::client::Client;
use crate::problems::{DAUGHTER, FAMILY};

const FILE: &str = "family.foil";

fn learned() -> Client {
    let mut client = Client::start();
    client.open(FILE, FAMILY);
    client.learn(FILE);
    client
}

fn has_lens(client: &mut Client, title: &str) -> bool {
    client.lenses(FILE).iter().any(|lens| lens["title"] == title)
}

#[test]
fn its_figures_are_marked_once_a_rule_is_edited_or_removed() {
    for edited in ["daughter(A, _) :- female(A).", ""] {
        let mut client = learned();
        assert!(has_lens(&mut client, "Learn again"));

        client.replace(FILE, DAUGHTER, edited);
        let mark = client.diagnostic(FILE, "stale-block");
        assert!(mark["message"].as_str().unwrap().contains("figures"), "{mark}");
        assert_eq!(mark["range"]["start"]["line"], client.at(FILE, "% foil:begin")["position"]["line"]);
        assert!(has_lens(&mut client, "Out of date: learn again"));

        client.learn(FILE);
        assert!(has_lens(&mut client, "Learn again"));
    }
}

#[test]
fn a_note_is_no_edit_and_stays_on_its_rule() {
    let mut client = learned();
    let noted = format!("{DAUGHTER}  % checked with Ann");
    client.replace(FILE, DAUGHTER, &noted);
    assert!(has_lens(&mut client, "Learn again"));

    client.replace(FILE, "female(eve).", "female(eve). female(zoe).");
    client.learn(FILE);
    assert!(client.text(FILE).contains(&format!("\n{noted}\n% foil:end")), "{}", client.text(FILE));
    assert!(has_lens(&mut client, "Learn again"));
}
