//! A flow's versions: their notes, the difference between any two, and the ways back.

use std::sync::Arc;

use baton_api::design::Design;
use baton_api::flows::{FlowVersion, Retired, VersionInfo};
use baton_engine::flow::Flow;
use baton_kit::prelude::*;

use super::differences::{Differences, SideBySide};
use super::migration::Migration;
use super::{Standing, flow_path};
use crate::saving::{self, saver};
use crate::studio::{Tab, studio};

#[component]
pub fn Versions() -> AnyView {
    let (standing, path) = (expect_context::<Standing>(), StoredValue::new(flow_path()));
    let published = move |latest: Option<u32>| {
        let Some(latest) = latest else {
            let hint = t!("Each time it is published, the version is kept here.", "每次发布的版本都会保留在这里。");
            return view! { <Empty icon=icons::LuGitCommitVertical title=t!("It has not been published yet", "尚未发布") hint /> }.into_any();
        };
        let versions = load(move || http::get::<Vec<VersionInfo>>(&format!("{}/versions", path.read_value())));
        versions.view(move |versions| {
            let numbers = versions.iter().map(|it| it.version).collect();
            view! { <History versions latest /><Comparison numbers latest /> }
        })
    };
    view! { <div class="stack versions">{anew(move || standing.version.get(), published)}<Ending /></div> }.into_any()
}

#[component]
fn History(versions: Vec<VersionInfo>, latest: u32) -> AnyView {
    let (studio, path, call, moving) = (studio(), StoredValue::new(flow_path()), Call::new(), RwSignal::new(None));
    let restore = move |version: u32| {
        call.run_or_toast(http::get(&format!("{}/versions/{version}", path.read_value())), move |old: FlowVersion| {
            if studio.replace(old.flow) {
                toast(t!(
                    "Version {version} is now the draft. Undo brings back what was there.",
                    "已将版本 {version} 恢复为草稿，可撤销。"
                ));
                studio.tab.set(Tab::Steps);
            }
        });
    };
    let row = move |info: VersionInfo| {
        let VersionInfo { version, published, publisher, note, running } = info.clone();
        let migrate = (running > 0 && version != latest).then(|| view! { <Button small=true on_click=move || moving.set(Some(info.clone()))>{t!("Move cases…", "迁移…")}</Button> });
        view! {
            <tr>
                <th scope="row">{version}</th>
                <td>{note}</td>
                <td><Person user=publisher /></td>
                <td><Time at=published /></td>
                <td class="number">{running}</td>
                <td class="actions">{migrate}" "<Button small=true on_click=move || restore(version)>{t!("Restore as draft", "恢复为草稿")}</Button></td>
            </tr>
        }
    };
    let dialog = move |from| {
        view! { <Dialog title=t!("Move running cases", "迁移运行中的流程实例") on_close=move || moving.set(None)><Migration from to=latest /></Dialog> }
    };
    view! {
        <div class="table-wrap">
            <table class="table">
                <thead><tr>
                    <th>{t!("Version", "版本")}</th><th>{t!("Note", "说明")}</th><th>{t!("Published by", "发布人")}</th><th>{t!("When", "时间")}</th>
                    <th class="number">{t!("Running", "运行中")}</th><th><span class="sr-only">{t!("Actions", "操作")}</span></th>
                </tr></thead>
                <tbody>{versions.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
        {move || moving.get().map(dialog)}
    }
    .into_any()
}

#[component]
fn Comparison(numbers: Vec<u32>, latest: u32) -> AnyView {
    let (studio, path) = (studio(), flow_path());
    let (old, new) = (RwSignal::new(Some(latest)), RwSignal::new(None));
    let side = move |version: Option<u32>| -> Reply<Arc<Flow>> {
        let Some(version) = version else { return Box::pin(std::future::ready(Ok(studio.flow.get()))) };
        let reply = http::get::<FlowVersion>(&format!("{path}/versions/{version}"));
        Box::pin(async move { Ok(Arc::new(reply.await?.flow)) })
    };
    let both = load(move || {
        let (old, new) = (side(old.get()), side(new.get()));
        Box::pin(async move { Ok((old.await?, new.await?)) })
    });
    let versions = numbers.into_iter().map(|version| (Some(version), t!("Version {version}", "版本 {version}")));
    let options: Vec<_> = [(None, t!("The draft", "草稿"))].into_iter().chain(versions).collect();
    let same = options.clone();
    view! {
        <h2 class="section-title">{t!("Compare", "对比")}</h2>
        <div class="grid-2">
            <Field label=t!("From", "从")>{select_of(old, options)}</Field>
            <Field label=t!("To", "到")>{select_of(new, same)}</Field>
        </div>
        {both.view(|(old, new)| view! { <Differences old=old.clone() new=new.clone() /><SideBySide old new /> })}
    }
    .into_any()
}

/// Giving up the draft, or the flow.
#[component]
fn Ending() -> AnyView {
    let (standing, saver, call) = (expect_context::<Standing>(), StoredValue::new(saver()), Call::new());
    let (draft, flow) =
        (StoredValue::new(saving::path(&studio().flow.read_untracked())), StoredValue::new(flow_path()));
    let is_published = move || standing.version.get().is_some();
    let retire = move |retired: bool| {
        call.run_or_toast(http::put(&format!("{}/retired", flow.read_value()), &Retired { retired }), move |()| {
            standing.retired.set(retired)
        });
    };
    let discard = move || {
        let (path, stays) = (draft.get_value(), untrack(is_published));
        let deleting = http::delete::<()>(&format!("{path}?revision={}", saver.read_value().revision()));
        let reply = async move {
            if deleting.await.map(|()| stays)? { http::get::<Design>(&path).await.map(Some) } else { Ok(None) }
        };
        call.run_or_toast(Box::pin(reply), move |design| {
            saver.read_value().abandon();
            design.map_or_else(|| go("/design"), |design| standing.reopen.run(design));
        });
    };
    let name = move || {
        if is_published() { t!("Discard the draft", "放弃草稿") } else { t!("Delete the flow", "删除流程") }
    };
    let ask_discard = move || {
        confirm(
            untrack(name),
            t!("What has not been published is lost, for all its designers.", "所有未发布的内容都将丢失。"),
            untrack(name),
            discard,
        )
    };
    let ask_retire = move || match standing.retired.get_untracked() {
        true => retire(false),
        false => {
            let detail = t!(
                "Nobody can start it any more. Its running cases go on.",
                "停用后将无法再发起，运行中的流程实例不受影响。"
            );
            confirm(t!("Retire the flow", "停用流程"), detail, t!("Retire", "停用"), move || retire(true));
        }
    };
    view! {
        <div class="row wrap">
            <Button icon=icons::LuTrash2 disabled=Signal::derive(move || !saver.read_value().is_saved()) on_click=ask_discard>{name}</Button>
            <Show when=move || is_published() && standing.may_publish>
                <Button icon=icons::LuArchive on_click=ask_retire>
                    {move || if standing.retired.get() { t!("Retired: allow new cases again", "已停用：恢复使用") } else { t!("Retire the flow", "停用流程") }}
                </Button>
            </Show>
        </div>
    }
    .into_any()
}
