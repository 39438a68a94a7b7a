//! Which screen each address shows.

use std::time::Duration;

use baton_kit::prelude::*;
use leptos_router::components::{FlatRoutes, Route};
use leptos_router::hooks::use_url;
use leptos_router::path;

use crate::welcome::SignInPage;

pub fn screens<const WHOLE: bool>() -> AnyView {
    // For the addresses of `baton_api::is_for_managing`, which the server answers with the whole application.
    macro_rules! managing {
        ($screen:path) => {
            || if WHOLE { $screen().into_any() } else { load_whole() }
        };
    }
    view! {
        <FlatRoutes fallback=NotFound>
            <Route path=path!("/") view=Home />
            <Route path=path!("/inbox") view=baton_cases::Inbox />
            <Route path=path!("/inbox/:list") view=baton_cases::Inbox />
            <Route path=path!("/new") view=baton_cases::Catalogue />
            <Route path=path!("/new/:flow") view=baton_cases::NewRequest />
            <Route path=path!("/notifications") view=baton_cases::NotificationList />
            <Route path=path!("/stand-ins") view=baton_cases::StandIns />
            <Route path=path!("/cases") view=baton_cases::CaseList />
            <Route path=path!("/cases/:id") view=baton_cases::CasePage />
            <Route path=path!("/cases/:id/print") view=baton_cases::PrintPage />
            <Route path=path!("/account") view=baton_admin::AccountPage />
            <Route path=path!("/admin/*rest") view=managing!(baton_admin::Admin) />
            <Route path=path!("/incidents") view=managing!(baton_admin::incidents) />
            <Route path=path!("/design/steps") view=managing!(baton_designer::StepList) />
            <Route path=path!("/design/step") view=managing!(baton_designer::StepEditor) />
            <Route path=path!("/design/steps/:key") view=managing!(baton_designer::StepEditor) />
            <Route path=path!("/design") view=managing!(baton_designer::DesignList) />
            <Route path=path!("/design/new") view=managing!(baton_designer::Gallery) />
            <Route path=path!("/design/flows/:key") view=managing!(baton_designer::Designer) />
            <Route path=path!("/handbook") view=baton_insights::Handbook />
            <Route path=path!("/handbook/:flow") view=baton_insights::HandbookFlow />
            <Route path=path!("/insights") view=managing!(baton_insights::Insights) />
            <Route path=path!("/insights/flow") view=managing!(baton_insights::FlowInsights) />
            <Route path=path!("/insights/workload") view=managing!(baton_insights::WorkloadPage) />
            <Route path=path!("/insights/cases") view=managing!(baton_insights::CasesBehind) />
            <Route path=path!("/insights/log") view=managing!(baton_insights::EventLog) />
        </FlatRoutes>
    }
    .into_any()
}

fn load_whole() -> AnyView {
    let url = use_url().get_untracked();
    let address = format!("{}{}{}", url.path(), if url.search().is_empty() { "" } else { "?" }, url.search());
    // By then the router has made the entry in the browser's history that this takes the place of.
    set_timeout(move || _ = location().replace(&address), Duration::ZERO);
    view! { <Spinner /> }.into_any()
}

/// For someone who is not signed in. The address stays as it is, so a link works after signing in.
#[component]
pub fn PublicScreens() -> AnyView {
    view! {
        <FlatRoutes fallback=SignInPage>
            <Route path=path!("/") view=SignInPage />
        </FlatRoutes>
    }
    .into_any()
}

#[component]
fn Home() -> impl IntoView {
    Effect::new(|| baton_kit::browser::go_instead("/inbox"));
}

#[component]
fn NotFound() -> AnyView {
    let title = t!("There is no such page", "页面不存在");
    set_title(&title);
    view! {
        <Empty icon=icons::LuCompass title hint=t!("The link may be old or mistyped.", "链接可能已失效或输入有误。")>
            <a class="button" href="/">{t!("Go to the inbox", "前往收件箱")}</a>
        </Empty>
    }
    .into_any()
}
