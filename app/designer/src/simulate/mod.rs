//! Plays a case of the draft with the real engine, as anyone. Nothing leaves the browser.

mod begin;
mod runs;
mod turn;

use std::sync::Arc;

use baton_api::design::Act;
use baton_canvas::{Diagram, Marks, Scene};
use baton_editor::rehearsal::{Rehearsal, Setting};
use baton_engine::compiled::CompiledFlow;
use baton_engine::flow::Flow;
use baton_kit::prelude::*;

use self::begin::Begin;
use self::runs::{Moves, SavedRuns};
use self::turn::Turn;
use crate::problems::ProblemList;
use crate::studio::{World, studio};

#[derive(Clone, Copy)]
struct Play {
    cast: StoredValue<(CompiledFlow, Arc<World>)>,
    rehearsal: RwSignal<Rehearsal>,
    /// The route that the form would take, before the case has begun.
    foreseen: RwSignal<Marks>,
    refusal: RwSignal<Option<String>>,
}

#[component]
pub fn Simulation() -> AnyView {
    let studio = studio();
    let draw = move |world| match CompiledFlow::new(Flow::clone(&studio.flow.read())) {
        Ok(flow) => stage(flow, world),
        Err(_) => view! {
            <div class="studio-page"><div class="stack flow-settings">
                <p>{t!("It can be tried once these are mended.", "请先解决以下问题，再进行模拟。")}</p>
                <ProblemList problems=studio.problems />
            </div></div>
        }
        .into_any(),
    };
    anew(move || Arc::as_ptr(&studio.flow.get()).addr(), move |_| studio.world.view(draw))
}

fn stage(flow: CompiledFlow, world: Arc<World>) -> AnyView {
    let (cast, rehearsal) = (StoredValue::new((flow, world)), RwSignal::new(Rehearsal::new(time::now())));
    let play = Play { cast, rehearsal, foreseen: RwSignal::default(), refusal: RwSignal::default() };
    let marks = Memo::new(move |_| {
        play.with(Rehearsal::overview).map_or_else(|| play.foreseen.get(), |case| Marks::from(&case))
    });
    let has_begun = Memo::new(move |_| !rehearsal.read().moves.is_empty());
    view! {
        <div class="studio-body simulation">
            <Diagram layout=Scene::of flow=studio().flow marks />
            <aside class="side-panel" aria-label=t!("Simulation", "模拟")>
                <div class="panel-body stack">
                    <div class="stack" hidden=has_begun><Begin play /></div>
                    <Show when=move || has_begun.get()><Turn play /></Show>
                    {move || play.refusal.get().map(|said| view! { <Note tone=Tone::Danger attr:role="alert">{said}</Note> })}
                    <Show when=move || has_begun.get()><Moves play /></Show>
                    <SavedRuns play />
                </div>
            </aside>
        </div>
    }
    .into_any()
}

impl Play {
    fn setting<T>(self, work: impl FnOnce(Setting) -> T) -> T {
        let (flow, world) = &*self.cast.read_value();
        work(Setting { flow, directory: &world.directory, reference: &world.reference, language: language() })
    }

    /// Asks about the case, and again whenever it has moved.
    fn with<T>(self, ask: impl FnOnce(&Rehearsal, Setting) -> T) -> T {
        self.setting(|setting| ask(&self.rehearsal.read(), setting))
    }

    fn make(self, act: Act) {
        let mut next = self.rehearsal.get_untracked();
        let played = self.setting(|setting| next.play(setting, act));
        self.show(played.map(|()| next));
    }

    fn show(self, outcome: Result<Rehearsal, String>) {
        self.refusal.set(outcome.map(|rehearsal| self.rehearsal.set(rehearsal)).err());
    }

    /// What a move is, as a sentence or as the button that makes it.
    fn say(self, act: &Act) -> String {
        let step = |id| self.setting(|it| it.flow.flow.node(id).map_or(id.to_string(), |node| tr(&node.title())));
        let name = |person| self.setting(|it| it.directory.name(person));
        let is_work =
            |id| self.setting(|it| it.flow.flow.node(id).and_then(|node| node.task()).is_some_and(|task| task.work));
        match act {
            Act::Start { by, .. } => t!("{} submits", "{}提交", name(by)),
            Act::Resubmit { by, .. } => t!("{} submits again", "{}重新提交", name(by)),
            Act::Approve { by, step: at, .. } if !is_work(at) => {
                t!("{} approves at {}", "{}在“{}”同意", name(by), step(at))
            }
            Act::Approve { by, step: at, .. } => t!("{} finishes {}", "{}完成“{}”", name(by), step(at)),
            Act::Reject { by, step: at } => t!("{} rejects at {}", "{}在“{}”拒绝", name(by), step(at)),
            Act::Return { by, to, .. } => t!("{} returns it to {}", "{}退回到“{}”", name(by), step(to)),
            Act::Withdraw { by, step: at } => t!("{} withdraws at {}", "{}撤回“{}”", name(by), step(at)),
            Act::Job { step: at, data } => match data.get("enter").and_then(|enter| enter.as_bool()) {
                None => t!("The worker finishes {}", "自动步骤“{}”完成", step(at)),
                Some(true) => t!("The answer is to enter {}", "外部答复：进入“{}”", step(at)),
                Some(false) => t!("The answer is to pass over {}", "外部答复：跳过“{}”", step(at)),
            },
            Act::Message { channel } => t!("A message comes on {channel}", "收到消息 {channel}"),
            Act::Time {} => t!("Time runs out", "时间到"),
            Act::Child { flow, status } => t!("The sub-flow {flow} is {}", "子流程 {flow} {}", status.name(language())),
        }
    }
}
