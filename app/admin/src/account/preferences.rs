use baton_api::access::{Me, Preferences};
use baton_engine::text::Language;
use baton_kit::prelude::*;

use crate::parts::Panel;

#[component]
pub fn LanguageAndZone() -> AnyView {
    let call = Call::new();
    let save = move |language, time_zone| {
        call.run_or_toast(http::put("/account/preferences", &Preferences { language, time_zone }), |me: Me| {
            set_session(me)
        });
    };
    let language = Bind::new(|| me().language, move |chosen| save(chosen, me().time_zone));
    let zone = Bind::new(|| me().time_zone, move |chosen| save(me().language, chosen));
    let own = || t!("The browser's", "跟随浏览器");
    let languages =
        vec![(None, own()), (Some(Language::English), "English".into()), (Some(Language::Chinese), "中文".into())];
    let zones = time::zones(me().time_zone).into_iter().map(|(zone, name)| (Some(zone), name));
    let zones = [(None, own())].into_iter().chain(zones).collect();
    view! {
        <Panel title=t!("Language and time zone", "语言与时区")>
            <div class="grid-2">
                <Field label=t!("Language", "语言")>{select_of(language, languages)}</Field>
                <Field label=t!("Time zone", "时区")>{select_of(zone, zones)}</Field>
            </div>
        </Panel>
    }
    .into_any()
}
