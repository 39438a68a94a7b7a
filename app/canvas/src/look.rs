//! The icon and colour of each kind of node.

use baton_engine::flow::Kind;
use baton_kit::prelude::*;

macro_rules! glyphs {
    ($($name:ident $icon:ident,)*) => {
        /// An icon that a drawing defines once and then refers to, which keeps large flows light.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Glyph { $($name,)* }

        impl Glyph {
            const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn icon(self) -> icondata_core::Icon {
                match self { $(Self::$name => icons::$icon,)* }
            }

            pub fn href(self) -> &'static str {
                match self { $(Self::$name => concat!("#glyph-", stringify!($name)),)* }
            }
        }
    };
}

glyphs! {
    Start LuPlay, Approval LuUserCheck, Work LuClipboardList, Notice LuSend, Choice LuSplit, Parallel LuColumns2,
    Inclusive LuListChecks, Race LuTimer, Subflow LuWorkflow, Service LuZap, Set LuVariable, Wait LuHourglass,
    End LuFlag, Merge LuChevronDown, Lock LuLock, Check LuCheck, Clock LuClock, Cross LuX, Skip LuChevronsDown,
    Undo LuUndo2, Alert LuTriangleAlert, Plus LuPlus, Minus LuMinus, Pencil LuPencil, Arrow LuArrowRight,
    Person LuUser, Idea LuLightbulb,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KindLook {
    pub glyph: Glyph,
    /// A CSS class that sets `--hue` and `--hue-soft`.
    pub hue: &'static str,
}

impl KindLook {
    pub fn of(kind: &Kind) -> Self {
        let (glyph, hue) = match kind {
            Kind::Start(_) => (Glyph::Start, "hue-grey"),
            Kind::Task(task) if task.work => (Glyph::Work, "hue-teal"),
            Kind::Task(_) => (Glyph::Approval, "hue-blue"),
            Kind::Notice(_) => (Glyph::Notice, "hue-green"),
            Kind::Choice {} => (Glyph::Choice, "hue-orange"),
            Kind::Parallel {} => (Glyph::Parallel, "hue-purple"),
            Kind::Inclusive {} => (Glyph::Inclusive, "hue-orange"),
            Kind::Race {} => (Glyph::Race, "hue-orange"),
            Kind::Subflow(_) => (Glyph::Subflow, "hue-purple"),
            Kind::Service(_) => (Glyph::Service, "hue-pink"),
            Kind::Set(_) => (Glyph::Set, "hue-pink"),
            Kind::Wait(_) => (Glyph::Wait, "hue-pink"),
            Kind::End(_) => (Glyph::End, "hue-grey"),
        };
        Self { glyph, hue }
    }
}

#[component]
pub(crate) fn Glyphs() -> impl IntoView {
    let symbol = |glyph: &Glyph| {
        view! { <symbol id=&glyph.href()[1..] viewBox="0 0 24 24" inner_html=glyph.icon().data /> }
    };
    view! { <defs>{Glyph::ALL.iter().map(symbol).collect_view()}</defs> }
}
