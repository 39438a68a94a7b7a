//! How many jobs wait on each topic, and which workers ask for them.

use baton_api::automation::{JobQueue, JobsOverview, WorkerInfo};
use baton_kit::prelude::*;

use super::keep_fresh;
use crate::parts::{Panel, table};

pub fn screen() -> AnyView {
    let overview = load(|| http::get::<JobsOverview>("/jobs/overview"));
    keep_fresh(move || overview.reload());
    let both = |JobsOverview { queues, workers }| {
        view! {
            <Panel title=t!("Queues", "队列")>{queue_table(queues)}</Panel>
            <Panel title=t!("Workers", "执行器")>{worker_table(workers)}</Panel>
        }
    };
    view! { <Page title=t!("Queues and workers", "队列与执行器") wide=true>{overview.view(both)}</Page> }.into_any()
}

fn queue_table(queues: Vec<JobQueue>) -> AnyView {
    if queues.is_empty() {
        return view! { <p class="muted">{t!("No job is waiting.", "当前没有待处理的作业。")}</p> }.into_any();
    }
    let row = |JobQueue { topic, ready, locked, retrying, since, error, served }| {
        let unserved = (!served && ready > 0).then(
            || view! { <Badge tone=Tone::Danger icon=icons::LuTriangleAlert>{t!("No worker", "无执行器")}</Badge> },
        );
        view! {
            <tr>
                <td><span class="mono">{topic}</span>" "{unserved}</td>
                <td>{ready}</td>
                <td>{since.map(|since| time::span(time::seconds_since(since)))}</td>
                <td>{locked}</td>
                <td>{retrying}</td>
                <td class="wraps muted">{error}</td>
            </tr>
        }
    };
    let headings = vec![
        t!("Topic", "主题"),
        t!("Waiting", "等待中"),
        t!("Longest wait", "最长等待"),
        t!("With a worker", "处理中"),
        t!("To be retried", "待重试"),
        t!("Error", "错误"),
    ];
    table(headings, queues.into_iter().map(row).collect_view())
}

fn worker_table(workers: Vec<WorkerInfo>) -> AnyView {
    if workers.is_empty() {
        let hint = t!("A worker shows here as soon as it asks for jobs.", "执行器开始请求作业后即会显示在这里。");
        return view! { <p class="muted">{hint}</p> }.into_any();
    }
    let row = |WorkerInfo { name, topics, seen, last_minute }| {
        view! { <tr><td>{name}</td><td class="wraps mono">{topics.join(", ")}</td><td><Ago at=seen /></td><td>{last_minute}</td></tr> }
    };
    let headings = vec![
        t!("Worker", "执行器"),
        t!("Topics", "主题"),
        t!("Last seen", "最近活动"),
        t!("Jobs a minute", "每分钟作业数"),
    ];
    table(headings, workers.into_iter().map(row).collect_view())
}
