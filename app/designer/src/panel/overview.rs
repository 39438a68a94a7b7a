//! The panel while nothing is selected: what is wrong, what can be added, and the keys.

use baton_insights::PinnedSuggestions;
use baton_kit::prelude::*;

use super::Section;
use crate::board::additions::Palette;
use crate::problems::ProblemList;
use crate::studio::studio;

#[component]
pub fn Overview() -> AnyView {
    let studio = studio();
    let keys = [
        ("↑ ↓ ← →", t!("Go from step to link to step", "在步骤和连线之间移动")),
        ("Enter", t!("Open the settings, or add on a link", "打开设置，或在连线上添加")),
        ("Esc", t!("Back to the canvas", "回到画布")),
        ("+", t!("Add after this step", "在此步骤之后添加")),
        ("B", t!("Add a branch", "添加分支")),
        ("M", t!("Move to another link", "移到其他位置")),
        ("L", t!("Draw a link", "连线")),
        ("Delete", t!("Delete", "删除")),
        ("Shift ↑ ↓", t!("Select more; Shift and drag draws a box", "多选；按住 Shift 拖动可框选")),
        ("Alt ← →", t!("Reorder a branch, or nudge a step", "调整分支顺序，或微移步骤")),
        ("Ctrl C X V", t!("Copy, cut, paste", "复制、剪切、粘贴")),
        ("Ctrl Z Y", t!("Undo, redo", "撤销、重做")),
        ("/", t!("Find a step", "查找步骤")),
        ("0", t!("Fit to view", "适应窗口")),
    ];
    view! {
        <div class="panel-body stack">
            <ProblemList problems=studio.problems />
            <PinnedSuggestions pins=studio.pins flow=studio.flow />
            <div class="stack desktop-only">
                <p class="muted">{t!("Press a plus on the canvas to add a step, or drag one from here.", "点击画布上的加号添加步骤，或从这里拖入。")}</p>
                <Palette />
                <Section title=t!("Keyboard", "键盘操作")>
                    <dl class="keys">{keys.map(|(key, does)| view! { <dt><kbd>{key}</kbd></dt><dd>{does}</dd> })}</dl>
                </Section>
            </div>
        </div>
    }
    .into_any()
}
