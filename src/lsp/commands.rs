//! The commands of `workspace/executeCommand`. Each takes one object, and `docs/workbench.md` lists them.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::request::ApplyWorkspaceEdit;
use tower_lsp::lsp_types::{self, ApplyWorkspaceEditParams, ExecuteCommandParams, MessageType, Position, Range, Url};

use super::actions;
use super::pools::background;
use super::request::Context;
use super::server::Server;
use crate::data::Pred;
use crate::ide::workbench::{self, Command, Listing, Reply};
use crate::ide::{Snapshot, navigation};
use crate::syntax::parse_term;

const LEARN: &str = "foil.learn";
const CANCEL: &str = "foil.cancel";
const EVALUATE: &str = "foil.evaluate";
const REPORT: &str = "foil.report";
const UPDATE_REPORT: &str = "foil.updateReport";
const SHOW_LOCATIONS: &str = "foil.showLocations";
const SPECIALISE: &str = "foil.specialise";
const GENERALISE: &str = "foil.generalise";
const EXPLAIN: &str = "foil.explain";
const WRITE_MODES: &str = "foil.writeModes";
const APPLY_ACTION: &str = "foil.applyAction";
const SHOW_PROBLEM: &str = "foil.showProblem";
const IMPORT: &str = "foil.import";
const IMPORT_TARGETS: &str = "foil.importTargets";

pub const NAMES: [&str; 14] = [
    LEARN,
    CANCEL,
    EVALUATE,
    REPORT,
    UPDATE_REPORT,
    SHOW_LOCATIONS,
    SPECIALISE,
    GENERALISE,
    EXPLAIN,
    WRITE_MODES,
    APPLY_ACTION,
    SHOW_PROBLEM,
    IMPORT,
    IMPORT_TARGETS,
];

const EDIT_PATIENCE: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
struct CommandArgument {
    uri: Url,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<Position>,
    #[serde(skip_serializing_if = "Option::is_none")]
    examples: Option<Listing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<OfferedAction>,
}

#[derive(Serialize, Deserialize)]
struct OfferedAction {
    title: String,
    range: Range,
}

pub fn encode(cx: &Context, title: &str, command: Command) -> Option<lsp_types::Command> {
    let plain = CommandArgument::new(cx.uri(cx.snapshot.file)?);
    let at = |offset| Some(cx.position(offset));
    let (name, argument) = match command {
        Command::Learn(target) => (LEARN, CommandArgument { target: target.map(|target| target.to_string()), ..plain }),
        Command::Cancel(file) => (CANCEL, CommandArgument { uri: cx.uri(file)?, ..plain }),
        Command::Evaluate(target) => (EVALUATE, CommandArgument { target: Some(target.to_string()), ..plain }),
        Command::Report => (REPORT, plain),
        Command::List(offset, listing) => {
            (SHOW_LOCATIONS, CommandArgument { position: at(offset), examples: Some(listing), ..plain })
        }
        Command::Specialise(offset) => (SPECIALISE, CommandArgument { position: at(offset), ..plain }),
        Command::Generalise(offset) => (GENERALISE, CommandArgument { position: at(offset), ..plain }),
        Command::Explain(offset) => (EXPLAIN, CommandArgument { position: at(offset), ..plain }),
        Command::WriteModes => (WRITE_MODES, plain),
    };
    Some(argument.for_command(name, title))
}

pub fn apply_action(cx: &Context, title: &str, range: Range) -> Option<lsp_types::Command> {
    let action = Some(OfferedAction { title: title.into(), range });
    Some(CommandArgument { action, ..CommandArgument::new(cx.uri(cx.snapshot.file)?) }.for_command(APPLY_ACTION, title))
}

/// For an included file, names its problem and leads there.
pub fn show_problem(cx: &Context) -> Option<lsp_types::Command> {
    let title = navigation::membership(&cx.snapshot)?;
    Some(CommandArgument::new(cx.uri(0)?).for_command(SHOW_PROBLEM, &title))
}

impl CommandArgument {
    fn new(uri: Url) -> CommandArgument {
        CommandArgument { uri, target: None, position: None, examples: None, action: None }
    }

    fn for_command(&self, name: &str, title: &str) -> lsp_types::Command {
        lsp_types::Command::new(title.into(), name.into(), Some(vec![json!(self)]))
    }

    fn target(&self) -> Result<Option<Pred>> {
        let read = |text: &str| {
            let pred = parse_term(text).ok().and_then(|node| node.as_indicator());
            pred.ok_or_else(|| Error::invalid_params(format!("a target is written name/arity, not {text:?}")))
        };
        self.target.as_deref().map(read).transpose()
    }

    fn position(&self) -> Result<Position> {
        self.position.ok_or_else(|| Error::invalid_params("the argument needs a position"))
    }
}

