//! Attachments: choosing, uploading and opening them.

use baton_api::attachment::{Attachment, MAX_BYTES, MAX_MEGABYTES, too_large};
use baton_engine::ids::CaseId;
use baton_kit::prelude::*;
use leptos::ev::{DragEvent, Event};
use leptos::task::spawn_local;
use web_sys::{File, HtmlInputElement};

/// Files to open. Through `case` they are open to others than their uploader.
#[component]
pub fn FileList(files: Vec<Attachment>, case: Option<CaseId>) -> AnyView {
    let files = files.into_iter().map(|file| view! { <li class="file">{opener(file, case.as_ref())}</li> });
    view! { <ul class="file-list">{files.collect_view()}</ul> }.into_any()
}

#[component]
pub fn FileInput(
    value: Bind<Vec<Attachment>>,
    case: Option<CaseId>,
    /// Counts the uploads under way.
    uploads: RwSignal<u32>,
) -> AnyView {
    let uploader = Uploader { value, uploads, waiting: RwSignal::new(Vec::new()), failures: RwSignal::new(Vec::new()) };
    let attached = move |file: Attachment| {
        let (id, name) = (file.id.clone(), file.name.clone());
        let remove = move || value.set(value.get().into_iter().filter(|other| other.id != id).collect());
        view! {
            <li class="file">
                {opener(file, case.as_ref())}
                <IconButton icon=icons::LuX small=true label=t!("Remove {name}", "移除 {name}") on_click=remove />
            </li>
        }
    };
    let waiting = |name: String| {
        let note = t!("Uploading…", "上传中…");
        view! { <li class="file"><span class="file-open"><span class="file-tile"><span class="spinner"></span></span>{caption(name, note)}</span></li> }
    };
    let failure = |failure: String| view! { <p class="field-error" role="alert">{failure}</p> };
    let chosen = move |event: Event| {
        let input = event_target::<HtmlInputElement>(&event);
        uploader.send_all(input.files());
        input.set_value("");
    };
    let dropping = RwSignal::new(false);
    let hover = move |event: DragEvent| {
        event.prevent_default();
        dropping.set(true);
    };
    let drop = move |event: DragEvent| {
        event.prevent_default();
        dropping.set(false);
        uploader.send_all(event.data_transfer().and_then(|data| data.files()));
    };
    let field = Labelled::find(None);
    view! {
        <div class="files" class:dropping=dropping on:dragover=hover on:dragleave=move |_| dropping.set(false) on:drop=drop>
            <ul class="file-list">
                <For each=move || value.get() key=|file| file.id.clone() children=attached />
                {move || uploader.waiting.get().into_iter().map(waiting).collect_view()}
            </ul>
            {move || uploader.failures.get().into_iter().map(failure).collect_view()}
            <div class="row wrap">
                <label class="button file-pick">
                    <Icon icon=icons::LuPaperclip />
                    {t!("Add files", "添加附件")}
                    <input class="sr-only" type="file" multiple id=field.id.clone() aria-describedby=field.notes() on:change=chosen />
                </label>
                <label class="button file-pick camera">
                    <Icon icon=icons::LuCamera />
                    {t!("Take a photo", "拍照")}
                    <input class="sr-only" type="file" accept="image/*" capture="environment" on:change=chosen />
                </label>
                <span class="muted small file-limit">{t!("Up to {MAX_MEGABYTES} MB each", "每个不超过 {MAX_MEGABYTES} MB")}</span>
            </div>
        </div>
    }
    .into_any()
}

#[derive(Clone, Copy)]
struct Uploader {
    value: Bind<Vec<Attachment>>,
    uploads: RwSignal<u32>,
    waiting: RwSignal<Vec<String>>,
    failures: RwSignal<Vec<String>>,
}

impl Uploader {
    fn send_all(self, files: Option<web_sys::FileList>) {
        self.failures.write().clear();
        let Some(files) = files else { return };
        for file in (0..files.length()).filter_map(|index| files.get(index)) {
            if file.size() > MAX_BYTES as f64 {
                self.failures.write().push(too_large(&file.name(), language()));
            } else {
                self.send(&file);
            }
        }
    }

    fn send(self, file: &File) {
        let name = file.name();
        let upload = http::upload::<Attachment>(&format!("/files{}", http::query(&[("name", &name)])), file);
        *self.uploads.write() += 1;
        self.waiting.write().push(name.clone());
        spawn_local(async move {
            let outcome = upload.await;
            self.uploads.try_update(|uploads| *uploads -= 1);
            let done =
                |waiting: &mut Vec<String>| waiting.iter().position(|own| *own == name).map(|at| waiting.remove(at));
            if self.waiting.try_update(done).is_none() {
                return;
            }
            match outcome {
                Ok(file) => self.value.set(untrack(|| self.value.get()).into_iter().chain([file]).collect()),
                Err(problem) => {
                    self.failures.write().push(t!("{name} was not attached. {}", "{name} 未能上传。{}", problem.detail))
                }
            }
        });
    }
}

/// An image opens in a dialog, and anything else is downloaded.
fn opener(file: Attachment, case: Option<&CaseId>) -> AnyView {
    let through = http::query(&[("case", case.map_or("", CaseId::as_str))]);
    let url = http::url(&format!("/files/{}{through}", http::encode(&file.id)));
    let text = caption(file.name.clone(), size(file.size));
    if !file.is_image() {
        let tile = view! { <span class="file-tile"><Icon icon=icons::LuFileText /></span> };
        return view! { <a class="file-open" href=url download=file.name>{tile}{text}</a> }.into_any();
    }
    let open = RwSignal::new(false);
    let tile = view! { <img class="file-tile" src=url.clone() alt="" loading="lazy" /> };
    let preview = move || {
        let (url, name) = (url.clone(), file.name.clone());
        open.get().then(|| view! {
            <Dialog title=name.clone() wide=true on_close=move || open.set(false)>
                <img class="file-preview" src=url.clone() alt=name.clone() />
                <DialogActions>
                    <a class="button" href=url download=name><Icon icon=icons::LuDownload />{t!("Download", "下载")}</a>
                </DialogActions>
            </Dialog>
        })
    };
    view! { <button type="button" class="file-open" on:click=move |_| open.set(true)>{tile}{text}</button>{preview} }
        .into_any()
}

fn caption(name: String, note: String) -> impl IntoView {
    view! { <span class="file-text"><span class="truncate">{name}</span><span class="muted small">{note}</span></span> }
}

fn size(bytes: u64) -> String {
    match bytes {
        ..1024 => format!("{bytes} B"),
        1024..1_048_576 => format!("{} KB", bytes >> 10),
        _ => format!("{}.{} MB", bytes >> 20, ((bytes * 10) >> 20) % 10),
    }
}
