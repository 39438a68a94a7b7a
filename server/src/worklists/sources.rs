//! Which rows make up a person's list.

use baton_api::worklists::Worklist;
use baton_engine::case::List;
use baton_engine::directory::Directory;
use baton_engine::ids::{FlowKey, Username};
use serde::Serialize;

use crate::cases::{audience, list_code};
use crate::db;
use crate::sessions::Caller;

/// One run of rows in the index. The query takes a list of these as JSON.
#[derive(Clone, Serialize)]
pub struct Source<'a> {
    pub list: i64,
    pub audience: String,
    /// Rows that leave this person out do not count.
    pub person: Option<String>,
    /// The rows are those of someone whom the caller stands in for.
    pub borrowed: bool,
    pub flow: Option<&'a FlowKey>,
}

pub fn of(caller: &Caller, worklist: Worklist) -> Vec<Source<'_>> {
    let directory = &caller.snapshot.directory;
    let me = &caller.username;
    let own = |list| vec![source(list, audience::person(me))];
    match worklist {
        Worklist::Submitted => own(List::Submitted),
        Worklist::Completed => own(List::Completed),
        Worklist::Notices => own(List::Notices),
        Worklist::Team => {
            let both = |pool: String| [source(List::Pending, pool.clone()), source(List::Team, pool)];
            audience::team_of(directory, me).into_iter().flat_map(both).collect()
        }
        Worklist::Pending => {
            let mut sources: Vec<_> = pending(directory, me).collect();
            for stand_in in directory.standing_in(me, db::now()) {
                let everything = stand_in.flows.is_empty().then_some(None);
                for flow in stand_in.flows.iter().map(Some).chain(everything) {
                    let theirs = pending(directory, &stand_in.absent);
                    sources.extend(theirs.map(|source| Source { borrowed: true, flow, ..source }));
                }
            }
            sources
        }
    }
}

fn pending<'a>(directory: &Directory, person: &Username) -> impl Iterator<Item = Source<'a>> + use<'a> {
    let name = Some(audience::roll([person]));
    audience::all_of(directory, person)
        .map(move |audience| Source { person: name.clone(), ..source(List::Pending, audience) })
}

fn source(list: List, audience: String) -> Source<'static> {
    Source { list: list_code(list), audience, person: None, borrowed: false, flow: None }
}