impl Server {
    pub async fn execute(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let name = params.command.as_str();
        let argument = CommandArgument::deserialize(params.arguments.first().unwrap_or(&Value::Null))
            .map_err(|why| Error::invalid_params(format!("{name} takes one object with a uri: {why}")))?;
        let uri = &argument.uri;
        match name {
            CANCEL => self.runs.cancel(|run| run.uri == *uri),
            IMPORT => {
                return self
                    .off_task(move |_| super::import::file(&argument.uri, argument.target.as_deref()))
                    .await?
                    .map(Some);
            }
            IMPORT_TARGETS => return self.off_task(move |_| super::import::targets(&argument.uri)).await?.map(Some),
            SHOW_PROBLEM => self.show_problem(uri.clone()),
            UPDATE_REPORT => return self.updated_report(uri, argument.target()?).await,
            _ if !self.documents().open.contains_key(uri) => {
                return Err(Error::invalid_params(format!("{uri} is not open")));
            }
            LEARN => self.start_run(uri.clone(), argument.target()?, params.work_done_progress_params.work_done_token),
            EVALUATE => {
                let target = argument.target()?;
                let scores = self.answer(uri, move |cx| Some(workbench::evaluate(&cx.snapshot, target))).await?;
                if let Some(scores) = self.or_tell(MessageType::ERROR, scores).await {
                    self.tell(MessageType::INFO, scores).await;
                }
            }
            REPORT => return self.report(uri, argument.target()?).await,
            SHOW_LOCATIONS => {
                return self.locations(uri, argument.position()?, argument.examples.unwrap_or(Listing::Covered)).await;
            }
            SPECIALISE => self.reply(uri, argument.position()?, workbench::specialise).await?,
            GENERALISE => self.reply(uri, argument.position()?, workbench::generalise).await?,
            EXPLAIN => self.reply(uri, argument.position()?, workbench::explain).await?,
            WRITE_MODES => self.reply(uri, Position::default(), |snapshot, _| workbench::write_modes(snapshot)).await?,
            APPLY_ACTION => {
                let OfferedAction { title, range } =
                    argument.action.ok_or_else(|| Error::invalid_params("the argument needs an action"))?;
                self.act(uri, move |cx| Some(actions::chosen(cx, range, &title))).await?;
            }
            _ => return Err(Error::invalid_params(format!("there is no command {name}"))),
        }
        Ok(None)
    }

    async fn locations(&self, uri: &Url, position: Position, listing: Listing) -> Result<Option<Value>> {
        let list = move |cx: &Context| {
            let places = workbench::listed(&cx.snapshot, cx.offset(position), listing)?;
            let locations =
                places.map(|places| Vec::from_iter(places.into_iter().filter_map(|place| cx.location(place))));
            Some(locations.map(|all| json!({"uri": cx.uri(cx.snapshot.file), "position": position, "locations": all})))
        };
        Ok(self.or_tell(MessageType::INFO, self.answer(uri, list).await?).await)
    }

    /// Shows the reason when there is no result.
    pub async fn or_tell<T, E: ToString>(
        &self,
        kind: MessageType,
        result: Option<std::result::Result<T, E>>,
    ) -> Option<T> {
        match result? {
            Ok(value) => Some(value),
            Err(why) => {
                self.tell(kind, why.to_string()).await;
                None
            }
        }
    }

    async fn reply(&self, uri: &Url, position: Position, work: fn(&Snapshot, u32) -> Option<Reply>) -> Result<()> {
        self.act(uri, move |cx| work(&cx.snapshot, cx.offset(position))).await
    }

    async fn act(&self, uri: &Url, work: impl FnOnce(&Context) -> Option<Reply> + Send + 'static) -> Result<()> {
        let serial = self.documents().serial(uri);
        let reply = self.answer(uri, move |cx| {
            let Reply { edits, message } = background().install(|| work(cx))?;
            if edits.is_empty() {
                return Some((None, message));
            }
            Some(match cx.documents.check_applies_edits().and_then(|()| cx.edit(edits)) {
                Ok(edit) => (Some(edit), message),
                Err(refusal) => (None, refusal.to_string()),
            })
        });
        let (edit, message) = reply.await?.unwrap_or((None, "There is no theory rule here.".into()));
        let (server, is_current) = (self.clone(), self.documents().serial(uri) == serial);
        tokio::spawn(async move {
            if let Some(edit) = edit {
                let reply =
                    server.ask::<ApplyWorkspaceEdit>(ApplyWorkspaceEditParams { label: None, edit }, EDIT_PATIENCE);
                if !(is_current && reply.await.is_some_and(|reply| reply.applied)) {
                    return server.tell(MessageType::WARNING, "The text changed meanwhile. Try again.").await;
                }
            }
            if !message.is_empty() {
                server.tell(MessageType::INFO, message).await;
            }
        });
        Ok(())
    }
}
